package main

import (
	"container/heap"
	"fmt"
)

type Customer struct{ arrived, needs int }

type Counter struct {
	waiting []Customer
	busy    bool
	served  int
}

const (
	Arrival = iota
	Finish
	Review
)

type Event struct {
	time, order, kind int
	counter           *Counter
	customer          Customer
}

type Events []*Event

func (e Events) Len() int { return len(e) }
func (e Events) Less(i, j int) bool {
	return e[i].time < e[j].time || e[i].time == e[j].time && e[i].order < e[j].order
}
func (e Events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e *Events) Push(x any)   { *e = append(*e, x.(*Event)) }
func (e *Events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}

type Simulation struct {
	dice                         *Dice
	counters                     []Counter
	events                       Events
	now, planned, waited, queued int
}

func (s *Simulation) plan(delay int, event Event) {
	s.planned++
	event.time, event.order = s.now+delay, s.planned
	heap.Push(&s.events, &event)
}

func (s *Simulation) serve(counter *Counter) {
	if counter.busy = len(counter.waiting) > 0; counter.busy {
		customer := counter.waiting[0]
		counter.waiting = counter.waiting[1:]
		s.plan(customer.needs, Event{kind: Finish, counter: counter, customer: customer})
	}
}

func (s *Simulation) step() {
	event := heap.Pop(&s.events).(*Event)
	s.now = event.time
	switch event.kind {
	case Arrival:
		shorter, b := &s.counters[s.dice.Below(len(s.counters))], &s.counters[s.dice.Below(len(s.counters))]
		if len(b.waiting) < len(shorter.waiting) {
			shorter = b
		}
		shorter.waiting = append(shorter.waiting, Customer{s.now, 10 + s.dice.Below(1700)})
		if !shorter.busy {
			s.serve(shorter)
		}
		s.plan(s.dice.Below(10), Event{kind: Arrival})
	case Finish:
		event.counter.served++
		s.waited += s.now - event.customer.arrived
		s.serve(event.counter)
	case Review:
		for i := range s.counters {
			s.queued += len(s.counters[i].waiting)
		}
		s.plan(500, Event{kind: Review})
	}
}

func main() {
	s := Simulation{dice: NewDice(), counters: make([]Counter, 200)}
	s.plan(0, Event{kind: Arrival})
	s.plan(0, Event{kind: Review})
	for range 6000000 {
		s.step()
	}
	fmt.Println(s.now, s.waited, s.queued, s.counters[0].served)
}
