package main

import (
	"cmp"
	"fmt"
)

type Node[K cmp.Ordered, V any] struct {
	key         K
	value       V
	left, right *Node[K, V]
	height      int
}

func (n *Node[K, V]) tall() int {
	if n == nil {
		return 0
	}
	return n.height
}

func (n *Node[K, V]) measured() *Node[K, V] {
	n.height = 1 + max(n.left.tall(), n.right.tall())
	return n
}

func (n *Node[K, V]) turnedLeft() *Node[K, V] {
	top := n.right
	n.right = top.left
	top.left = n.measured()
	return top.measured()
}

func (n *Node[K, V]) turnedRight() *Node[K, V] {
	top := n.left
	n.left = top.right
	top.right = n.measured()
	return top.measured()
}

func (n *Node[K, V]) insert(key K, value V) *Node[K, V] {
	if n == nil {
		return &Node[K, V]{key: key, value: value, height: 1}
	}
	switch cmp.Compare(key, n.key) {
	case -1:
		n.left = n.left.insert(key, value)
	case 1:
		n.right = n.right.insert(key, value)
	default:
		n.value = value
	}
	lean := n.left.tall() - n.right.tall()
	if lean > 1 {
		if n.left.left.tall() < n.left.right.tall() {
			n.left = n.left.turnedLeft()
		}
		return n.turnedRight()
	}
	if lean < -1 {
		if n.right.right.tall() < n.right.left.tall() {
			n.right = n.right.turnedRight()
		}
		return n.turnedLeft()
	}
	return n.measured()
}

func (n *Node[K, V]) floor(key K) (found V) {
	for n != nil {
		if n.key <= key {
			found, n = n.value, n.right
		} else {
			n = n.left
		}
	}
	return found
}

func main() {
	dice := NewDice()
	words := dice.Words(5000)
	total := 0
	for range 80 {
		var numbers *Node[int, string]
		var names *Node[string, int]
		for i := range 8000 {
			numbers = numbers.insert(dice.Below(100000), words[i%5000])
			names = names.insert(words[dice.Below(5000)], i)
			total += len(numbers.floor(dice.Below(100000)))
			total += names.floor(words[dice.Below(5000)])
		}
	}
	fmt.Println(total)
}
