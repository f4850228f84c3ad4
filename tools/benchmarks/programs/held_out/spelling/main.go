package main

import (
	"fmt"
)

type Trie struct {
	children map[rune]*Trie
	uses     int
}

func newTrie() *Trie { return &Trie{children: map[rune]*Trie{}} }

func (t *Trie) add(word string) {
	for _, c := range word {
		if t.children[c] == nil {
			t.children[c] = newTrie()
		}
		t = t.children[c]
	}
	t.uses++
}

func (t *Trie) find(prefix string) *Trie {
	for _, c := range prefix {
		if t = t.children[c]; t == nil {
			break
		}
	}
	return t
}

func (t *Trie) collect(prefix string, found []string) []string {
	if t.uses > 0 {
		found = append(found, prefix)
	}
	for c, child := range t.children {
		found = child.collect(prefix+string(c), found)
	}
	return found
}

func editsOf(word string) (edits []string) {
	for i := range len(word) {
		before, after := word[:i], word[i+1:]
		edits = append(edits, before+after)
		for c := 'a'; c <= 'z'; c++ {
			edits = append(edits, before+string(c)+after, before+string(c)+word[i:])
		}
	}
	return edits
}

func main() {
	dice, trie := NewDice(), newTrie()
	words, known := dice.Words(50000), map[string]bool{}
	for _, word := range words {
		known[word] = true
		trie.add(word)
	}
	completions, corrections := 0, 0
	for range 20000 {
		word := words[dice.Below(50000)]
		prefix := word[:min(3, len(word))]
		if node := trie.find(prefix + "a"); node != nil {
			completions += len(node.collect(prefix+"a", nil))
		}
		for _, edit := range editsOf(word + "e") {
			if known[edit] {
				corrections++
			}
		}
	}
	fmt.Println(completions, corrections)
}
