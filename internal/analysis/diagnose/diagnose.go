// Package diagnose decides whether the events of a system reveal the state that it started in, repairs a system
// whose events do not, and builds the debugger that finds out. It follows A. A. Nanavati, Designing Diagnosable
// Distributed Programs (1996). It also finds the distinguishing experiments of Mealy machines.
package diagnose

import (
	"context"

	"ccscheck/internal/analysis/diagnose/numbering"
	"ccscheck/internal/base/limit"
)

// An Answer is the outcome of a question that a bound may leave open.
type Answer string

// The answers.
const (
	Yes       Answer = "yes"
	No        Answer = "no"
	Undecided Answer = "undecided"
)

// An Inquiry asks questions within bounds. A bound that stops a search makes that answer [Undecided], and no other.
type Inquiry struct {
	// Stop is the first bound that left an answer open, or nil.
	Stop error

	ctx       context.Context
	poll      *limit.Poller
	maxStates int
}

// New gives an inquiry in which each exponential search may store maxStates nodes, or any number if that is 0.
func New(ctx context.Context, maxStates int) *Inquiry {
	return &Inquiry{ctx: ctx, poll: limit.NewPoller(ctx), maxStates: maxStates}
}

func (q *Inquiry) table() *numbering.Table { return numbering.New(q.poll, q.maxStates) }

// stopped records a bound.
func (q *Inquiry) stopped(err error) Answer {
	if q.Stop == nil {
		q.Stop = err
	}
	return Undecided
}

// reserve asks for room for a large array.
func (q *Inquiry) reserve(bytes int) error {
	if bytes < 1<<20 {
		return q.ctx.Err()
	}
	return limit.Reserve(q.ctx, uint64(bytes))
}

func allStates(n int) []int32 {
	all := make([]int32, n)
	for s := range all {
		all[s] = int32(s)
	}
	return all
}

// unranked is the rank or the depth of a node from which success cannot be forced.
const unranked = -1

// deepen grows a graph breadth-first from node 0, until the value of that node is certain.
// Solve gives the least number of steps to success within the expanded part, or unranked. That is exact once all nodes
// nearer than it are expanded. It is called when the graph has doubled, so it adds a constant factor.
func deepen(size func() int, expand func(node int32) error, solve func() (int32, error)) (int32, error) {
	expanded, solvedAt := 0, 0
	for depth := int32(1); ; depth++ {
		var stop error
		for end := size(); expanded < end && stop == nil; expanded++ {
			stop = expand(int32(expanded))
		}
		whole := stop == nil && expanded == size()
		if stop == nil && !whole && size() < 2*solvedAt {
			continue
		}
		solvedAt = size()
		switch value, err := solve(); {
		case err != nil:
			return unranked, err
		case whole, value != unranked && (value < depth || value == depth && stop == nil):
			return value, nil
		case stop != nil:
			return unranked, stop
		}
	}
}
