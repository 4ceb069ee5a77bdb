package workbench

// The graph of an agent's classes. Each is shown by its first state, as a shortest run reaches it.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	digraph "ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/draw/scene"
	"ccscheck/lts"
)

type quotient struct {
	agent          *ccs.Agent
	space          *ccs.Space
	whole, reduced *lts.LTS
	classes        []class
	// parents has, for each state, the first with a step to it.
	parents []lts.State
}

// A class has these states, each of which is noState if it has none such.
type class struct {
	first, diverging lts.State
	// stuck holds the first two without a move. Only one state can have ended, so if there is another deadlock, it is here.
	stuck [2]lts.State
	size  uint32
}

const noState = ^lts.State(0)

// A fate is a way in which a state of a class goes on, with that state's text.
type fate struct {
	Kind fateKind `json:"kind"`
	Text string   `json:"text"`

	story *ccs.Story
}

type fateKind string

const (
	// diverges is for a state that can take silent steps for ever, without leaving its class.
	diverges fateKind = "diverges"
	// deadlocks and ends are for a state without moves, which has or has not a component left. rests is for one of threads.
	deadlocks fateKind = "deadlocks"
	ends      fateKind = "ends"
	rests     fateKind = "rests"
)

func newQuotient(ctx context.Context, agent *ccs.Agent, by bisim.Relation, opts ccs.ExploreOptions) (*quotient, error) {
	q := &quotient{agent: agent, space: agent.Space(opts)}
	if err := q.reduce(ctx, by); err != nil {
		q.close()
		return nil, err
	}
	return q, nil
}

func (q *quotient) close()    { q.space.Close() }
func (q *quotient) size() int { return len(q.classes) }

func (q *quotient) reduce(ctx context.Context, by bisim.Relation) (err error) {
	if q.whole, err = q.space.Explore(ctx, math.MaxInt); err != nil {
		return err
	}
	var classOf []lts.State
	if q.reduced, classOf, err = bisim.Classes(ctx, q.whole, bisim.Options{By: by}); err != nil {
		return err
	}
	// The other quotients keep a loop for silent steps that never end.
	endless := func(lts.State) bool { return false }
	if by == bisim.Weak || by == bisim.Branching {
		if endless, err = silentCycles(ctx, q.whole); err != nil {
			return err
		}
	}
	arena := limit.NewArena(ctx)
	q.classes, q.parents = limit.Array[class](arena, q.reduced.States()), limit.Array[lts.State](arena, q.whole.States())
	if arena.Err() != nil {
		return arena.Err()
	}
	for i := range q.classes {
		q.classes[i] = class{diverging: noState, stuck: [2]lts.State{noState, noState}}
	}
	for i, number := range slices.Backward(classOf) {
		s, c := lts.State(i), &q.classes[number]
		c.first, c.size = s, c.size+1
		if endless(s) {
			c.diverging = s
		}
		if len(q.whole.Out(s)) == 0 {
			c.stuck = [2]lts.State{s, c.stuck[0]}
		}
		for _, e := range q.whole.Out(s) {
			q.parents[e.To] = s
		}
	}
	return nil
}

// silentCycles gives a test of whether a state lies on a cycle of silent steps. All states of such a cycle are in one class.
func silentCycles(ctx context.Context, l *lts.LTS) (func(lts.State) bool, error) {
	arena := limit.NewArena(ctx)
	silent := digraph.Graph{First: limit.Array[uint32](arena, l.States()+1), Targets: limit.Array[uint32](arena, l.Transitions())[:0]}
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	for s := range lts.State(l.States()) {
		for _, e := range l.Out(s) {
			if e.Label == lts.Tau {
				silent.Targets = append(silent.Targets, uint32(e.To))
			}
		}
		silent.First[s+1] = uint32(len(silent.Targets))
	}
	component, _, err := silent.Components(ctx)
	return func(s lts.State) bool {
		return slices.ContainsFunc(silent.Out(uint32(s)), func(to uint32) bool { return component[to] == component[s] })
	}, err
}

// tell gives the story of a shortest run to a state. The search numbered each state after its parent.
func (q *quotient) tell(ctx context.Context, s lts.State) (*ccs.Story, error) {
	var path []lts.Edge
	for ; s != q.whole.Initial(); s = q.parents[s] {
		edges := q.whole.Out(q.parents[s])
		path = append(path, edges[slices.IndexFunc(edges, func(e lts.Edge) bool { return e.To == s })])
	}
	slices.Reverse(path)
	return q.space.Tell(ctx, path)
}

func (q *quotient) state(ctx context.Context, number lts.State) (state, error) {
	c := q.classes[number]
	story, err := q.tell(ctx, c.first)
	if err != nil {
		return state{}, err
	}
	s := state{Number: number, Text: diag.Shorten(story.End, longestText), Members: int(c.size), Moves: q.movesOf(number, 0)}
	s.More = len(q.reduced.Out(number)) - len(s.Moves)
	s.Rows = scene.Summary(story.Scene)
	if number == q.reduced.Initial() {
		s.Agent = diag.Shorten(q.agent.String(), longestText)
	}
	s.Fates, err = q.fates(ctx, c)
	for _, f := range s.Fates {
		s.Deadlock, s.Ended = s.Deadlock || f.Kind == deadlocks || f.Kind == ends, s.Ended || f.Kind == ends
	}
	return s, err
}

func (q *quotient) fates(ctx context.Context, c class) (fates []fate, err error) {
	for _, s := range []lts.State{c.stuck[0], c.stuck[1], c.diverging} {
		if s == noState {
			continue
		}
		story, err := q.tell(ctx, s)
		if err != nil {
			return nil, err
		}
		f := fate{deadlocks, diag.Shorten(story.End, longestText), story}
		switch {
		case s == c.diverging:
			f.Kind = diverges
		case !q.agent.CanDeadlock():
			f.Kind = rests
		case hasEnded(story.Scene):
			f.Kind = ends
		}
		if len(fates) == 0 || fates[0].Kind != f.Kind {
			fates = append(fates, f)
		}
	}
	return fates, nil
}

func (q *quotient) moves(_ context.Context, number lts.State, first int) ([]move, error) {
	return q.movesOf(number, first), nil
}

func (q *quotient) movesOf(number lts.State, first int) []move {
	moves := []move{}
	for _, e := range listed(q.reduced.Out(number), first) {
		label := q.reduced.Labels()[e.Label]
		text := label
		if e.Label != lts.Tau {
			text = cmp.Or(q.agent.PhraseOf(q.reduced.Action(e.Label)), label)
		}
		moves = append(moves, move{step: step{Label: label, Text: text}, To: e.To})
	}
	return moves
}

func (q *quotient) scene(ctx context.Context, number lts.State, kind fateKind) (*ccs.Scene, error) {
	c := q.classes[number]
	if kind != "" {
		fates, err := q.fates(ctx, c)
		if at := slices.IndexFunc(fates, func(f fate) bool { return f.Kind == kind }); at >= 0 {
			return fates[at].story.Scene, nil
		}
		return nil, cmp.Or(err, fmt.Errorf("no state of class %d %s", number, kind))
	}
	story, err := q.tell(ctx, c.first)
	if err != nil {
		return nil, err
	}
	return story.Scene, nil
}

func (q *quotient) scenes(ctx context.Context, from, to lts.State) (before, after *ccs.Scene, err error) {
	if before, err = q.scene(ctx, from, ""); err != nil {
		return nil, nil, err
	}
	after, err = q.scene(ctx, to, "")
	return before, after, err
}
