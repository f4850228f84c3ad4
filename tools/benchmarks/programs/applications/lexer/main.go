package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	Keyword = iota
	Name
	Number
	Text
	Symbol
)

type Token struct {
	kind  int32
	value int32
	text  string
}

func makeSource(dice *Dice) string {
	names := dice.Words(800)
	var source strings.Builder
	for range 12000 {
		a, b := names[dice.Skewed(800)], names[dice.Skewed(800)]
		switch dice.Below(4) {
		case 0:
			fmt.Fprintf(&source, "let %s = %s * %d;\n", a, b, dice.Below(1000))
		case 1:
			fmt.Fprintf(&source, "if %s < %s { return \"%s %s\"; }\n", a, b, a, b)
		case 2:
			fmt.Fprintf(&source, "    while %s(%s, 1) { } # %s %s\n", a, b, b, a)
		default:
			fmt.Fprintf(&source, "fn %s_%s(x, y);\n", a, b)
		}
	}
	return source.String()
}

func tokenize(source string, keywords map[string]bool) (tokens []Token) {
	for at := 0; at < len(source); {
		c, start := rune(source[at]), at
		at++
		switch {
		case unicode.IsLetter(c):
			for unicode.IsLetter(rune(source[at])) || source[at] == '_' {
				at++
			}
			token := Token{kind: Name, text: source[start:at]}
			if keywords[token.text] {
				token.kind = Keyword
			}
			tokens = append(tokens, token)
		case unicode.IsDigit(c):
			for unicode.IsDigit(rune(source[at])) {
				at++
			}
			n, _ := strconv.Atoi(source[start:at])
			tokens = append(tokens, Token{kind: Number, value: int32(n)})
		case c == '"':
			for source[at] != '"' {
				at++
			}
			tokens = append(tokens, Token{kind: Text, text: source[start+1 : at]})
			at++
		case c == '#':
			for source[at] != '\n' {
				at++
			}
		case !unicode.IsSpace(c):
			tokens = append(tokens, Token{kind: Symbol, value: c})
		}
	}
	return tokens
}

func main() {
	source := makeSource(NewDice())
	keywords := map[string]bool{"let": true, "if": true, "return": true, "while": true, "fn": true, "else": true}
	uses := map[string]int{}
	sum := 0
	for range 80 {
		for _, token := range tokenize(source, keywords) {
			switch token.kind {
			case Name:
				uses[token.text]++
			case Keyword, Text:
				sum += len(token.text)
			default:
				sum += int(token.value)
			}
		}
	}
	fmt.Println(len(uses), slices.Max(slices.Collect(maps.Values(uses))), sum)
}
