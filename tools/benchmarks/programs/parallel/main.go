package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

type tree struct{ left, right *tree }

func steps(seed int) (total int64) {
	for start := seed*4000 + 1; start <= seed*4000+4000; start++ {
		for n := int64(start); n != 1; total++ {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
		}
	}
	return
}

func ways(amount, coin int) int64 {
	if amount == 0 {
		return 1
	}
	if amount < 0 || coin == 0 {
		return 0
	}
	return ways(amount-coin, coin) + ways(amount, coin-1)
}

func words(seed int) int64 {
	counts := map[string]int{}
	for n := 0; n < 30000; n++ {
		counts["w"+strconv.Itoa((n*31+seed)%(1000+seed))]++
	}
	return int64(len(counts))
}

func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(depth - 1), grow(depth - 1)}
}

func leaves(t *tree) int64 {
	if t == nil {
		return 1
	}
	return leaves(t.left) + leaves(t.right)
}

func main() {
	work := map[string]func(int) int64{
		"loops":     steps,
		"recursion": func(seed int) int64 { return ways(40+seed%10, 20) },
		"words":     words,
		"trees":     func(seed int) int64 { return leaves(grow(15 + seed%3)) },
	}[os.Args[1]]
	threads := 1
	if os.Args[2] == "all" {
		threads = runtime.NumCPU()
	}
	var next, total atomic.Int64
	var group sync.WaitGroup
	for i := 0; i < threads; i++ {
		group.Add(1)
		go func() {
			defer group.Done()
			for seed := next.Add(1) - 1; seed < 1000; seed = next.Add(1) - 1 {
				total.Add(work(int(seed)))
			}
		}()
	}
	group.Wait()
	fmt.Println(total.Load())
}
