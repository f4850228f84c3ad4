package main

import (
	"fmt"
	"strconv"
	"strings"
)

type Hole struct{ name, filter string }

type Each struct {
	name string
	body []any
}

type Data struct {
	values map[string]string
	lists  map[string][]Data
}

func newData() Data { return Data{map[string]string{}, map[string][]Data{}} }

func compile(pieces []string) (parts []any, rest []string) {
	for len(pieces) > 1 {
		tag := pieces[1]
		parts, pieces = append(parts, pieces[0]), pieces[2:]
		if tag == "end" {
			return parts, pieces
		}
		if name, ok := strings.CutPrefix(tag, "each "); ok {
			each := Each{name: name}
			each.body, pieces = compile(pieces)
			parts = append(parts, each)
		} else {
			name, filter, _ := strings.Cut(tag, "|")
			parts = append(parts, Hole{name, filter})
		}
	}
	return append(parts, pieces[0]), nil
}

func render(parts []any, data Data, into *strings.Builder) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			into.WriteString(part)
		case Hole:
			value, ok := data.values[part.name]
			if !ok {
				value = "?"
			}
			switch part.filter {
			case "upper":
				value = strings.ToUpper(value)
			case "right":
				value = strings.Repeat(" ", max(0, 8-len(value))) + value
			case "html":
				value = strings.ReplaceAll(strings.ReplaceAll(value, "&", "&amp;"), "<", "&lt;")
			}
			into.WriteString(value)
		case Each:
			for _, item := range data.lists[part.name] {
				render(part.body, item, into)
			}
		}
	}
}

func main() {
	source := "<h1>Dear %name|upper%,</h1>\n<p>%note|html%</p>\n%each items%<li>%what|html%: %price|right%</li>\n%end%<p>%total% %missing%</p>"
	template, _ := compile(strings.Split(source, "%"))
	dice := NewDice()
	words := dice.Words(1000)
	size := 0
	for range 400000 {
		data, total := newData(), 0
		var items []Data
		for range 1 + dice.Below(6) {
			item, price := newData(), dice.Below(5000)
			item.values["what"] = words[dice.Below(1000)]
			item.values["price"] = strconv.Itoa(price)
			items = append(items, item)
			total += price
		}
		data.values["name"] = words[dice.Below(1000)]
		data.values["note"] = words[dice.Below(1000)] + " & " + words[dice.Below(1000)] + " <3"
		data.values["total"] = strconv.Itoa(total)
		data.lists["items"] = items
		var into strings.Builder
		render(template, data, &into)
		size += into.Len()
	}
	fmt.Println(size)
}
