package ccs

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

// A Walker visits an agent's states one at a time, so it works however many there are.
// It numbers them as it meets them, and the initial state is 0. It belongs to one goroutine at a time.
type Walker struct {
	speaker
	states    []term.Term             // as each was first reached
	numbers   map[term.Term]lts.State // by canonical term
	positions positions

	teller *narrator // of the last path that was retold
}

// A Move is a step that a state can take. In its parties, Component indexes [Walker.Components].
type Move struct {
	Step
	To lts.State
	// Fault, if not nil, is the error in the model that the step runs into. Only Label is set beside it.
	Fault error

	walker *Walker
	from   term.Term
	taking term.Taking
}

// Walker gives a walker that has met only the initial state.
func (a *Agent) Walker(ctx context.Context) (*Walker, error) {
	store, initial, err := a.unfold(ctx)
	if err != nil {
		return nil, err
	}
	w := &Walker{speaker: speaker{a.voice, store}, numbers: map[term.Term]lts.State{}, positions: positions{}}
	w.number(initial)
	return w, nil
}

func (w *Walker) number(t term.Term) lts.State {
	s, met := w.numbers[w.store.Canonical(t)]
	if !met {
		s = lts.State(len(w.states))
		w.states = append(w.states, t)
		w.numbers[w.store.Canonical(t)] = s
	}
	return s
}

// States counts the states that have been met. The other methods take only those.
func (w *Walker) States() int { return len(w.states) }

// Text gives a state as a process expression, in the words of the move that first reached it.
// The story of a path has its own words for the state where it ends.
func (w *Walker) Text(s lts.State) string { return w.state(w.states[s]) }

// Components gives the sequential processes of a state, from left to right.
func (w *Walker) Components(s lts.State) (texts []string) {
	for _, component := range w.store.Components(w.states[s]) {
		texts = append(texts, w.component(component).Name)
	}
	return texts
}

// Moves gives all that a state can do, always in the same order. Two moves with the same
// label and target are one transition, taken by different parties.
func (w *Walker) Moves(ctx context.Context, s lts.State) ([]Move, error) {
	w.store.Within(ctx)
	takings, err := w.store.Takings(w.states[s])
	if err != nil {
		return nil, err
	}
	var moves []Move
	choices := choices{}
	for _, taking := range takings {
		m := Move{Step: Step{Label: w.store.Label(taking.Action())}, walker: w, from: w.states[s], taking: taking}
		m.Fault = w.complete(&m, choices)
		if limit.Reached(m.Fault) {
			return nil, m.Fault
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// complete finds where a move leads, and who takes it.
func (w *Walker) complete(m *Move, choices choices) error {
	target, err := w.store.Target(m.taking.Move, m.taking.Message)
	if err != nil {
		return err
	}
	if _, err := w.fill(&m.Step, m.from, m.taking, func(process int) int { return process }, w.positions); err != nil {
		return err
	}
	m.To = w.number(target)
	m.Choice, m.Way = choices.of(m.Label, w.store.Canonical(target))
	return w.store.Spend(1)
}

// Follow takes steps from the initial state, by their labels and their deeds or choices. If one cannot be taken, it
// gives the moves before it, and an error.
func (w *Walker) Follow(ctx context.Context, steps []Step) (path []Move, err error) {
	var at lts.State
	teller := newNarrator(w.speaker, w.states[0], w.positions)
	for i, step := range steps {
		moves, err := w.Moves(ctx, at)
		if err != nil {
			return path, err
		}
		moves = slices.DeleteFunc(moves, func(m Move) bool { return m.Fault != nil || !isSame(m.Step, step) })
		// The teller knows the names of the components. It catches up only when there is a choice.
		for len(moves) > 1 && len(teller.Steps) < len(path) {
			if err := w.repeat(teller, path[len(teller.Steps)]); err != nil {
				return path, err
			}
		}
		var best *Move
		for j, m := range moves {
			if best == nil || teller.likeness(m.Step, step) > teller.likeness(best.Step, step) {
				best = &moves[j]
			}
		}
		if best == nil || step.Hidden != "" && best.Hidden != step.Hidden && !mayBeRelabelled(best.Step, step) {
			story, err := w.Tell(ctx, path)
			if err != nil {
				return path, err
			}
			return path, fmt.Errorf("step %d, %s, is not a move of %s", i+1, step.text(), diag.Shorten(story.End, 200))
		}
		path, at = append(path, *best), best.To
	}
	return path, nil
}

// isSame reports whether two steps from one state may be the same. A deed says so better than
// a choice, which depends on how a file was translated when the step was recorded.
func isSame(a, b Step) bool {
	if a.Deed != nil && b.Deed != nil {
		return a.Label == b.Label && a.Deed.Thread == b.Deed.Thread && a.Deed.Text == b.Deed.Text
	}
	return a.Label == b.Label && a.Choice == b.Choice
}

// mayBeRelabelled reports whether two taus hide one action of one party. Only a claim about runs
// knows the name that it had when it was hidden, if a relabelling came first.
func mayBeRelabelled(a, b Step) bool {
	isSame := func(p, q *Party) bool { return p == nil && q == nil || p != nil && q != nil && p.Action == q.Action }
	return a.Hidden != "" && (a.Sender == nil) != (a.Receiver == nil) && isSame(a.Sender, b.Sender) && isSame(a.Receiver, b.Receiver)
}

// likeness ranks a move of the present state as a way to take a step: by the choice, the hidden action, the components, the prefixes, and then the way.
func (n *narrator) likeness(a, b Step) (rank int) {
	if a.Choice == b.Choice {
		rank += 36
	}
	if a.Hidden == b.Hidden {
		rank += 18
	}
	if a.Way == b.Way {
		rank++
	}
	for _, pair := range [][2]*Party{{a.Sender, b.Sender}, {a.Receiver, b.Receiver}} {
		if pair[0] == nil || pair[1] == nil {
			continue
		}
		if n.Components[n.lanes[pair[0].Component]] == pair[1].Name {
			rank += 6
		}
		if pair[0].Position == pair[1].Position {
			rank += 2
		}
	}
	return rank
}
