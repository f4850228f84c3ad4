package main

import (
	"fmt"
	"slices"
	"strconv"
)

type Product struct {
	code, aisle string
	cents       int
}

type Line struct {
	product *Product
	count   int
}

type Offer struct {
	name     string
	applies  func([]Line) bool
	discount func([]Line) int
}

func spentIn(basket []Line, aisle string) (sum int) {
	for _, line := range basket {
		if line.product.aisle == aisle {
			sum += line.product.cents * line.count
		}
	}
	return sum
}

func percentOff(aisle string, least, percent int) Offer {
	return Offer{
		fmt.Sprintf("%d%% off %s", percent, aisle),
		func(basket []Line) bool { return spentIn(basket, aisle) >= least },
		func(basket []Line) int { return spentIn(basket, aisle) * percent / 100 },
	}
}

func threeForTwo(code string) Offer {
	return Offer{
		"3 for 2 on " + code,
		func(basket []Line) bool {
			return slices.ContainsFunc(basket, func(line Line) bool { return line.product.code == code && line.count >= 3 })
		},
		func(basket []Line) (sum int) {
			for _, line := range basket {
				if line.product.code == code {
					sum += line.count / 3 * line.product.cents
				}
			}
			return sum
		},
	}
}

func main() {
	dice := NewDice()
	aisles := dice.Words(8)
	catalogue := map[string]*Product{}
	for number := range 500 {
		code := "P" + strconv.Itoa(number)
		catalogue[code] = &Product{code, aisles[dice.Below(8)], 50 + dice.Below(900)}
	}
	var offers []Offer
	for i, aisle := range aisles {
		offers = append(offers, percentOff(aisle, 2000+500*i, 5+i), threeForTwo("P"+strconv.Itoa(i*3)))
	}
	given, takings := map[string]int{}, 0
	for range 500000 {
		var basket []Line
		for range 1 + dice.Below(15) {
			if product, ok := catalogue["P"+strconv.Itoa(dice.Skewed(520))]; ok {
				line := Line{product, 1 + dice.Skewed(6)}
				basket = append(basket, line)
				takings += product.cents * line.count
			}
		}
		name, best := "", -1
		for _, offer := range offers {
			if offer.applies(basket) {
				if discount := offer.discount(basket); discount > best {
					name, best = offer.name, discount
				}
			}
		}
		if best >= 0 {
			takings -= best
			given[name] += best
		}
	}
	for _, offer := range offers {
		fmt.Printf("%s: %d\n", offer.name, given[offer.name])
	}
	fmt.Println(takings)
}
