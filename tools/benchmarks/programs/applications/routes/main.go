package main

import (
	"container/heap"
	"fmt"
)

type Road struct {
	to     *Town
	length int
}

type Town struct {
	name   string
	number int
	roads  []Road
}

type Queue []Road

func (q Queue) Len() int           { return len(q) }
func (q Queue) Less(i, j int) bool { return q[i].length < q[j].length }
func (q Queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *Queue) Push(x any)        { *q = append(*q, x.(Road)) }
func (q *Queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type Atlas map[string]*Town

func (a Atlas) town(name string) *Town {
	if a[name] == nil {
		a[name] = &Town{name: name, number: len(a)}
	}
	return a[name]
}

func (a Atlas) connect(first, second string, length int) {
	from, to := a.town(first), a.town(second)
	from.roads = append(from.roads, Road{to, length})
	to.roads = append(to.roads, Road{from, length})
}

func (a Atlas) distance(from, to string) int {
	start, goal := a[from], a[to]
	if start == nil || goal == nil {
		return -1
	}
	best := map[int]int{start.number: 0}
	queue := &Queue{{start, 0}}
	for queue.Len() > 0 {
		next := heap.Pop(queue).(Road)
		if next.to == goal {
			return next.length
		}
		if next.length > best[next.to.number] {
			continue
		}
		for _, road := range next.to.roads {
			further := next.length + road.length
			if known, ok := best[road.to.number]; !ok || further < known {
				best[road.to.number] = further
				heap.Push(queue, Road{road.to, further})
			}
		}
	}
	return -1
}

func main() {
	dice, atlas := NewDice(), Atlas{}
	name := func(x, y int) string { return fmt.Sprintf("%d:%d", x, y) }
	for x := range 150 {
		for y := range 150 {
			atlas.connect(name(x, y), name(x+1, y), 1+dice.Below(20))
			atlas.connect(name(x, y), name(x, y+1), 1+dice.Below(20))
		}
	}
	total := 0
	for range 300 {
		total += atlas.distance(name(dice.Below(155), dice.Below(150)), name(dice.Below(150), dice.Below(150)))
	}
	fmt.Println(total)
}
