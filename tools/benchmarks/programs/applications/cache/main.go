package main

import (
	"container/list"
	"fmt"
	"strconv"
	"strings"
)

type Entry[V any] struct {
	key   string
	value V
}

type Cache[V any] struct {
	capacity, misses int
	links            map[string]*list.Element
	order            *list.List
	load             func(string) V
}

func (c *Cache[V]) get(key string) V {
	if link, ok := c.links[key]; ok {
		c.order.MoveToFront(link)
		return link.Value.(*Entry[V]).value
	}
	c.misses++
	if len(c.links) == c.capacity {
		delete(c.links, c.order.Remove(c.order.Back()).(*Entry[V]).key)
	}
	entry := &Entry[V]{key, c.load(key)}
	c.links[key] = c.order.PushFront(entry)
	return entry.value
}

type Page struct {
	title string
	size  int
}

func main() {
	dice := NewDice()
	sections := dice.Words(20)
	pages := Cache[Page]{capacity: 10000, links: map[string]*list.Element{}, order: list.New()}
	pages.load = func(path string) Page { return Page{strings.ToUpper(path), len(path) * 100} }
	sent := 0
	for range 4000000 {
		page := pages.get("/" + sections[dice.Skewed(20)] + "/" + strconv.Itoa(dice.Skewed(dice.Below(4000)+1)))
		sent += page.size + len(page.title)
	}
	fmt.Println(pages.misses, sent)
}
