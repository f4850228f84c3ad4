package main

import (
	"fmt"
	"strconv"
	"strings"
)

type Member struct {
	key   string
	value any
}

var dice = NewDice()
var words = dice.Words(2000)

func makeValue(depth int) any {
	kinds := 6
	if depth == 0 {
		kinds = 3
	}
	kind := dice.Below(kinds)
	switch kind {
	case 0:
		return nil
	case 1:
		return dice.Below(100000)
	case 2:
		return words[dice.Below(len(words))]
	}
	size := 2 + dice.Below(6)
	if kind == 3 {
		items := make([]any, size)
		for i := range items {
			items[i] = makeValue(depth - 1)
		}
		return items
	}
	members := make([]Member, size)
	for i := range members {
		members[i].key = words[dice.Below(40)]
		members[i].value = makeValue(depth - 1)
	}
	return members
}

func write(value any, into *strings.Builder) {
	switch v := value.(type) {
	case nil:
		into.WriteString("null")
	case int:
		into.WriteString(strconv.Itoa(v))
	case string:
		into.WriteString("\"" + v + "\"")
	case []any:
		into.WriteByte('[')
		for _, item := range v {
			write(item, into)
			into.WriteString(", ")
		}
		into.WriteByte(']')
	case []Member:
		into.WriteByte('{')
		for _, member := range v {
			into.WriteString("\"" + member.key + "\": ")
			write(member.value, into)
			into.WriteString(", ")
		}
		into.WriteByte('}')
	}
}

type Parser struct {
	text string
	at   int
}

func (p *Parser) peek() byte {
	for p.text[p.at] == ' ' || p.text[p.at] == ',' || p.text[p.at] == ':' {
		p.at++
	}
	return p.text[p.at]
}

func (p *Parser) quoted() string {
	var word strings.Builder
	for p.at++; p.text[p.at] != '"'; p.at++ {
		word.WriteByte(p.text[p.at])
	}
	p.at++
	return word.String()
}

func (p *Parser) value() (any, error) {
	c := p.peek()
	if c == '"' {
		return p.quoted(), nil
	}
	if c >= '0' && c <= '9' {
		n := 0
		for ; p.text[p.at] >= '0' && p.text[p.at] <= '9'; p.at++ {
			n = n*10 + int(p.text[p.at]-'0')
		}
		return n, nil
	}
	p.at++
	if c == '[' {
		var items []any
		for p.peek() != ']' {
			item, err := p.value()
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		p.at++
		return items, nil
	}
	if c == '{' {
		var members []Member
		for p.peek() != '}' {
			key := p.quoted()
			member, err := p.value()
			if err != nil {
				return nil, err
			}
			members = append(members, Member{key, member})
		}
		p.at++
		return members, nil
	}
	p.at += 3
	if c != 'n' {
		return nil, fmt.Errorf("unexpected %c at %d", c, p.at)
	}
	return nil, nil
}

func weight(value any) (sum int) {
	switch v := value.(type) {
	case nil:
		return 1
	case int:
		return v
	case string:
		return len(v)
	case []any:
		for _, item := range v {
			sum += weight(item)
		}
	case []Member:
		for _, member := range v {
			sum += weight(member.value) + len(member.key)
		}
	}
	return sum
}

func main() {
	size, total := 0, 0
	for range 12000 {
		var into strings.Builder
		write(makeValue(6), &into)
		text := into.String() + " "
		size += len(text)
		value, _ := (&Parser{text: text}).value()
		total += weight(value)
	}
	fmt.Println(size, total)
}
