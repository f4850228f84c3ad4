package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type Tree struct {
	weight, order int
	letter        rune
	zero, one     *Tree
}

type Code struct{ bits, length int }

func treeOf(text string) *Tree {
	counts := map[rune]int{}
	for _, c := range text {
		counts[c]++
	}
	var trees []*Tree
	for c, count := range counts {
		trees = append(trees, &Tree{weight: count, order: int(c), letter: c})
	}
	for order := 1001; len(trees) > 1; order++ {
		slices.SortFunc(trees, func(a, b *Tree) int { return cmp.Or(a.weight-b.weight, a.order-b.order) })
		trees = append(trees[2:], &Tree{weight: trees[0].weight + trees[1].weight, order: order, zero: trees[0], one: trees[1]})
	}
	return trees[0]
}

func addCodes(tree *Tree, bits, length int, codes map[rune]Code) {
	if tree.zero == nil {
		codes[tree.letter] = Code{bits, length}
		return
	}
	addCodes(tree.zero, bits, length+1, codes)
	addCodes(tree.one, bits|1<<length, length+1, codes)
}

func encode(text string, tree *Tree) (bytes []byte) {
	codes := map[rune]Code{}
	addCodes(tree, 0, 0, codes)
	pending, count := 0, 0
	for _, c := range text {
		code := codes[c]
		pending |= code.bits << count
		for count += code.length; count >= 8; count -= 8 {
			bytes = append(bytes, byte(pending))
			pending >>= 8
		}
	}
	return append(bytes, byte(pending))
}

func decode(bytes []byte, tree *Tree, length int) string {
	var text strings.Builder
	at := 0
	for range length {
		node := tree
		for ; node.zero != nil; at++ {
			if bytes[at/8]>>(at%8)&1 == 0 {
				node = node.zero
			} else {
				node = node.one
			}
		}
		text.WriteRune(node.letter)
	}
	return text.String()
}

func main() {
	dice := NewDice()
	words := dice.Words(3000)
	size, intact := 0, 0
	for range 600 {
		chosen := make([]string, 3000)
		for i := range chosen {
			chosen[i] = words[dice.Skewed(3000)]
		}
		text := strings.Join(chosen, " ")
		tree := treeOf(text)
		bytes := encode(text, tree)
		size += len(bytes)
		if decode(bytes, tree, len(text)) == text {
			intact++
		}
	}
	fmt.Println(size, intact)
}
