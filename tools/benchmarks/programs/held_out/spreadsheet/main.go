package main

import (
	"fmt"
	"strconv"
	"strings"
)

type Operation struct {
	sign byte
	a, b any
}

type Reader struct {
	tokens []string
	at     int
}

func (r *Reader) operand() any {
	token := r.tokens[r.at]
	r.at++
	if n, err := strconv.Atoi(token); err == nil {
		return n
	}
	return token
}

func (r *Reader) product() any {
	left := r.operand()
	for r.at < len(r.tokens) && r.tokens[r.at] == "*" {
		r.at++
		left = &Operation{'*', left, r.operand()}
	}
	return left
}

func (r *Reader) sum() any {
	left := r.product()
	for r.at < len(r.tokens) {
		sign := r.tokens[r.at][0]
		r.at++
		left = &Operation{sign, left, r.product()}
	}
	return left
}

type Sheet struct {
	formulas map[string]any
	values   map[string]int
}

func (s *Sheet) enter(cell, text string) {
	s.formulas[cell] = (&Reader{tokens: strings.Split(text, " ")}).sum()
	clear(s.values)
}

func (s *Sheet) valueOf(cell string) int {
	value, ok := s.values[cell]
	if !ok {
		value = s.evaluate(s.formulas[cell])
		s.values[cell] = value
	}
	return value
}

func (s *Sheet) evaluate(formula any) int {
	switch f := formula.(type) {
	case int:
		return f
	case string:
		return s.valueOf(f)
	case *Operation:
		a, b := s.evaluate(f.a), s.evaluate(f.b)
		switch f.sign {
		case '+':
			return (a + b) % 1000003
		case '-':
			return (a - b) % 1000003
		}
		return a * b % 1000003
	}
	return 0
}

func nameOf(column, row int) string { return string(rune('A'+column)) + strconv.Itoa(row) }

func randomFormula(dice *Dice, row int) string {
	above := func() string { return nameOf(dice.Below(20), row-1-dice.Below(3)) }
	return fmt.Sprintf("%s + %s * %d - %s", above(), above(), 1+dice.Below(9), above())
}

func main() {
	dice, sheet := NewDice(), Sheet{map[string]any{}, map[string]int{}}
	for row := range 200 {
		for column := range 20 {
			if row < 3 {
				sheet.enter(nameOf(column, row), strconv.Itoa(dice.Below(100)))
			} else {
				sheet.enter(nameOf(column, row), randomFormula(dice, row))
			}
		}
	}
	total := 0
	for range 1500 {
		row := 3 + dice.Below(197)
		sheet.enter(nameOf(dice.Below(20), row), randomFormula(dice, row))
		for column := range 20 {
			total += sheet.valueOf(nameOf(column, 199))
		}
	}
	fmt.Println(total)
}
