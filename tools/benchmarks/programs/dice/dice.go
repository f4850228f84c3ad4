package main

type Dice struct{ state uint32 }

func NewDice() *Dice { return &Dice{1} }

func (d *Dice) Below(n int) int {
	d.state = d.state*1664525 + 1013904223
	return int(int32(d.state>>8) % int32(n))
}

func (d *Dice) Skewed(n int) int { return d.Below(d.Below(n) + 1) }

func (d *Dice) Words(count int) []string {
	made := make([]string, count)
	for i := range made {
		letters := make([]byte, 2+d.Below(8))
		for j := range letters {
			letters[j] = byte('a' + d.Skewed(26))
		}
		made[i] = string(letters)
	}
	return made
}
