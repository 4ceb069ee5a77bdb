package program

// A point of control, with the values of the variables that are in scope there, is all that a state must keep of a process.

import (
	"slices"

	"ccscheck/internal/lang/value"
)

// A Point is a place where a process can wait for its next step: a prefix, a choice, a `sum`, or the start of an agent.
type Point struct {
	// Number indexes [Program.Points].
	Number uint32
	Proc   Proc
	// Agent is set at the start of one.
	Agent *Agent

	body  *Body
	bound *slotList
}

type slotList struct {
	slot int
	rest *slotList
}

// mark registers the point of a process at the present place.
func (w *walker) mark(point *Point, proc Proc) {
	*point = Point{Number: uint32(len(w.points)), Proc: proc, body: w.scope.body, bound: w.scope.bound}
	w.points = append(w.points, point)
}

// Points gives the points of all that has been resolved so far.
func (p *Program) Points() []*Point {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clip(p.points)
}

// NewHeap gives an empty heap for a machine that runs p.
func (p *Program) NewHeap() *value.Heap { return p.heap.Fresh() }

// Slots gives the size of the environment at p.
func (p *Point) Slots() int { return p.body.Slots }

// Save appends the values of the variables that are in scope at p. At the start of an agent they are its arguments.
func (p *Point) Save(words []value.Value, env Env) []value.Value {
	words = append(words, env[:p.body.given]...)
	for _, slot := range p.body.Captured {
		words = append(words, env[slot])
	}
	for b := p.bound; b != nil; b = b.rest {
		words = append(words, env[b.slot])
	}
	return words
}

// Restore is the inverse of Save.
func (p *Point) Restore(env Env, words []value.Value) {
	at := copy(env[:p.body.given], words)
	for _, slot := range p.body.Captured {
		env[slot] = words[at]
		at++
	}
	for b := p.bound; b != nil; b = b.rest {
		env[b.slot] = words[at]
		at++
	}
}
