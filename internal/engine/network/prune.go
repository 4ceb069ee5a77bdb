package network

// Partial-order reduction. Before a round, a chooser picks the transitions that each of its states keeps, and a job then
// drops the other candidates. A step must not be put off for ever, so each cycle needs a state that keeps all. After the
// round its pruned states are taken in order, and one that would close a cycle of pruned states is expanded again, whole.
//
// A choice depends on the states before it, so it is stored for when the state is expanded again. Choosing is done on
// one goroutine. While it finds nothing, it is left out for ever longer stretches of states.

import (
	"context"
	"slices"

	"ccscheck/internal/engine/ample"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

type pruner struct {
	chooser *ample.Chooser
	pruned  map[explore.Key]*prunedState
	// choices has those of each batch of this round that has any, by state.
	choices    map[*explore.Batch][]*ample.Choice
	components []term.Term
	// vain counts the states in a row that had no choice, and rest those that will not be tried.
	vain, rest int
}

// A prunedState keeps only the transitions of its choice.
type prunedState struct {
	choice *ample.Choice
	// next holds their targets. A single one may be replaced by where a chain of single ones leads from it.
	next []explore.Key
}

// Prune has states keep only some of their transitions. No state may have been expanded.
func (n *Network) Prune(opts ample.Options) {
	n.pruner = &pruner{
		chooser: ample.NewChooser(n.store, opts),
		pruned:  map[explore.Key]*prunedState{}, choices: map[*explore.Batch][]*ample.Choice{},
	}
}

// prunes may be asked of a nil pruner.
func (p *pruner) prunes(b *explore.Batch) bool { return p != nil && p.choices[b] != nil }

func (n *Network) expandPruned(ctx context.Context, batches []*explore.Batch, workers int) error {
	n.hire(ctx, workers)
	p, before := n.pruner, n.pruner.chooser.Work()
	clear(p.choices)
	for _, b := range batches {
		if err := n.chooseFor(b); err != nil {
			return err
		}
	}
	const perUnit = 4 // of the network's work
	n.work += p.chooser.Work()/perUnit - before/perUnit
	if err := n.expand(ctx, batches, workers); err != nil {
		return err
	}
	var again []*explore.Batch
	for _, b := range batches {
		if b.Fresh && p.prunes(b) && !n.admitAll(b) {
			b.Reset(b.States)
			again = append(again, b)
		}
	}
	if again == nil {
		return nil
	}
	return n.expand(ctx, again, workers)
}

func (n *Network) chooseFor(b *explore.Batch) (err error) {
	p := n.pruner
	var key explore.Key
	for i := range b.States.Len() {
		b.States.Load(i, &key)
		var choice *ample.Choice
		if b.Fresh {
			if choice, err = n.choose(&key); err != nil {
				return err
			}
		} else if known := p.pruned[key]; known != nil {
			choice = known.choice
		}
		if choice != nil {
			if p.choices[b] == nil {
				p.choices[b] = make([]*ample.Choice, b.States.Len())
			}
			p.choices[b][i] = choice
		}
	}
	return nil
}

// choose gives nil for a state that keeps all its transitions.
func (n *Network) choose(key *explore.Key) (*ample.Choice, error) {
	const patience, longestRest = 1024, 1 << 12
	p, w := n.pruner, n.workers[0]
	if p.rest > 0 {
		p.rest--
		return nil, nil
	}
	if isWhole(key) {
		return nil, nil
	}
	w.makeRoom()
	f := w.unpack(key)
	p.components = p.components[:0]
	for i := range f.slots {
		p.components = append(p.components, f.slots[i].terms[w.locals[1+i]])
	}
	choice, err := p.chooser.Choose(f.outline, p.components)
	if choice != nil {
		p.vain = 0
	} else if p.vain++; p.vain > patience {
		p.rest = min((p.vain-patience)/8, longestRest)
	}
	return choice, err
}

// prune drops the candidates of a job that its choices do not keep. A choice that keeps them all is dropped itself.
func (w *worker) prune(j *job) {
	c, choices := &w.cache, w.pruner.choices[j.Batch]
	loses := make([]bool, len(choices))
	w.candidates = slices.DeleteFunc(w.candidates, func(chosen candidate) bool {
		if choices[chosen.state] == nil {
			return false
		}
		from := c.origins[chosen.rule]
		l := &c.lessons[from.lesson]
		kept := choices[chosen.state].Keeps(l.slot.index, l.offers.List[from.offer].Action, int(c.rules[chosen.rule].partner)-1)
		loses[chosen.state] = loses[chosen.state] || !kept
		return !kept
	})
	for state := range choices {
		if !loses[state] {
			choices[state] = nil
		}
	}
}

// admitAll stores the choices of an expanded batch. It gives false if it had to drop one, since that would close a cycle.
func (n *Network) admitAll(b *explore.Batch) bool {
	const admissionWork = 4
	p, all, start := n.pruner, true, 0
	choices := p.choices[b]
	for row, end := range b.Ends {
		first := start
		if start = int(end); choices[row] == nil {
			continue
		}
		key, state := b.States.At(row), &prunedState{choice: choices[row]}
		for at := first; at < start; at++ {
			if label := int(b.Labels[at]); label == 0 || label > n.Probes() {
				state.next = append(state.next, b.Targets.At(at))
			}
		}
		if n.work += admissionWork; p.mayReach(state.next, key) {
			choices[row], all = nil, false
		} else {
			p.pruned[key] = state
		}
	}
	return all
}

// mayReach reports whether a path of pruned states leads from one of some states to a goal, which is not pruned yet.
// It says so too if finding out takes long.
func (p *pruner) mayReach(from []explore.Key, goal explore.Key) bool {
	const mostForks = 32
	var forks []*prunedState
	for stack := slices.Clone(from); len(stack) > 0; {
		key, state := p.endOfChain(stack[len(stack)-1])
		if stack = stack[:len(stack)-1]; key == goal || len(forks) == mostForks {
			return true
		}
		if state != nil && !slices.Contains(forks, state) {
			forks, stack = append(forks, state), append(stack, state.next...)
		}
	}
	return false
}

// endOfChain follows pruned states for as long as they have one transition, and shortens that way for the next time.
func (p *pruner) endOfChain(key explore.Key) (explore.Key, *prunedState) {
	first := p.pruned[key]
	last := first
	for last != nil && len(last.next) == 1 {
		key = last.next[0]
		last = p.pruned[key]
	}
	for first != last {
		next := p.pruned[first.next[0]]
		first.next[0], first = key, next
	}
	return key, last
}
