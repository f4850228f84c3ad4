package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type Counter map[string]int

func (c Counter) report(title string) {
	fmt.Printf("%s: %d\n", title, len(c))
	type Entry struct {
		key   string
		count int
	}
	entries := make([]Entry, 0, len(c))
	for key, count := range c {
		entries = append(entries, Entry{key, count})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.count-a.count, cmp.Compare(a.key, b.key)) })
	for _, entry := range entries[:5] {
		fmt.Printf("  %s %d\n", entry.key, entry.count)
	}
}

func makeText(dice *Dice, vocabulary []string) string {
	var text strings.Builder
	for range 400 {
		word := vocabulary[dice.Skewed(dice.Below(len(vocabulary))+1)]
		if dice.Below(10) == 0 {
			word = strings.ToUpper(word)
		}
		text.WriteString(word)
		if dice.Below(8) == 0 {
			text.WriteByte('.')
		}
		text.WriteByte(' ')
	}
	return text.String()
}

func main() {
	dice := NewDice()
	vocabulary := dice.Words(600)
	words, pairs, runs := Counter{}, Counter{}, Counter{}
	for range 2500 {
		for _, sentence := range strings.Split(strings.ToLower(makeText(dice, vocabulary)), ".") {
			previous := ""
			for _, word := range strings.Split(sentence, " ") {
				if word == "" {
					continue
				}
				words[word]++
				if previous != "" {
					pairs[previous+" "+word]++
				}
				for i := 0; i < len(word)-2; i++ {
					runs[word[i:i+3]]++
				}
				previous = word
			}
		}
	}
	words.report("words")
	pairs.report("pairs")
	runs.report("runs")
}
