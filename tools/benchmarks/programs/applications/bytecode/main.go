package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const source = "next: load 0; store 1; step: push 1; load 1; less; unless done; load 2; push 1; add; store 2; load 1; odd; unless even; load 1; push 3; multiply; push 1; add; store 1; jump step; even: load 1; halve; store 1; jump step; done: load 0; push 1; add; store 0; load 0; load 3; less; unless end; jump next; end: halt"

const (
	Push = iota
	Load
	Store
	Add
	Multiply
	Halve
	Odd
	Less
	Jump
	Unless
)

type Op struct{ kind, operand int }

func assemble(source string) (code []Op) {
	kinds := strings.Fields("push load store add multiply halve odd less jump unless halt")
	labels := map[string]int{}
	var lines [][]string
	for at, line := range strings.Split(source, ";") {
		words := strings.Fields(line)
		if label, ok := strings.CutSuffix(words[0], ":"); ok {
			labels[label], words = at, words[1:]
		}
		lines = append(lines, words)
	}
	for _, words := range lines {
		operand, err := strconv.Atoi(words[len(words)-1])
		if err != nil {
			operand = labels[words[len(words)-1]]
		}
		code = append(code, Op{slices.Index(kinds, words[0]), operand})
	}
	return code
}

type Machine struct {
	slots, stack []int
	depth        int
}

func (m *Machine) push(value int) { m.stack[m.depth] = value; m.depth++ }
func (m *Machine) pop() int       { m.depth--; return m.stack[m.depth] }

func (m *Machine) run(code []Op) {
	for at := 0; ; {
		op := code[at]
		at++
		switch op.kind {
		case Push:
			m.push(op.operand)
		case Load:
			m.push(m.slots[op.operand])
		case Store:
			m.slots[op.operand] = m.pop()
		case Add:
			m.push(m.pop() + m.pop())
		case Multiply:
			m.push(m.pop() * m.pop())
		case Halve:
			m.push(m.pop() / 2)
		case Odd:
			m.push(m.pop() & 1)
		case Less:
			if m.pop() > m.pop() {
				m.push(1)
			} else {
				m.push(0)
			}
		case Jump:
			at = op.operand
		case Unless:
			if m.pop() == 0 {
				at = op.operand
			}
		default:
			return
		}
	}
}

func main() {
	code, dice, steps := assemble(source), NewDice(), 0
	for range 100 {
		first := 1 + dice.Below(100000)
		machine := Machine{slots: []int{first, 0, 0, first + 1000}, stack: make([]int, 64)}
		machine.run(code)
		steps += machine.slots[2]
	}
	fmt.Println(steps)
}
