// Package follow decides whether events, which come one by one, are a weak trace of a system.
//
// Take P = a.(tau.b.0 + tau.c.0), and the events a and c. A level is the set of states that some events allow. Level 0 is {P}.
// Expanding a state adds the targets of its silent steps to its own level, and those of the next event to the next level.
// So level 1 starts as {tau.b.0 + tau.c.0}, and expanding gives it b.0 and c.0. Then level 2 is {0}. A level is finished when
// all its states are expanded and those before it are finished, and it is then forgotten. An event departs if the level
// before it is finished, and its own is empty. This is the subset construction (Rabin and Scott, 1959), along one word.
//
// An event costs the transitions of its level. But silent steps may reach states without end. So a level that outlasts some
// patience is left open, as long as the next one has a state. Later levels are then expanded only as far as their events need,
// and when one stays empty, the search goes back over the open levels in ever larger rounds. That is breadth-first, which misses
// nothing, with a smaller share for a depth-first dive, which gets through many silent steps that may come in any order.
// A level that passes a bound is abandoned. Each state that is found is still a true one, but an empty level then proves nothing.
package follow

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
)

// A System is what events are followed in: see [Agent] and [Stored].
type System interface {
	within(context.Context)
	initial() state
	// await sets the event of the expansions to come.
	await(Event) error
	expand(s state, silent, after *set) error
	// effort counts all the work so far, and the memory that it took, in the units of a [limit.Stride].
	effort() int
	// refusal explains why none of some states takes the awaited event.
	refusal(*set) (*Refusal, error)
	// tidy may forget all but the states of some sets, and then gives those new rows.
	tidy([]*level) error
}

// A Refusal is an event that no state could take.
type Refusal struct {
	// Offered holds the visible labels of those states, sorted. Note, if not empty, says more.
	Offered []string
	Note    string
}

type level struct {
	set
	// The states before the place expanded are so. Dive is a stack of later places, which may be expanded twice.
	expanded int
	dive     []int
	next     Event
}

func (l *level) isExpanded() bool { return l.expanded == l.size() }

// Budgets bounds a follower. Efforts are those of one event.
type Budgets struct {
	// States bounds those of all the open levels together, and Levels bounds those levels.
	States, Levels int
	// Patience is the effort after which a level is left open. Effort bounds the search for a run, and the closing of each level.
	Patience, Effort int
}

// DefaultBudgets gives those for a bound on states. If that is 0, an event may take some seconds.
func DefaultBudgets(maxStates int) Budgets {
	b := Budgets{States: min(maxStates, 1<<30), Levels: 256, Patience: 1 << 22, Effort: math.MaxInt}
	if maxStates == 0 {
		b.States, b.Effort = 1<<21, 1<<25
	}
	return b
}

// ErrOpen means that no run was found for an event, among more states than the budgets allow.
var ErrOpen = fmt.Errorf("silent steps reach more states than were followed: %w", limit.ErrStates)

// A Follower holds the states that some events allow. It belongs to one goroutine at a time.
type Follower struct {
	system  System
	budgets Budgets
	// levels holds the open ones, and then that of the last event.
	levels    []*level
	held      int // the states of the open levels
	abandoned bool
	spare     set // the last that was forgotten
}

// New gives a follower that has had no event.
func New(system System, budgets Budgets) *Follower {
	first := new(level)
	first.add(system.initial())
	return &Follower{system: system, budgets: budgets, levels: []*level{first}}
}

// Follow takes one more event, and gives nil if a run has all of them. After a refusal or an error, f is of no more use.
func (f *Follower) Follow(ctx context.Context, e Event) (*Refusal, error) {
	f.system.within(ctx)
	if err := cmp.Or(ctx.Err(), f.system.tidy(f.levels)); err != nil {
		return nil, err
	}
	before, after := f.levels[len(f.levels)-1], &level{set: f.spare.emptied()}
	f.spare = set{}
	before.next = e
	f.held = 0
	for _, l := range f.levels {
		f.held += l.size()
	}
	f.levels = append(f.levels, after)
	start := f.system.effort()
	if len(f.levels) == 2 && !f.abandoned {
		if err := f.expand(0, math.MaxInt, allowance{f.budgets.States, start, f.budgets.Patience}); err != nil {
			return nil, err
		}
	}
	if err := f.search(start); err != nil {
		return nil, err
	}
	if after.size() > 0 {
		return nil, f.shorten()
	}
	if f.abandoned {
		return nil, ErrOpen
	}
	if err := f.system.await(e); err != nil {
		return nil, err
	}
	return f.system.refusal(&before.set)
}

