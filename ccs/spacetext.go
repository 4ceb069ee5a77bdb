package ccs

// The states and paths of a space, in the words of its model.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

// shortestRuns holds, for the states of a space, the way that the search came to each.
type shortestRuns struct {
	// parents has, for each state that the first rows lead to, the state that discovered it.
	parents []lts.State
	rows    lts.State
	terms   map[lts.State]term.Term
}

// parent gives the first state that has a transition to the given one.
func (r *shortestRuns) parent(l *lts.LTS, state lts.State) lts.State {
	const none = ^lts.State(0)
	for len(r.parents) < l.States() {
		r.parents = append(r.parents, none)
	}
	for ; r.parents[state] == none; r.rows++ {
		for _, e := range l.Out(r.rows) {
			r.parents[e.To] = min(r.parents[e.To], r.rows)
		}
	}
	return r.parents[state]
}

// Text gives a state of an LTS that s gave, as a process expression, in the words of a
// shortest run to it. It is empty once the space is closed.
func (s *Space) Text(state lts.State) string {
	if s.network == nil {
		return ""
	}
	v, t := s.firstReached(state)
	return v.state(t)
}

// firstReached gives a state as a shortest run reaches it.
func (s *Space) firstReached(state lts.State) (speaker, term.Term) {
	store := s.network.Store(limit.Unbounded())
	if s.reached.terms == nil {
		s.reached.terms = map[lts.State]term.Term{0: s.network.Start()}
	}
	var run []lts.State
	t, known := s.reached.terms[state]
	for !known {
		run = append(run, state)
		state = s.reached.parent(s.latest, state)
		t, known = s.reached.terms[state]
	}
	for _, state := range slices.Backward(run) {
		canonical := s.network.Term(s.keyOf(state))
		next, err := store.Follow(t, canonical)
		if err != nil {
			next = canonical
		}
		t, s.reached.terms[state] = next, next
	}
	return speaker{s.agent.voice, store}, store.Plain(t)
}

// Tell gives the story of a path from the initial state of an LTS that s gave. The space must be open.
// It works out only the steps after those that the path shares with the last one.
func (s *Space) Tell(ctx context.Context, path []lts.Edge) (*Story, error) {
	if s.network == nil {
		return nil, errClosed
	}
	store := s.network.Store(ctx)
	if s.teller == nil {
		s.teller = newNarrator(speaker{s.agent.voice, store}, s.network.Start(), positions{})
	}
	kept := 0
	for kept < min(len(path), len(s.told)) && path[kept] == s.told[kept] {
		kept++
	}
	s.teller.rewind(kept)
	s.told = s.told[:kept]
	for _, e := range path[kept:] {
		if err := s.teller.tell(s.network.Alphabet().Texts()[e.Label], s.network.Term(s.keyOf(e.To)), s.fits(store, e.Label)); err != nil {
			return nil, err
		}
		s.told = append(s.told, e)
	}
	story := *s.teller.end()
	story.Components, story.Steps = slices.Clone(story.Components), append([]Step(nil), story.Steps...)
	return &story, nil
}
