package ccs

import (
	"context"
	"errors"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/lts"
)

// A Space is an agent's state space, explored as far as it has been asked for.
// Several questions can share one. It belongs to one goroutine at a time.
type Space struct {
	agent   *Agent
	opts    ExploreOptions
	network *network.Network
	search  *explore.Search
	keyOf   func(lts.State) explore.Key
	latest  *lts.LTS
	err     error
	reached shortestRuns
	// teller has told the path told, which is the last that was asked for.
	teller    *narrator
	told      []lts.Edge
	details   []Detail
	processes []string
	passive   []bool // by process
}

// Space gives a space in which nothing is explored yet. Close it to free its memory promptly.
func (a *Agent) Space(opts ExploreOptions) *Space { return &Space{agent: a, opts: opts} }

// smallModel is how many states are explored before any question is tried. A
// model with no more is explored whole, so its size and its faults are always reported.
const smallModel = 2048

// Explore goes on until at least the given number of states are explored, or all
// are, and gives the LTS so far. It may pause sooner where states are costly, as when
// processes multiply, unless it is asked for math.MaxInt.
//
// Errors are those of [Agent.Explore], and final. With one it gives the largest LTS
// that it has, if any: after a fault, that is the part before the fault.
func (s *Space) Explore(ctx context.Context, states int) (*lts.LTS, error) {
	switch {
	case s.latest != nil && (s.latest.Complete() || s.latest.Explored() >= states):
		return s.latest, nil
	case s.err != nil:
		return s.latest, s.err
	case s.search == nil:
		if s.network, s.err = s.agent.compile(ctx); s.err != nil {
			return nil, s.err
		}
		opts := s.opts.internal()
		opts.Store = true
		s.search = explore.New(s.network, opts)
		s.keyOf = s.search.Key
	}
	if s.err = runAWhile(ctx, s.network, s.search, states); leavesAPart(s.search, s.err) {
		l, err := s.search.LTS(ctx)
		if err == nil {
			s.latest = l
			if s.agent.detailed {
				s.noteDetails()
			}
			return l, s.err
		}
		s.err = &lts.StoppedError{Cause: err, Seen: s.search.Size()}
	}
	s.release()
	return s.latest, s.err
}

// runAWhile explores some states, or until the work on terms is eight times what it was.
func runAWhile(ctx context.Context, n *network.Network, search *explore.Search, states int) error {
	if states == math.MaxInt {
		return search.Run(ctx)
	}
	const leastWork = 1 << 21
	for most := max(leastWork, 8*n.Work()); !search.Complete() && search.Explored() < states && n.Work() < most; {
		if err := search.RunTo(ctx, search.Explored()+1); err != nil {
			return err
		}
	}
	return nil
}

// leavesAPart reports whether questions may be tried on what a search had explored when it returned err.
func leavesAPart(search *explore.Search, err error) bool {
	return err == nil || errors.Is(err, lts.ErrMaxStates) || !limit.Reached(err) && search.Explored() >= smallModel
}

func (s *Space) release() {
	if s.search != nil {
		s.search.Discard()
	}
	s.search, s.network, s.teller, s.told = nil, nil, nil, nil
}

// Close frees what the exploration holds. Each LTS that it gave stays valid.
func (s *Space) Close() {
	s.release()
	s.latest, s.err = nil, errClosed
}

var errClosed = errors.New("ccs: the space is closed")
