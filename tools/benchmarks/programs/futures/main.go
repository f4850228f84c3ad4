// Go has no futures. A call that does not wait is a plain one, and one that does is a goroutine.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

func step(n int64, i int) int64 {
	if i < 0 {
		time.Sleep(time.Millisecond)
	}
	return (n*31 + int64(i)) % 1_000_003
}

func awaits(count int) (n int64) {
	for i := 0; i < count; i++ {
		n = step(n, i)
	}
	return
}

func pingPong(count int) int64 {
	pings, pongs := make(chan int32, 1), make(chan int32, 1)
	go func() {
		for n := range pings {
			pongs <- n + 1
		}
	}()
	var n int32
	for i := 0; i < count; i++ {
		pings <- n
		n = <-pongs
	}
	close(pings)
	return int64(n)
}

func waiting(count int) (total int64) {
	results := make(chan int32, count)
	for i := 0; i < count; i++ {
		go func(i int32) {
			time.Sleep(500 * time.Millisecond)
			results <- i
		}(int32(i))
	}
	for i := 0; i < count; i++ {
		total += int64(<-results)
	}
	return
}

func main() {
	count, _ := strconv.Atoi(os.Args[2])
	works := map[string]func(int) int64{"awaits": awaits, "ping-pong": pingPong, "waiting": waiting}
	fmt.Println(works[os.Args[1]](count))
}
