package main

import (
	"fmt"
	"slices"
)

const size = 128

type Spot struct{ x, y int }

func (s Spot) cell() int { return s.y*size + s.x }
func (s Spot) near(dice *Dice) Spot {
	return Spot{(s.x + dice.Below(3) + size - 1) % size, (s.y + dice.Below(3) + size - 1) % size}
}

type World struct {
	dice         *Dice
	grass, scent []int32
	born         []Creature
}

type Creature interface {
	act(world *World)
	alive() bool
	kind() string
}

type Rabbit struct {
	spot   Spot
	energy int32
}

type Fox struct {
	spot Spot
	age  int
}

type Bush struct{ spot Spot }

func (r *Rabbit) act(world *World) {
	r.spot = r.spot.near(world.dice)
	r.energy += world.grass[r.spot.cell()] - 2 - world.scent[r.spot.cell()]
	world.grass[r.spot.cell()] = 0
	if r.energy > 30 {
		r.energy = 15
		world.born = append(world.born, &Rabbit{r.spot, 10})
	}
}
func (r *Rabbit) alive() bool  { return r.energy > 0 }
func (r *Rabbit) kind() string { return "rabbit" }

func (f *Fox) act(world *World) {
	world.scent[f.spot.cell()] = 0
	f.spot = f.spot.near(world.dice).near(world.dice)
	world.scent[f.spot.cell()] = 8
	if f.age++; f.age == 50 {
		world.born = append(world.born, &Fox{f.spot, world.dice.Below(20)})
	}
}
func (f *Fox) alive() bool  { return f.age < 50 }
func (f *Fox) kind() string { return "fox" }

func (b *Bush) act(world *World) {
	cell := b.spot.near(world.dice).cell()
	world.grass[cell] = min(world.grass[cell]+3, 12)
}
func (b *Bush) alive() bool  { return true }
func (b *Bush) kind() string { return "bush" }

func main() {
	dice := NewDice()
	world := &World{dice: dice, grass: make([]int32, size*size), scent: make([]int32, size*size)}
	var creatures []Creature
	for range 4000 {
		spot := Spot{dice.Below(size), dice.Below(size)}
		switch dice.Below(8) {
		case 0:
			creatures = append(creatures, &Fox{spot, 0})
		case 1, 2, 3:
			creatures = append(creatures, &Rabbit{spot, 20})
		default:
			creatures = append(creatures, &Bush{spot})
		}
	}
	for day := range 4000 {
		for _, creature := range creatures {
			creature.act(world)
		}
		creatures = append(slices.DeleteFunc(creatures, func(c Creature) bool { return !c.alive() }), world.born...)
		world.born = world.born[:0]
		if day%500 == 0 {
			rabbits := 0
			for _, creature := range creatures {
				if creature.kind() == "rabbit" {
					rabbits++
				}
			}
			fmt.Printf("%d: %d, %d rabbits\n", day, len(creatures), rabbits)
		}
	}
}
