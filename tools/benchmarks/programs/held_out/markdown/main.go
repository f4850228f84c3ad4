package main

import (
	"fmt"
	"strings"
)

type Heading struct {
	level int
	text  string
}
type Items struct{ all []string }
type Code string
type Paragraph string

func blocksOf(document string) (blocks []any) {
	var last *Items
	for _, line := range strings.Split(document, "\n") {
		if item, ok := strings.CutPrefix(line, "- "); ok {
			if last == nil {
				last = &Items{}
				blocks = append(blocks, last)
			}
			last.all = append(last.all, item)
			continue
		}
		switch {
		case line == "":
			continue
		case line[0] == '#':
			level := strings.IndexByte(line, ' ')
			blocks = append(blocks, Heading{level, line[level+1:]})
		case strings.HasPrefix(line, "    "):
			blocks = append(blocks, Code(strings.TrimSpace(line)))
		default:
			blocks = append(blocks, Paragraph(line))
		}
		last = nil
	}
	return blocks
}

func inline(text string, html *strings.Builder) {
	bold := false
	for _, c := range text {
		switch c {
		case '*':
			if bold {
				html.WriteString("</b>")
			} else {
				html.WriteString("<b>")
			}
			bold = !bold
		case '<':
			html.WriteString("&lt;")
		case '&':
			html.WriteString("&amp;")
		default:
			html.WriteRune(c)
		}
	}
}

func htmlOf(blocks []any) string {
	var html strings.Builder
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			fmt.Fprintf(&html, "<h%d id=\"%s\">%s</h%d>\n", b.level, strings.ReplaceAll(b.text, " ", "-"), b.text, b.level)
		case Code:
			html.WriteString("<pre>" + strings.ReplaceAll(string(b), "<", "&lt;") + "</pre>\n")
		case Paragraph:
			html.WriteString("<p>")
			inline(string(b), &html)
			html.WriteString("</p>\n")
		case *Items:
			html.WriteString("<ul>")
			for _, item := range b.all {
				html.WriteString("<li>")
				inline(item, &html)
				html.WriteString("</li>")
			}
			html.WriteString("</ul>\n")
		}
	}
	return html.String()
}

func main() {
	dice := NewDice()
	words := dice.Words(1000)
	starts := []string{"# ", "### ", "- ", "- ", "- ", "    ", "", "", "", "\n"}
	marks := []string{" ", " ", " ", " ", " ", " *", " < ", " & "}
	var documents []string
	for range 200 {
		var document strings.Builder
		for range 100 {
			document.WriteString(starts[dice.Below(10)])
			for range 2 + dice.Below(14) {
				document.WriteString(words[dice.Skewed(1000)] + marks[dice.Below(8)])
			}
			document.WriteByte('\n')
		}
		documents = append(documents, document.String())
	}
	size := 0
	for range 80 {
		for _, document := range documents {
			size += len(htmlOf(blocksOf(document)))
		}
	}
	fmt.Println(size)
}