// An allowance bounds the states that are held, and the effort since a start.
type allowance struct{ states, start, effort int }

func (f *Follower) isWithin(a allowance) bool {
	return f.held <= a.states && f.system.effort()-a.start <= a.effort
}

// expand does so for at most some states of a level, in their order.
func (f *Follower) expand(at, quota int, a allowance) error {
	l := f.levels[at]
	if l.isExpanded() {
		return nil
	}
	err := f.system.await(l.next)
	for ; err == nil && quota > 0 && !l.isExpanded() && f.isWithin(a); quota-- {
		err = f.expandState(at, l.expanded)
		l.expanded++
	}
	return err
}

// dive expands at most some states of a level, the latest first. Its event must be the awaited one.
func (f *Follower) dive(at, quota int, a allowance) error {
	l := f.levels[at]
	if len(l.dive) == 0 {
		l.dive = append(l.dive, l.size()-1)
	}
	for ; quota > 0 && len(l.dive) > 0 && f.isWithin(a); quota-- {
		place, old := l.dive[len(l.dive)-1], l.size()
		l.dive = l.dive[:len(l.dive)-1]
		if err := f.expandState(at, place); err != nil {
			return err
		}
		for added := old; added < l.size(); added++ {
			l.dive = append(l.dive, added)
		}
	}
	return nil
}

func (f *Follower) expandState(at, place int) error {
	l, after := f.levels[at], f.levels[at+1]
	own, later := l.size(), after.size()
	err := f.system.expand(l.at(place), &l.set, &after.set)
	f.held += l.size() - own
	if at+2 < len(f.levels) {
		f.held += after.size() - later
	}
	return err
}

// search goes on until the last level has a state, or no other is left. While a departure could still be proved,
// the rounds have half the states. When they have used their allowance, the levels are closed in order.
func (f *Follower) search(start int) error {
	last, shed := f.levels[len(f.levels)-1], 0
	for quota := 1; ; {
		f.forgetFinished()
		a := allowance{f.budgets.States, start, f.budgets.Effort}
		if !f.abandoned {
			a.states /= 2
		}
		var err error
		switch before := f.system.effort(); {
		case last.size() > 0 || len(f.levels) == 1:
			return nil
		case f.isWithin(a):
			err = f.round(quota, a)
			quota = min(2*quota, 1<<20)
		case !f.abandoned:
			err = f.closeFirst()
			start += f.system.effort() - before
		case f.held > a.states && shed <= 2*a.states:
			shed += f.forgetFirst()
		default:
			return ErrOpen
		}
		if err != nil {
			return err
		}
	}
}

// round expands at most some states of as many of the latest levels. The first level gets as much as all the others.
func (f *Follower) round(quota int, a allowance) (err error) {
	open := len(f.levels) - 1
	for at := max(0, open-quota); at < open && err == nil && f.levels[open].size() == 0; at++ {
		share := quota
		if at == 0 {
			share *= open
		}
		if err = f.expand(at, share, a); err == nil && !f.levels[at].isExpanded() {
			err = f.dive(at, quota/4, a)
		}
	}
	return err
}

// shorten keeps the open levels few, so that memory does not grow with the events.
func (f *Follower) shorten() (err error) {
	for err == nil && len(f.levels)-1 > f.budgets.Levels {
		err = f.closeFirst()
	}
	return err
}

// closeFirst finishes the first level, or abandons it.
func (f *Follower) closeFirst() error {
	quota := math.MaxInt
	if f.abandoned { // nothing can be proved any more, but a small level is still worth keeping whole
		quota = 16
	}
	err := f.expand(0, quota, allowance{f.budgets.States, f.system.effort(), f.budgets.Effort})
	f.forgetFirst()
	return err
}

func (f *Follower) forgetFinished() {
	for len(f.levels) > 1 && f.levels[0].isExpanded() {
		f.forgetFirst()
	}
}

// forgetFirst drops the first open level, and gives its size.
func (f *Follower) forgetFirst() int {
	first := f.levels[0]
	f.abandoned = f.abandoned || !first.isExpanded()
	f.held -= first.size()
	f.levels, f.spare = slices.Delete(f.levels, 0, 1), first.set
	return first.size()
}
