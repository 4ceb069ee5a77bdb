// Package sim lets a user step through an agent, or through the run of some evidence.
//
// A [Run] keeps the user's place on a path. A [Session] reads commands, and shows where they lead.
package sim

import (
	"context"
	"fmt"
	"math/rand/v2"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

// A Run is a path and a place on it. No step takes longer because of those before it.
type Run struct {
	walker   *ccs.Walker
	path     evidence.Path
	loopFrom int // the steps before the loop's first round
	at       int
	lengths  []int // the length of the path before each of its first moves, as far as that has been asked for
	told     int   // the moves that the walker need not tell again

	known     map[lts.State][]ccs.Move
	knownSize int
}

// New gives a run that is at the initial state.
func New(w *ccs.Walker) *Run { return &Run{walker: w, known: map[lts.State][]ccs.Move{}} }

// At counts the moves that have been taken.
func (r *Run) At() int { return r.at }

// Length counts the steps among so many first moves of the path, which goes round its loop as often as it must.
func (r *Run) Length(moves int) int {
	if r.lengths == nil {
		r.lengths = []int{0}
	}
	for len(r.lengths) <= moves {
		i := len(r.lengths) - 1
		length := r.lengths[i]
		for i >= len(r.path.Moves) {
			i -= r.path.Loop
		}
		if evidence.Counts(r.path.Moves[i].Step) {
			length++
		}
		r.lengths = append(r.lengths, length)
	}
	return r.lengths[moves]
}

// Ahead counts the moves that are left of a loaded or undone trace, or of this round of its loop.
func (r *Run) Ahead() int {
	if end := r.loopFrom + r.path.Loop; r.path.Loop > 0 && r.at <= end {
		return end - r.at
	} else if r.path.Loop > 0 {
		return r.path.Loop - 1 - (r.at-end-1)%r.path.Loop
	}
	return len(r.path.Moves) - r.at
}

// Loop gives the number of steps before the loop, and in it. Without a loop both are 0.
func (r *Run) Loop() (before, length int) { return r.loopFrom, r.path.Loop }

// Load replaces the path, and goes to its start.
func (r *Run) Load(p evidence.Path) {
	r.path, r.loopFrom, r.at, r.told, r.lengths = p, 0, 0, 0, nil
	if p.Loop > 0 {
		r.loopFrom = len(p.Moves) - p.Loop
	}
}

// Taken gives the path up to here. It has a loop if it ends with a whole round of one.
func (r *Run) Taken() evidence.Path {
	taken := evidence.Path{Moves: r.path.Moves[:r.at]}
	if r.Ahead() == 0 {
		taken.Loop = r.path.Loop
	}
	return taken
}

// Story tells the steps up to here. It is valid until the next is asked for.
func (r *Run) Story(ctx context.Context) (*ccs.Story, error) {
	story, err := r.walker.Retell(ctx, r.path.Moves[:r.at], r.told)
	r.told = r.at // the walker knows where it stopped, if it did
	return story, err
}

// SceneBefore gives the state before the last move, or nil at the start.
func (r *Run) SceneBefore(ctx context.Context) (*ccs.Scene, error) {
	if r.at == 0 {
		return nil, nil
	}
	story, err := r.walker.Retell(ctx, r.path.Moves[:r.at-1], r.told)
	r.told = r.at - 1
	if err != nil {
		return nil, err
	}
	return story.Scene, nil
}

// Moves gives what can be done here.
func (r *Run) Moves(ctx context.Context) ([]ccs.Move, error) {
	return r.movesOf(ctx, end(r.path.Moves[:r.at]))
}

func end(moves []ccs.Move) lts.State {
	if len(moves) == 0 {
		return 0
	}
	return moves[len(moves)-1].To
}

func (r *Run) movesOf(ctx context.Context, s lts.State) ([]ccs.Move, error) {
	const maxKnown = 1 << 16
	if moves, ok := r.known[s]; ok {
		return moves, nil
	}
	moves, err := r.walker.Moves(ctx, s)
	if err != nil {
		return nil, err
	}
	if r.knownSize += len(moves); r.knownSize > maxKnown {
		r.known, r.knownSize = map[lts.State][]ccs.Move{}, len(moves)
	}
	r.known[s] = moves
	return moves, nil
}

// Next gives the move that the trace takes from here, if it goes on.
func (r *Run) Next() (m ccs.Move, ok bool) {
	switch {
	case r.at < len(r.path.Moves):
		return r.path.Moves[r.at], true
	case r.path.Loop > 0:
		return r.path.Moves[r.at-r.path.Loop], true
	}
	return m, false
}

// IsNext reports whether m is the move that the trace takes from here.
func (r *Run) IsNext(m ccs.Move) bool {
	same := func(a, b *ccs.Party) bool { return a == b || a != nil && b != nil && *a == *b }
	next, ok := r.Next()
	return ok && m.Fault == nil && m.To == next.To && m.Label == next.Label && same(m.Sender, next.Sender) && same(m.Receiver, next.Receiver)
}

// Take takes one of the moves here, or gives the fault that it runs into. To leave the trace forgets what lay ahead.
func (r *Run) Take(m ccs.Move) error {
	if m.Fault != nil {
		return m.Fault
	}
	if !r.IsNext(m) {
		r.path, r.loopFrom, r.told = evidence.Path{Moves: r.path.Moves[:r.at]}, 0, min(r.told, r.at)
		r.lengths = r.lengths[:min(len(r.lengths), r.at+1)]
	}
	if r.at == len(r.path.Moves) {
		r.path.Moves = append(r.path.Moves, m)
	}
	r.at++
	return nil
}

// Back undoes at most n steps.
func (r *Run) Back(n int) { r.at -= min(n, r.at) }

// Forward takes at most n steps along the trace.
func (r *Run) Forward(ctx context.Context, n int) error {
	return r.walk(ctx, n, func() (ccs.Move, bool, error) {
		m, ok := r.Next()
		return m, ok, nil
	})
}

// Random takes n steps, or fewer if it meets a deadlock or a fault. Each move of a state is as likely as any other.
func (r *Run) Random(ctx context.Context, n int, dice *rand.Rand) error {
	return r.walk(ctx, n, func() (ccs.Move, bool, error) {
		moves, err := r.Moves(ctx)
		if len(moves) == 0 {
			return ccs.Move{}, false, err
		}
		return moves[dice.IntN(len(moves))], true, nil
	})
}

func (r *Run) walk(ctx context.Context, n int, pick func() (ccs.Move, bool, error)) error {
	const tellEvery = 1024 // so that an interrupted walk can be shown at once
	for i := range n {
		if err := limit.Check(ctx); err != nil {
			return err
		}
		m, ok, err := pick()
		if !ok {
			return err
		}
		if err = r.Take(m); err == nil && i%tellEvery == tellEvery-1 {
			_, err = r.Story(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Follow gives the path of some exact steps, of which the last few are a loop.
func (r *Run) Follow(ctx context.Context, steps []ccs.Step, loop int) (evidence.Path, error) {
	moves, err := r.walker.Follow(ctx, steps)
	if err == nil && end(moves) != end(moves[:len(moves)-loop]) {
		err = fmt.Errorf("step %d does not lead back to the start of the loop", len(moves))
	}
	return evidence.Path{Moves: moves, Loop: loop}, err
}

// Find gives a shortest path with a trace. It meets at most bound states, beside one for each label.
func (r *Run) Find(ctx context.Context, t evidence.Trace, bound int) (evidence.Path, error) {
	return t.Walk(ctx, r.movesOf, bound)
}
