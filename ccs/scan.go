package ccs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Finding is what a [Scanner] found out about one formula.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Finding struct {
	Verdict lts.Verdict
	// Seen is what had been explored by then, and Labels are its labels. Complete says that it is all.
	Seen     lts.Size
	Labels   []string
	Complete bool
	// Witness is set if one state settled the verdict. It gives an incomplete LTS in which
	// just a shortest path to that state is explored. That is often enough for evidence.
	Witness *Space
	// Alphabet has the actions of Labels. It is nil without a verdict.
	Alphabet *lts.Alphabet
}

// A Scanner decides safety and reachability formulas in one exploration that
// stores no transitions. It belongs to one goroutine at a time.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Scanner struct {
	agent    *Agent
	opts     ExploreOptions
	network  *network.Network
	search   *explore.Search
	monitors []*mucalc.Monitor // nil once decided
	findings []Finding
	times    []time.Duration
	edges    []lts.Edge
	err      error
	// visiting is the context of the present call of Find.
	visiting context.Context
}

// Scanner gives a scanner for some formulas, or nil if one of them has no [mucalc.Monitor].
// Close it to free its memory promptly.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) Scanner(formulas []*mucalc.Formula, opts ExploreOptions) *Scanner {
	s := &Scanner{agent: a, opts: opts, findings: make([]Finding, len(formulas)), times: make([]time.Duration, len(formulas))}
	for _, f := range formulas {
		s.monitors = append(s.monitors, mucalc.NewMonitor(f))
	}
	if slices.Contains(s.monitors, nil) {
		return nil
	}
	return s
}

// Find explores until the formula with this index is decided, or until an error of [Agent.Explore].
func (s *Scanner) Find(ctx context.Context, index int) (Finding, error) {
	if s.search == nil && s.err == nil {
		if s.network, s.err = s.agent.compile(ctx); s.err == nil {
			options := s.opts.internal()
			options.Visit = s.visit
			s.search = explore.New(s.network, options)
		}
	}
	s.visiting = ctx
	for s.err == nil && s.findings[index].Verdict == lts.Undecided {
		err := runAWhile(ctx, s.network, s.search, max(smallModel, s.search.Explored()+1))
		if s.err != nil { // a bound has stopped a monitor
			s.err = &lts.StoppedError{Cause: s.err, Seen: s.search.Size()}
		} else if s.err = err; leavesAPart(s.search, s.err) {
			if err := s.collect(ctx); err != nil {
				s.err = &lts.StoppedError{Cause: err, Seen: s.search.Size()}
			}
		}
		if s.err != nil {
			s.Close()
		}
	}
	if s.findings[index].Verdict != lts.Undecided {
		return s.findings[index], nil
	}
	return s.findings[index], s.err
}

// Found gives what is known so far of the formula with this index.
func (s *Scanner) Found(index int) Finding { return s.findings[index] }

// Times gives the time that has gone into each formula so far, apart from the exploration that they share.
func (s *Scanner) Times() []time.Duration { return slices.Clone(s.times) }

// Close frees what the exploration holds. The findings so far stay valid.
func (s *Scanner) Close() {
	for i, m := range s.monitors {
		if m != nil && s.search != nil {
			s.monitors[i], s.findings[i].Seen = nil, s.search.Size()
		}
	}
	if s.search != nil {
		s.search.Discard()
	}
	s.search, s.network, s.err = nil, nil, cmp.Or(s.err, errClosed)
}

func (s *Scanner) visit(v explore.Visited) {
	alphabet := s.network.Alphabet()
	for i, m := range s.monitors {
		if m != nil && s.err == nil {
			started := time.Now()
			if s.err = m.LearnWithin(s.visiting, alphabet); s.err == nil {
				m.VisitRows(v.First, v.Ends, v.Labels, v.Targets)
			}
			s.times[i] += time.Since(started)
		}
	}
}

// collect lets the monitors catch up, and takes the verdicts of those that have one.
func (s *Scanner) collect(ctx context.Context) error {
	for i, m := range s.monitors {
		if m == nil {
			continue
		}
		started := time.Now()
		err := s.visitAgain(ctx, m)
		s.times[i] += time.Since(started)
		if err != nil {
			return err
		}
		verdict, state, settledThere := m.Verdict()
		if verdict == lts.Undecided {
			continue
		}
		s.monitors[i], s.findings[i] = nil, Finding{verdict, s.search.Size(), s.network.Alphabet().Texts(), s.search.Complete(), nil, s.network.Alphabet()}
		if settledThere {
			s.findings[i].Witness, _ = s.witness(ctx, state) // a bound may take the witness, but not the verdict
		}
	}
	return nil
}

// visitAgain shows a monitor the states that have gained a mark since it saw them.
func (s *Scanner) visitAgain(ctx context.Context, m *mucalc.Monitor) (err error) {
	poll := limit.NewPoller(ctx)
	for {
		state, more := m.Again()
		if !more {
			return nil
		}
		if s.edges, err = s.search.Successors(ctx, state, s.edges[:0]); err != nil {
			return err
		}
		m.Visit(s.network.Alphabet().Texts(), state, s.edges)
		if err := poll.Spend(1 + len(s.edges)); err != nil {
			return err
		}
	}
}

// witness gives a space in which just the states of a shortest path are explored.
func (s *Scanner) witness(ctx context.Context, end lts.State) (*Space, error) {
	path, err := s.search.Path(ctx, end)
	if err != nil {
		return nil, err
	}
	run := []explore.Key{s.search.Key(0)}
	for _, e := range path {
		run = append(run, s.search.Key(e.To))
	}
	space, _, err := s.agent.spaceAlong(ctx, s.network, run)
	if err != nil {
		return nil, err
	}
	space.err = &lts.StoppedError{Cause: lts.ErrMaxStates, Seen: s.search.Size()}
	return space, nil
}

// spaceAlong gives a space in which just the states of a run are explored. If one of them
// meets a fault, it gives that instead, with the place in the run where that state first comes.
func (a *Agent) spaceAlong(ctx context.Context, n *network.Network, run []explore.Key) (space *Space, faultAt int, err error) {
	var keys []explore.Key
	numbers := map[explore.Key]lts.State{}
	number := func(key explore.Key) lts.State {
		if _, ok := numbers[key]; !ok {
			numbers[key], keys = lts.State(len(keys)), append(keys, key)
		}
		return numbers[key]
	}
	for _, key := range run {
		number(key)
	}
	var states explore.Keys
	for _, key := range keys {
		states.Append(key)
	}
	var batch explore.Batch
	batch.Reset(states)
	if err := n.Expand(ctx, []*explore.Batch{&batch}, 1); err != nil {
		return nil, 0, err
	}
	if batch.Fault != nil {
		return nil, slices.Index(run, keys[len(batch.Ends)]), batch.Fault
	}
	rows := lts.Rows{First: append([]uint32{0}, batch.Ends...)}
	for at, label := range batch.Labels {
		rows.Edges = append(rows.Edges, lts.Edge{Label: label, To: number(batch.Targets.At(at))})
	}
	rows.States = len(keys)
	l, err := n.Alphabet().FromRows(rows)
	if err != nil {
		return nil, 0, err
	}
	stop := &lts.StoppedError{Cause: lts.ErrMaxStates, Seen: l.Size()}
	space = &Space{agent: a, network: n, keyOf: func(s lts.State) explore.Key { return keys[s] }, latest: l, err: stop}
	if a.detailed {
		space.noteDetails()
	}
	return space, 0, nil
}
