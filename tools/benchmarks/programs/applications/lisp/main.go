package main

import (
	"fmt"
	"strconv"
	"strings"
)

type Scope struct {
	names map[string]any
	outer *Scope
}

type Function struct {
	parameters []any
	body       any
	home       *Scope
}

func read(tokens *[]string) any {
	token := (*tokens)[0]
	*tokens = (*tokens)[1:]
	if token != "(" {
		if n, err := strconv.Atoi(token); err == nil {
			return n
		}
		return token
	}
	var items []any
	for (*tokens)[0] != ")" {
		items = append(items, read(tokens))
	}
	*tokens = (*tokens)[1:]
	return items
}

func number(term any, scope *Scope) int { return evaluate(term, scope).(int) }

func evaluate(term any, scope *Scope) any {
	switch name := term.(type) {
	case int:
		return term
	case string:
		for ; scope != nil; scope = scope.outer {
			if value, ok := scope.names[name]; ok {
				return value
			}
		}
		panic(name + " is not defined")
	}
	items := term.([]any)
	switch head, _ := items[0].(string); head {
	case "if":
		if number(items[1], scope) != 0 {
			return evaluate(items[2], scope)
		}
		return evaluate(items[3], scope)
	case "+":
		return number(items[1], scope) + number(items[2], scope)
	case "-":
		return number(items[1], scope) - number(items[2], scope)
	case "<":
		if number(items[1], scope) < number(items[2], scope) {
			return 1
		}
		return 0
	case "fn":
		return &Function{items[1 : len(items)-1], items[len(items)-1], scope}
	case "def":
		scope.names[items[1].(string)] = evaluate(items[2], scope)
		return nil
	}
	function := evaluate(items[0], scope).(*Function)
	inner := &Scope{map[string]any{}, function.home}
	for i, parameter := range function.parameters {
		inner.names[parameter.(string)] = evaluate(items[i+1], scope)
	}
	return evaluate(function.body, inner)
}

func main() {
	dice := NewDice()
	source := "(def fib (fn n (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))" +
		"(def adder (fn by (fn x (+ x by))))" +
		"(def times (fn count f x (if (< count 1) x (times (- count 1) f (f x)))))"
	for i := range 150 {
		source += fmt.Sprintf("(times %d (adder %d) (fib %d))", 500+dice.Below(500), i, 15+dice.Below(5))
	}
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(source))
	globals, total := &Scope{names: map[string]any{}}, 0
	for len(tokens) > 0 {
		if n, ok := evaluate(read(&tokens), globals).(int); ok {
			total += n
		}
	}
	fmt.Println(total)
}
