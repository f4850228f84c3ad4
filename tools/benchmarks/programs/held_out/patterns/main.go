package main

import (
	"fmt"
	"strings"
)

type Matcher interface {
	matches(line string, at int) bool
}

type Done struct{}
type End struct{}
type One struct {
	low, high byte
	next      Matcher
}
type Many One
type Either struct{ first, second Matcher }

func (Done) matches(line string, at int) bool { return true }
func (End) matches(line string, at int) bool  { return at == len(line) }

func (o *One) matches(line string, at int) bool {
	return at < len(line) && line[at] >= o.low && line[at] <= o.high && o.next.matches(line, at+1)
}

func (m *Many) matches(line string, at int) bool {
	end := at
	for end < len(line) && line[end] >= m.low && line[end] <= m.high {
		end++
	}
	for ; end >= at; end-- {
		if m.next.matches(line, end) {
			return true
		}
	}
	return false
}

func (e *Either) matches(line string, at int) bool {
	return e.first.matches(line, at) || e.second.matches(line, at)
}

func compile(pattern string) Matcher {
	if pattern == "" {
		return Done{}
	}
	low, high, rest := pattern[0], pattern[0], pattern[1:]
	switch pattern[0] {
	case '$':
		return End{}
	case '.':
		low, high = ' ', '~'
	case '[':
		low, high, rest = pattern[1], pattern[3], pattern[5:]
	}
	if after, ok := strings.CutPrefix(rest, "*"); ok {
		return &Many{low, high, compile(after)}
	}
	if after, ok := strings.CutPrefix(rest, "?"); ok {
		next := compile(after)
		return &Either{&One{low, high, next}, next}
	}
	return &One{low, high, compile(rest)}
}

func main() {
	dice := NewDice()
	words := dice.Words(2000)
	lines := make([]string, 40000)
	for i := range lines {
		chosen := make([]string, 8)
		for j := range chosen {
			chosen[j] = words[dice.Below(2000)]
		}
		lines[i] = strings.Join(chosen, " ")
	}
	for _, pattern := range strings.Split("ab*c,[a-c][d-f]?g .*z,a.*b.*q$,k[a-z]* [a-b]*k,aa?a?b?cd, [m-z][m-z][m-z],e.?e.?e,[a-e]*x", ",") {
		matcher, found := compile(pattern), 0
		for range 3 {
			for _, line := range lines {
				for at := range len(line) {
					if matcher.matches(line, at) {
						found++
						break
					}
				}
			}
		}
		fmt.Printf("%s: %d\n", pattern, found)
	}
}
