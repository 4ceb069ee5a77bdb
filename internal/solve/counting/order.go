package counting

// Putting counts in order: a depth-first search that takes only transitions with some count left.
// The counts that are left settle the state, so each is searched once. That can be exponential, and has a budget.

import (
	"context"
	"encoding/binary"
	"slices"

	"ccscheck/internal/base/limit"
)

// One search may look at so many transitions, and a run may have so many.
const orderBudget, longestRun = 1 << 25, 1 << 18

type orderer struct {
	*Constraints
	used []int
	// leaving lists the used transitions by the state that they leave.
	leaving [][]int
	left    []int64
	total   int64
	at      []int // by component
	failed  map[string]bool
	run     []Move

	budget int
	poll   *limit.Poller
	err    error
}

// order gives a run that takes each transition as often as it is counted, if it finds one.
func (c *Constraints) order(ctx context.Context, counts []int64) (run []Move, found bool, err error) {
	o := orderer{Constraints: c, left: counts, failed: map[string]bool{}, budget: orderBudget, poll: limit.NewPoller(ctx)}
	o.leaving = make([][]int, len(c.States))
	for t, count := range counts {
		if count > 0 {
			from := c.Transitions[t].From
			o.leaving[from] = append(o.leaving[from], t)
			o.used, o.total = append(o.used, t), o.total+min(count, longestRun+1)
		}
	}
	for _, k := range c.Components {
		o.at = append(o.at, k.Start)
	}
	found = o.total <= longestRun && o.extend()
	return o.run, found, o.err
}

func (o *orderer) isReady(t int) bool {
	from := o.Transitions[t].From
	return o.left[t] > 0 && o.at[o.States[from].Component] == from
}

// spend records that some transitions are looked at, and reports whether the search may go on.
func (o *orderer) spend(work int) bool {
	if o.budget -= work; o.err == nil {
		o.err = o.poll.Spend(work)
	}
	return o.budget >= 0 && o.err == nil
}

// candidates lists, in order, some used transitions that include all that are ready.
func (o *orderer) candidates() (list []int) {
	const fewerBy = 8
	if len(o.used) < fewerBy*len(o.at) {
		return o.used
	}
	for _, state := range o.at {
		list = append(list, o.leaving[state]...)
	}
	slices.Sort(list)
	return list
}

func (o *orderer) key() string {
	o.spend(len(o.used))
	var key []byte
	for _, t := range o.used {
		key = binary.AppendUvarint(key, uint64(o.left[t]))
	}
	return string(key)
}

func (o *orderer) extend() bool {
	if o.total == 0 {
		return true
	}
	candidates := o.candidates()
	if !o.spend(1+len(candidates)) || len(o.failed) > 0 && o.failed[o.key()] {
		return false
	}
	for _, i := range candidates {
		switch t := o.Transitions[i]; {
		case !o.isReady(i):
		case t.Channel == Alone && o.take(Move{i}):
			return true
		case t.Channel != Alone && t.Output:
			if slices.ContainsFunc(o.sides[t.Channel][0], func(in int) bool { return o.isReady(in) && o.Transitions[in].Part != t.Part && o.take(Move{i, in}) }) {
				return true
			}
		}
		if o.budget < 0 || o.err != nil {
			return false
		}
	}
	o.failed[o.key()] = true
	return false
}

// take makes a move, and keeps it if the run can be finished.
func (o *orderer) take(m Move) bool {
	shift := func(by int64, to func(Transition) int) {
		for _, i := range m {
			t := o.Transitions[i]
			o.left[i], o.total, o.at[o.States[t.From].Component] = o.left[i]+by, o.total+by, to(t)
		}
	}
	shift(-1, func(t Transition) int { return t.To })
	if o.run = append(o.run, m); o.extend() {
		return true
	}
	o.run = o.run[:len(o.run)-1]
	shift(+1, func(t Transition) int { return t.From })
	return false
}
