package main

import (
	"fmt"
)

type Registry map[string][]string

func (r Registry) installOrder() (order []string) {
	waiting, users := map[string]int{}, map[string][]string{}
	for name, needed := range r {
		waiting[name] = len(needed)
		if len(needed) == 0 {
			order = append(order, name)
		}
		for _, other := range needed {
			users[other] = append(users[other], name)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, user := range users[order[i]] {
			if waiting[user]--; waiting[user] == 0 {
				order = append(order, user)
			}
		}
	}
	return order
}

func (r Registry) collect(name string, found map[string]bool) {
	if !found[name] {
		found[name] = true
		for _, other := range r[name] {
			r.collect(other, found)
		}
	}
}

func main() {
	dice := NewDice()
	words := dice.Words(300)
	total := 0
	for range 30 {
		names := make([]string, 10000)
		for i := range names {
			names[i] = fmt.Sprintf("%s-%s@%d", words[dice.Below(300)], words[dice.Below(300)], i)
		}
		registry := Registry{}
		for i, name := range names {
			var needed []string
			if i >= 20 {
				for range dice.Below(9) {
					needed = append(needed, names[dice.Below(i)])
				}
			}
			registry[name] = needed
		}
		total += len(registry.installOrder())
		for range 200 {
			found := map[string]bool{}
			registry.collect(names[dice.Below(10000)], found)
			total += len(found)
		}
	}
	fmt.Println(total)
}
