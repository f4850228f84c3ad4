package main

import (
	"fmt"
	"slices"
	"strings"
)

type Edit struct {
	mark byte
	line string
}

func diff(old, now []string) (edits []Edit) {
	common := make([][]int32, len(old)+1)
	for i := range common {
		common[i] = make([]int32, len(now)+1)
	}
	for i := range old {
		for j := range now {
			if old[i] == now[j] {
				common[i+1][j+1] = common[i][j] + 1
			} else {
				common[i+1][j+1] = max(common[i][j+1], common[i+1][j])
			}
		}
	}
	for i, j := len(old), len(now); i > 0 || j > 0; {
		if i > 0 && j > 0 && old[i-1] == now[j-1] {
			i, j = i-1, j-1
			edits = append(edits, Edit{' ', old[i]})
		} else if j > 0 && (i == 0 || common[i][j-1] >= common[i-1][j]) {
			j--
			edits = append(edits, Edit{'+', now[j]})
		} else {
			i--
			edits = append(edits, Edit{'-', old[i]})
		}
	}
	slices.Reverse(edits)
	return edits
}

func main() {
	dice := NewDice()
	words := dice.Words(500)
	makeLine := func() string {
		return fmt.Sprintf("    %s = %s(%d);", words[dice.Skewed(50)], words[dice.Below(500)], dice.Below(10))
	}
	old := make([]string, 400)
	for i := range old {
		old[i] = makeLine()
	}
	size, changes := 0, 0
	for range 500 {
		now := strings.Split(strings.Join(old, "\n"), "\n")
		for range 10 {
			at := dice.Below(len(now))
			now = slices.Delete(now, at, at+1)
			at = dice.Below(len(now))
			now = slices.Insert(now, at, makeLine())
		}
		var patch strings.Builder
		for number, edit := range diff(old, now) {
			if edit.mark != ' ' {
				fmt.Fprintf(&patch, "%d%c%s\n", number, edit.mark, edit.line)
				changes++
			}
		}
		size += patch.Len()
		old = now
	}
	fmt.Println(changes, size)
}
