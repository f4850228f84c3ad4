package main

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

type Sale struct {
	region, product string
	count, cents    int
}

type Totals struct{ sales, cents, largest int }

func parse(line string) (Sale, error) {
	parts := strings.Split(line, ",")
	if len(parts) != 5 {
		return Sale{}, fmt.Errorf("%d fields", len(parts))
	}
	price := strings.Split(parts[4], ".")
	count, err1 := strconv.Atoi(parts[3])
	whole, err2 := strconv.Atoi(price[0])
	cents, err3 := strconv.Atoi(price[1])
	return Sale{strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2]), count, whole*100 + cents}, errors.Join(err1, err2, err3)
}

func makeFile(dice *Dice, regions, products []string) string {
	var text strings.Builder
	for id := range 20000 {
		fmt.Fprintf(&text, "%d, %s, %s,", id, regions[dice.Below(12)], products[dice.Skewed(300)])
		if dice.Below(50) == 0 {
			text.WriteString("many,1.00\n")
		} else {
			fmt.Fprintf(&text, "%d,%d.%02d\n", 1+dice.Below(20), dice.Below(500), dice.Below(100))
		}
	}
	return text.String()
}

func main() {
	dice := NewDice()
	regions, products := dice.Words(12), dice.Words(300)
	totals := map[string]*Totals{}
	bad := 0
	for range 60 {
		for _, line := range strings.Split(strings.TrimSuffix(makeFile(dice, regions, products), "\n"), "\n") {
			sale, err := parse(line)
			if err != nil {
				bad++
				continue
			}
			key := sale.region + "/" + sale.product
			sum := totals[key]
			if sum == nil {
				sum = &Totals{}
				totals[key] = sum
			}
			sum.sales++
			sum.cents += sale.count * sale.cents
			sum.largest = max(sum.largest, sale.count)
		}
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for _, key := range slices.Sorted(maps.Keys(totals)) {
		sum := totals[key]
		fmt.Fprintf(out, "%-20s%8d%12d.%02d%4d\n", key, sum.sales, sum.cents/100, sum.cents%100, sum.largest)
	}
	fmt.Fprintln(out, bad, "bad lines")
}
