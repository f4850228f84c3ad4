package main

import (
	"fmt"
	"strings"
)

type Message struct {
	topic, sender string
	amount        int
}

type Subscription struct {
	accepts func(Message) bool
	handle  func(Message)
}

type Bus struct {
	topics    map[string][]Subscription
	pending   []Message
	delivered int
}

func (b *Bus) subscribe(topic string, accepts func(Message) bool, handle func(Message)) {
	b.topics[topic] = append(b.topics[topic], Subscription{accepts, handle})
}

func (b *Bus) publish(topic, sender string, amount int) {
	b.pending = append(b.pending, Message{topic, sender, amount})
}

func (b *Bus) drain() {
	for i := 0; i < len(b.pending); i++ {
		message := b.pending[i]
		for _, subscription := range b.topics[message.topic] {
			if subscription.accepts(message) {
				subscription.handle(message)
				b.delivered++
			}
		}
	}
	b.pending = b.pending[:0]
}

func main() {
	dice := NewDice()
	users := dice.Words(100)
	bus := &Bus{topics: map[string][]Subscription{}}
	spent := map[string]int{}
	alerts, shipped := 0, 0
	bus.subscribe("order.placed", func(m Message) bool { return true }, func(m Message) { bus.publish("payment.due", m.sender, m.amount+m.amount/5) })
	bus.subscribe("order.placed", func(m Message) bool { return m.amount > 900 }, func(m Message) { bus.publish("audit", m.sender, m.amount) })
	bus.subscribe("payment.due", func(m Message) bool { return m.amount%17 != 0 }, func(m Message) {
		spent[m.sender] += m.amount
		bus.publish("order.paid", m.sender, m.amount)
	})
	bus.subscribe("payment.due", func(m Message) bool { return m.amount%17 == 0 }, func(m Message) { bus.publish("payment.failed", m.sender, m.amount) })
	for depot := range 4 {
		bus.subscribe("order.paid", func(m Message) bool { return m.amount%4 == depot }, func(m Message) { shipped += m.amount * (depot + 1) })
	}
	bus.subscribe("audit", func(m Message) bool { return strings.HasPrefix(m.sender, "a") }, func(m Message) { alerts++ })
	for range 200000 {
		for range 20 {
			bus.publish("order.placed", users[dice.Below(100)], dice.Below(1000))
		}
		bus.drain()
	}
	sum := 0
	for _, amount := range spent {
		sum += amount
	}
	fmt.Println(bus.delivered, alerts, shipped, sum)
}
