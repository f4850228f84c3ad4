package main

import (
	"fmt"
)

type Point struct{ x, y int32 }

func (p Point) neighbours() [4]Point {
	return [4]Point{{p.x + 1, p.y}, {p.x - 1, p.y}, {p.x, p.y + 1}, {p.x, p.y - 1}}
}

func dig(dice *Dice) map[Point]bool {
	open := map[Point]bool{}
	for x := range int32(100) {
		for y := range int32(100) {
			if dice.Below(100) < 62 {
				open[Point{x, y}] = true
			}
		}
	}
	return open
}

func distances(open map[Point]bool, start Point) map[Point]int {
	steps := map[Point]int{start: 0}
	for queue := []Point{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].neighbours() {
			if !open[next] {
				continue
			}
			if _, known := steps[next]; !known {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}

func main() {
	dice := NewDice()
	rooms, walks := 0, 0
	for range 400 {
		open, seen := dig(dice), map[Point]bool{}
		for x := range int32(100) {
			for y := range int32(100) {
				if start := (Point{x, y}); open[start] && !seen[start] {
					longest := 0
					for point, count := range distances(open, start) {
						seen[point] = true
						longest = max(longest, count)
					}
					rooms++
					walks += longest
				}
			}
		}
	}
	fmt.Println(rooms, walks)
}
