package bisim

// A large system is often checked against the traces of a small specification. Reducing it first
// then costs more than the search that it is meant to shorten. So its transitions are first
// followed as they are, beside the subset construction of the specification, in flat arrays and
// with the antichain of traces.go. This takes linear time, since it gives up when a state has
// met more than a few sets on average. It also leaves a difference to the full comparison,
// which finds the shortest.

import (
	"context"
	"errors"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

const (
	// smallShare says that a specification has at most one transition for this many of the system's.
	smallShare = 8
	// setsPerState bounds the visits, and workPerStep the work on the specification's sets.
	setsPerState, workPerStep = 4, 2
)

// A visit is a state of the left side with a set of the right. Those of one state form a list.
type visit struct {
	state       lts.State
	set, before uint32
}

// A subset is a set of the right side, with its successors by the left side's labels.
type subset struct {
	*stateSet
	after []uint32 // the number of a set, or 0 if it is not yet known
}

type product struct {
	right  *traceSearch
	left   *lts.LTS
	labels []lts.Label // the right side's, by the left's; unknown if it has none

	// Visits and sets are numbered from 1.
	visits  []visit
	latest  []uint32 // visit, by state
	sets    []subset
	numbers map[*stateSet]uint32
	// inclusions remembers some answers of within, by a hash of the two sets.
	inclusions [1 << 12]struct {
		small, large uint32
		holds        bool
	}
}

// suitsProduct reports whether [followsTraces] should be tried.
func suitsProduct(left, right *lts.LTS, opts Options) bool {
	byTraces := opts.By == Trace || opts.By == WeakTrace
	small := right.Complete() && right.Transitions() <= left.Transitions()/smallShare
	return byTraces && opts.Refines && !opts.Certify && small && left.States() < math.MaxInt32/setsPerState
}

// followsTraces reports that the right side has every trace of the explored part of the left. False means nothing.
func followsTraces(ctx context.Context, left, right *lts.LTS, by Relation) (bool, error) {
	p, start, err := newProduct(ctx, left, right, by)
	if err != nil {
		return false, err
	}
	defer func() {
		limit.Free(p.latest)
		limit.Free(p.visits)
	}()
	follows, err := p.search(ctx, start)
	if errors.Is(err, errEffort) {
		return false, nil
	}
	return follows, err
}

func newProduct(ctx context.Context, left, right *lts.LTS, by Relation) (p *product, start uint32, err error) {
	// A union gives the labels the numbers that a system expects. Its second half merges with the first.
	twice, err := union(ctx, right, right)
	if err != nil {
		return nil, 0, err
	}
	classes, err := partition(ctx, twice, by.base())
	if err != nil {
		return nil, 0, err
	}
	rows, err := classes.Quotient(ctx)
	if err != nil {
		return nil, 0, err
	}
	y := newSystem(rows, by, limit.NewPoller(ctx))
	y.effort = 1 + workPerStep*left.Transitions()
	p = &product{right: newTraceSearch(y, false), left: left, sets: []subset{{}}, numbers: map[*stateSet]uint32{}}
	numbers := map[string]lts.Label{"tau": lts.Tau}
	for label := firstAction; int(label) < len(rows.Labels); label++ {
		numbers[rows.Labels[label]] = label
	}
	for _, text := range left.Labels() {
		label, shared := numbers[text]
		if !shared {
			label = unknown
		}
		p.labels = append(p.labels, label)
	}
	p.latest, err = limit.Make[uint32](ctx, left.States())
	return p, p.number(p.right.set([]lts.State{rows.Initial})), err
}

func (p *product) number(set *stateSet) uint32 {
	number := p.numbers[set]
	if number == 0 {
		number = uint32(len(p.sets))
		p.numbers[set] = number
		p.sets = append(p.sets, subset{set, make([]uint32, len(p.labels))})
		p.right.work += len(p.labels)
		if !p.right.strong() {
			p.sets[number].after[lts.Tau] = number
		}
	}
	return number
}

func (p *product) search(ctx context.Context, start uint32) (follows bool, err error) {
	poll := limit.NewPoller(ctx)
	p.visits, err = limit.Grow(ctx, p.visits, 2+p.left.States())
	if err != nil {
		return false, err
	}
	p.visits = append(p.visits, visit{})
	p.add(p.left.Initial(), start)
	for i := 1; i < len(p.visits); i++ {
		v := p.visits[i]
		out := p.left.Out(v.state)
		if len(p.visits) > setsPerState*p.left.States() {
			return false, nil
		}
		if len(p.visits)+len(out) > cap(p.visits) {
			p.visits, err = limit.Grow(ctx, p.visits, len(out))
			if err != nil {
				return false, err
			}
		}
		after := p.sets[v.set].after
		for _, e := range out {
			if after[e.Label] == 0 {
				next := p.right.after(p.sets[v.set].stateSet, p.labels[e.Label])
				if next == nil {
					return false, nil
				}
				after[e.Label] = p.number(next)
			}
			p.add(e.To, after[e.Label])
			if p.right.work > 0 {
				if err := p.right.spend(0); err != nil {
					return false, err
				}
			}
		}
		if err := poll.Spend(1 + len(out)); err != nil {
			return false, err
		}
	}
	return true, nil
}

// add makes a visit, unless the state has lately had one with a subset.
func (p *product) add(state lts.State, set uint32) {
	at := p.latest[state]
	for tried := 0; at != 0 && tried < comparedSets; tried++ {
		v := p.visits[at]
		if v.set == set || p.within(v.set, set) {
			return
		}
		at = v.before
	}
	p.visits = append(p.visits, visit{state, set, p.latest[state]})
	p.latest[state] = uint32(len(p.visits) - 1)
}

func (p *product) within(small, large uint32) bool {
	known := &p.inclusions[(small*0x9e3779b1+large)%uint32(len(p.inclusions))]
	if known.small != small || known.large != large {
		known.small, known.large = small, large
		known.holds = isSubset(p.sets[small].states, p.sets[large].states)
		p.right.work += len(p.sets[small].states)
	}
	return known.holds
}
