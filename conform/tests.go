package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccscheck/bisim"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/words"
	"ccscheck/internal/front"
	"ccscheck/lts"
)

// A Goal is what the logs of a [Suite] are to take between them. A log takes what some run with just its
// labels does. A run that is all silent needs no log.
type Goal string

// The goals.
const (
	// Transitions are those of the spec's quotient by weak bisimilarity, which is its minimal observable behaviour.
	Transitions Goal = "transitions"
	// Prefixes are those that can fire, in an agent that is too large for the other goal.
	Prefixes Goal = "prefixes"
)

// A Suite is a small set of logs that conform to a spec.
type Suite struct {
	// Logs holds the labels of each. If no visible action was found, there is one, which is empty.
	Logs [][]string
	Goal Goal
	// Covered counts the transitions or the prefixes that the logs take, and Total all there are.
	Covered, Total int
	// States counts those of the quotient, or those that were explored for prefixes.
	States int
	// Unfired lists the prefixes that no log takes. If the suite is Complete, they can never fire.
	Unfired  []Prefix
	Complete bool
}

// A Prefix is one of the model's text. Position is its file:line:column, and Agent the definition that has it, if any.
type Prefix struct{ Position, Text, Agent string }

// The sizes past which an agent is too large. The work is that of exploring a million or two small states, and applies without a bound on states.
const (
	mostWork        = 1 << 25
	mostTransitions = 100_000
)

// Tests generates a suite. Unless memory runs out, it is the same in every run, and for any number of workers.
// Errors are those of [ccs.Agent.Explore], so each visible input needs a domain.
func (s *Spec) Tests(ctx context.Context) (*Suite, error) {
	l, err := s.behaviour(ctx)
	switch {
	case s.agent != nil && (errors.Is(err, lts.ErrMaxStates) || errors.Is(err, lts.ErrMaxMemory)):
		return s.prefixTests(ctx)
	case err != nil:
		return nil, err
	}
	paths, err := tour(ctx, l, edgeGoals{make([]bool, l.Transitions())})
	if err != nil {
		return nil, err
	}
	return &Suite{Logs: distinct(s.logsOf(l, paths)), Goal: Transitions, Covered: l.Transitions(), Total: l.Transitions(), States: l.States(), Complete: true}, nil
}

// paced bounds an exploration that has no bound on states.
func (s *Spec) paced(ctx context.Context) context.Context {
	if s.explore.MaxStates > 0 {
		return ctx
	}
	return limit.WithPacer(ctx, func(stride limit.Stride) error {
		if stride.Total > mostWork {
			return lts.ErrMaxStates
		}
		return nil
	})
}

// behaviour gives the weak quotient, or ErrMaxStates for an agent that is too large.
func (s *Spec) behaviour(ctx context.Context) (*lts.LTS, error) {
	if s.agent == nil {
		return bisim.Reduce(ctx, s.stored, bisim.Options{By: bisim.Weak})
	}
	l, err := s.agent.Explore(s.paced(ctx), s.explore)
	if err == nil {
		l, err = s.withoutMarks(ctx, l)
	}
	if err == nil {
		l, err = bisim.Reduce(ctx, l, bisim.Options{By: bisim.Branching}) // the weak quotient may take quadratic time
	}
	if err != nil {
		return nil, err
	}
	if l.Transitions() > max(mostTransitions, s.explore.MaxStates) {
		return nil, lts.ErrMaxStates
	}
	return bisim.Reduce(ctx, l, bisim.Options{By: bisim.Weak})
}

// isEvent is false for a silent step, and for the mark of a thread that was stopped.
func (s *Spec) isEvent(action lts.Action) bool {
	return action.Direction != lts.Silent && (s.agent == nil || s.agent.CaveatOf(action) == "")
}

// withoutMarks makes those silent.
func (s *Spec) withoutMarks(ctx context.Context, l *lts.LTS) (*lts.LTS, error) {
	b, hasMarks := lts.NewBuilder(ctx), false
	labels := make([]lts.Label, len(l.Labels()))
	for label := 1; label < len(labels); label++ {
		if s.isEvent(l.Action(lts.Label(label))) {
			labels[label] = b.Label(l.Labels()[label])
		} else {
			hasMarks = true
		}
	}
	if !hasMarks {
		return l, nil
	}
	for from := range lts.State(l.States()) {
		for _, e := range l.Out(from) {
			b.Add(from, labels[e.Label], e.To)
		}
	}
	return b.Build(l.Initial())
}

func (s *Spec) prefixTests(ctx context.Context) (*Suite, error) {
	firings, err := s.agent.Firings(s.paced(ctx), s.explore)
	if err != nil {
		return nil, err
	}
	l, unfired := firings.System, firings.Unfired()
	paths, err := tour(ctx, l, prefixGoals{l.Rows().Edges, firings.ByLabel, map[uint32]bool{}})
	if err != nil {
		return nil, err
	}
	logs := s.logsOf(l, paths)
	for _, walk := range firings.Walks {
		var log []string
		for _, action := range walk {
			if s.isEvent(action) {
				log = append(log, action.String())
			}
		}
		logs = append(logs, log)
	}
	total := len(firings.Prefixes)
	suite := &Suite{Logs: distinct(logs), Goal: Prefixes, Covered: total - len(unfired), Total: total, States: l.Explored()}
	suite.Complete = l.Complete() || total > 0 && unfired == nil
	slices.SortStableFunc(unfired, func(a, b front.Site) int {
		p, q := a.Pos.Place(), b.Pos.Place()
		return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
	})
	for _, site := range unfired {
		suite.Unfired = append(suite.Unfired, Prefix{site.Pos.Place().String(), site.Text, site.Agent})
	}
	return suite, nil
}

// logsOf gives the events of each path.
func (s *Spec) logsOf(l *lts.LTS, paths [][]uint32) [][]string {
	logs := make([][]string, len(paths))
	for i, path := range paths {
		for _, edge := range path {
			if label := l.Rows().Edges[edge].Label; s.isEvent(l.Action(label)) {
				logs[i] = append(logs[i], l.Labels()[label])
			}
		}
	}
	return logs
}

// distinct drops repeats, and the empty log unless there is no other.
func distinct(logs [][]string) (kept [][]string) {
	seen := map[string]bool{}
	for _, log := range logs {
		if key := strings.Join(log, "\n"); log != nil && !seen[key] {
			kept, seen[key] = append(kept, log), true
		}
	}
	if kept == nil {
		return [][]string{nil}
	}
	return kept
}

// Events counts those of all the logs.
func (s *Suite) Events() (events int) {
	for _, log := range s.Logs {
		events += len(log)
	}
	return events
}

// Summary says in one line what is covered.
func (s *Suite) Summary() string {
	if s.Goal == Transitions {
		return fmt.Sprintf("the whole minimal behaviour, which has %s and %s", words.Count(s.States, "state"), words.Count(s.Total, "transition"))
	}
	return fmt.Sprintf("%d of %d prefixes; the model is too large to cover its transitions", s.Covered, s.Total)
}
