package ccs

import (
	"context"
	"errors"
	"slices"

	"ccscheck/ccs/internal/network"
	"ccscheck/internal/explore"
	"ccscheck/internal/limit"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A Finding is what [Agent.Scan] found out about one formula.
type Finding struct {
	Verdict lts.Verdict
	// Seen is what had been explored by then, and Labels are its labels. Complete says that it is all.
	Seen     lts.Size
	Labels   []string
	Complete bool
	// Witness is set if one state settled the verdict. It gives an incomplete LTS in which
	// just a shortest path to that state is explored. That is often enough for evidence.
	Witness *Space
}

// Scan decides formulas that have a [mucalc.Monitor] in one exploration, which
// stores no transitions and ends as soon as all are decided. An error is one of
// [Agent.Explore]; the findings are valid even then, but some are undecided.
func (a *Agent) Scan(ctx context.Context, formulas []*mucalc.Formula, opts ExploreOptions) ([]Finding, error) {
	s := scanner{findings: make([]Finding, len(formulas)), agent: a}
	for _, f := range formulas {
		if s.monitors = append(s.monitors, mucalc.NewMonitor(f)); slices.Contains(s.monitors, nil) {
			return s.findings, errors.New("ccs: only safety and reachability formulas can be scanned")
		}
	}
	var err error
	if s.network, err = a.compile(ctx); err != nil {
		return s.findings, err
	}
	options := opts.internal()
	options.Visit = s.visit
	s.search = explore.New(s.network, options)
	defer s.search.Discard()
	// A small model is explored whole first, so that its faults and its size are always reported.
	const smallModel = 2048
	for goal := smallModel; err == nil && slices.ContainsFunc(s.monitors, func(m *mucalc.Monitor) bool { return m != nil }); goal = s.search.Explored() + 1 {
		if err = s.search.RunTo(ctx, goal); err == nil || errors.Is(err, lts.ErrMaxStates) {
			if failure := s.collect(ctx); failure != nil {
				err = failure
			}
		}
	}
	for i, m := range s.monitors {
		if m != nil {
			s.findings[i].Seen = s.search.Size()
		}
	}
	if _, told := errors.AsType[*lts.StoppedError](err); limit.Reached(err) && !told {
		err = &lts.StoppedError{Cause: err, Seen: s.search.Size()}
	}
	return s.findings, err
}

type scanner struct {
	agent    *Agent
	network  *network.Network
	search   *explore.Search
	monitors []*mucalc.Monitor // nil once decided
	findings []Finding
	edges    []lts.Edge
}

func (s *scanner) visit(v explore.Visited) {
	s.edges = slices.Grow(s.edges[:0], len(v.Targets))[:len(v.Targets)]
	for i, to := range v.Targets {
		s.edges[i] = lts.Edge{Label: v.Labels[i], To: to}
	}
	labels := s.network.Labels()
	for _, m := range s.monitors {
		var start uint32
		for i := 0; i < len(v.Ends) && m != nil; i++ {
			m.Visit(labels, v.First+lts.State(i), s.edges[start:v.Ends[i]])
			start = v.Ends[i]
		}
	}
}

// collect lets the monitors catch up, and takes the verdicts of those that have one.
func (s *scanner) collect(ctx context.Context) (err error) {
	for i, m := range s.monitors {
		if m == nil {
			continue
		}
		for state, more := m.Again(); more; state, more = m.Again() {
			if s.edges, err = s.search.Successors(ctx, state, s.edges[:0]); err != nil {
				return err
			}
			m.Visit(s.network.Labels(), state, s.edges)
		}
		verdict, state, settledThere := m.Verdict()
		if verdict == lts.Undecided {
			continue
		}
		s.monitors[i], s.findings[i] = nil, Finding{verdict, s.search.Size(), slices.Clip(s.network.Labels()), s.search.Complete(), nil}
		if settledThere {
			if s.findings[i].Witness, err = s.witness(ctx, state); err != nil {
				return err
			}
		}
	}
	return nil
}

// witness gives a space in which just the states of a shortest path are explored.
func (s *scanner) witness(ctx context.Context, end lts.State) (*Space, error) {
	path, err := s.search.Path(ctx, end)
	if err != nil {
		return nil, err
	}
	keys, numbers := []explore.Key{s.search.Key(0)}, map[explore.Key]lts.State{s.search.Key(0): 0}
	number := func(key explore.Key) lts.State {
		if _, ok := numbers[key]; !ok {
			numbers[key], keys = lts.State(len(keys)), append(keys, key)
		}
		return numbers[key]
	}
	for _, e := range path {
		number(s.search.Key(e.To))
	}
	var batch explore.Batch
	if err := s.network.NewExpander().Expand(ctx, keys, &batch, true); err != nil {
		return nil, err
	}
	rows := lts.Rows{Labels: slices.Clip(s.network.Labels()), First: []uint32{0}}
	var start uint32
	for _, stop := range batch.Ends {
		listed := map[lts.Edge]bool{}
		for ; start < stop; start++ {
			if e := (lts.Edge{Label: batch.Labels[start], To: number(batch.Targets[start])}); !listed[e] {
				listed[e], rows.Edges = true, append(rows.Edges, e)
			}
		}
		rows.First = append(rows.First, uint32(len(rows.Edges)))
	}
	rows.States = len(keys)
	l, err := lts.FromRows(rows)
	stop := &lts.StoppedError{Cause: lts.ErrMaxStates, Seen: s.search.Size()}
	return &Space{agent: s.agent, network: s.network, keyOf: func(s lts.State) explore.Key { return keys[s] }, latest: l, err: stop}, err
}
