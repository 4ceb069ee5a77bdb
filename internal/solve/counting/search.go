package counting

// Branch and cut. Counts are rational, which only weakens the constraints, until a solution has whole ends. Each
// branch on a channel or an end fixes more of the finitely many e, and each other kind of branch has a budget.
//
// Exclusions can spare exponentially many branches, but make the numbers long and the tableau dense.
// So a first search, with a budget of work, branches before it excludes. A second does the opposite.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/solve/simplex"
	"ccscheck/lts"
)

// A search gives up after so many candidates without a run, and goes so deep in splits on counts.
const mostSpurious, deepestSplit = 64, 48

// firstWork is the budget of the first search, for each pair of variables.
const firstWork = 16

// ErrMaxCases means that a search took more cases than it was allowed.
var ErrMaxCases = errors.New("the bound on cases was reached")

// A Result is true if there is no deadlock, and false if Run leads to one.
type Result struct {
	Verdict lts.Verdict
	Run     []Move
	// Cases counts the nodes of the search, and Traps the traps that it added.
	Cases, Traps int
}

type search struct {
	*Constraints
	Result
	ctx      context.Context
	system   simplex.System
	length   simplex.Var // the sum of x, once it is needed
	most     int
	spurious int
	// budget is the work that the first search may do, and is 0 in the second.
	budget int
}

// errDone ends a search that has found a run, or has given up.
var errDone = errors.New("done")

// Solve answers the question. It adds the traps that it finds to c. A bound on cases of 0 is none.
func (c *Constraints) Solve(ctx context.Context, maxCases int) (Result, error) {
	first := &search{Constraints: c, ctx: ctx, most: (maxCases + 1) / 2, budget: 1 + firstWork*c.Variables()*c.Variables()}
	if err := first.run(); !errors.Is(err, ErrMaxCases) {
		return first.Result, err
	}
	second := &search{Constraints: c, ctx: ctx, most: maxCases, Result: first.Result}
	err := second.run()
	return second.Result, err
}

func (s *search) run() error {
	c := s.Constraints
	s.length = -1
	for range c.Transitions {
		s.system.New(atLeast(0))
	}
	for range c.endOf {
		s.system.New(simplex.Bounds{Low: 0, High: 1})
	}
	for _, r := range c.rows {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		s.add(r)
	}
	err := s.node(0)
	if err == nil && s.spurious == 0 {
		s.Verdict = lts.True
	} else if errors.Is(err, errDone) {
		err = nil
	}
	return err
}

func (s *search) add(r row) {
	if r.Low == r.High {
		s.system.Equate(r.terms, r.Low)
	} else {
		s.system.Sum(r.terms, r.Bounds)
	}
}

// limits are the bounds on some variables that one branch adds.
type limits struct {
	simplex.Bounds
	vars []simplex.Var
}

// branch searches under each of some limits, which between them leave out no run.
func (s *search) branch(splits int, branches ...limits) error {
	for _, b := range branches {
		before, possible := make([]simplex.Bounds, len(b.vars)), true
		for i, v := range b.vars {
			before[i] = s.system.Bounds(v)
			if both := (simplex.Bounds{Low: max(before[i].Low, b.Low), High: min(before[i].High, b.High)}); both.Low <= both.High {
				s.system.Bound(v, both)
			} else {
				possible = false
			}
		}
		if possible {
			if err := s.node(splits); err != nil {
				return err
			}
		}
		for i, v := range slices.Backward(b.vars) {
			s.system.Bound(v, before[i])
		}
	}
	return nil
}

// node searches under the present bounds. Splits counts the branches on counts above it.
func (s *search) node(splits int) error {
	if s.most > 0 && s.Cases == s.most || s.budget > 0 && s.system.Work+s.Cases*len(s.endOf) > s.budget {
		return ErrMaxCases
	}
	s.Cases++
	for least := false; ; {
		if feasible, err := s.system.Solve(s.ctx); !feasible {
			return err
		}
		branches := s.endBranches()
		if (branches == nil || s.budget == 0) && s.exclude() {
			least = false
			continue
		} else if err := s.ctx.Err(); err != nil {
			return err
		} else if branches != nil {
			return s.branch(splits, branches...)
		}
		if trap := s.trap(s.isEmpty); trap != nil {
			s.Traps, least = s.Traps+1, false
			s.rows = append(s.rows, row{fmt.Sprint("trap", s.Traps), s.endsIn(trap), atLeast(1)})
			s.add(s.rows[len(s.rows)-1])
			continue
		}
		if least = !least; least {
			if err := s.shorten(); err != nil {
				return err
			}
			continue
		}
		if branches := s.countBranches(splits); branches != nil {
			return s.branch(splits+1, branches...)
		}
		if err := s.try(); err != nil {
			return err
		}
	}
}

func (s *search) isEmpty(state int) bool { return s.end[state] < 0 || !s.isUsed(s.end[state]) }

func (s *search) isUsed(v simplex.Var) bool { return s.system.Value(v).Sign() > 0 }

func (s *search) isReady(o offer) bool { return slices.ContainsFunc(o.ends, s.isUsed) }

// exclude adds the exclusions that the solution breaks, and reports whether there were any.
func (s *search) exclude() (added bool) {
	type weighed struct {
		offer
		weight simplex.Rational
	}
	for channel, offers := range s.offers {
		var ready [2][]weighed
		for side := range offers {
			for _, o := range offers[side] {
				w := weighed{offer: o}
				for _, v := range o.ends {
					w.weight = w.weight.Add(s.system.Value(v))
				}
				if w.weight.Sign() > 0 {
					ready[side] = append(ready[side], w)
				}
			}
		}
		for _, out := range ready[1] {
			if s.ctx.Err() != nil {
				return added
			}
			at := slices.IndexFunc(ready[0], func(in weighed) bool {
				return in.part != out.part && in.weight.Add(out.weight).Compare(simplex.Int(1)) > 0
			})
			if at >= 0 {
				s.add(s.exclusion(channel, ready[0][at].offer, out.offer))
				added = true
			}
		}
	}
	return added
}

// endBranches splits on a channel that the solution has ready on both sides, or else on an end that is a fraction.
func (s *search) endBranches() []limits {
	for _, offers := range s.offers {
		if !slices.ContainsFunc(offers[0], s.isReady) || !slices.ContainsFunc(offers[1], s.isReady) || readyAlone(offers) {
			continue
		}
		branches := []limits{{Bounds: atMost(0)}, {Bounds: atMost(0)}}
		for side := range offers {
			for _, o := range offers[side] {
				branches[side].vars = append(branches[side].vars, o.ends...)
			}
		}
		return branches
	}
	for _, v := range s.end {
		if v >= 0 && !s.system.Value(v).IsInt() {
			return []limits{{atLeast(1), []simplex.Var{v}}, {atMost(0), []simplex.Var{v}}}
		}
	}
	return nil
}

// readyAlone reports whether one part can be ready on both sides of a channel, which a deadlock allows.
func readyAlone(offers [2][]offer) bool {
	inputs := map[int][]offer{} // by part
	for _, in := range offers[0] {
		inputs[in.part] = append(inputs[in.part], in)
	}
	for _, out := range offers[1] {
		for _, in := range inputs[out.part] {
			if in.component != out.component || shareAnEnd(in, out) {
				return true
			}
		}
	}
	return false
}

func shareAnEnd(a, b offer) bool {
	ends := slices.Concat(a.ends, b.ends)
	slices.Sort(ends)
	return len(slices.Compact(ends)) < len(a.ends)+len(b.ends)
}

func (s *search) shorten() error {
	if s.length < 0 {
		var terms []simplex.Term
		for t := range s.Transitions {
			terms = plus(terms, 1, simplex.Var(t))
		}
		s.length = s.system.Sum(terms, atMost(simplex.NoHigh))
	}
	return s.system.Minimise(s.ctx, s.length)
}

// countBranches splits on states that the solution uses but cannot enter, or else on a count that is a fraction.
func (s *search) countBranches(splits int) []limits {
	if splits == deepestSplit {
		return nil
	}
	if inside, entries := s.unentered(func(t int) bool { return s.isUsed(simplex.Var(t)) }); inside != nil {
		entered := s.system.Sum(plus(nil, 1, entries...), atMost(simplex.NoHigh))
		return []limits{{atMost(0), inside}, {atLeast(1), []simplex.Var{entered}}}
	}
	for t := range simplex.Var(len(s.Transitions)) {
		if value := s.system.Value(t); !value.IsInt() {
			if whole, fits := value.Floor(); fits {
				return []limits{{atMost(whole), []simplex.Var{t}}, {atLeast(whole + 1), []simplex.Var{t}}}
			}
		}
	}
	return nil
}

// try looks for a run with the counts of the solution. If there is none, no proof is left to find, and the search
// goes on only for a run that ends elsewhere.
func (s *search) try() error {
	counts, whole := make([]int64, len(s.Transitions)), true
	for t := range counts {
		if value := s.system.Value(simplex.Var(t)); value.Sign() != 0 {
			var fits bool
			counts[t], fits = value.Floor()
			whole = whole && fits && value.IsInt()
		}
	}
	if whole {
		run, found, err := s.order(s.ctx, counts)
		if err != nil {
			return err
		} else if found {
			s.Verdict, s.Run = lts.False, run
			return errDone
		}
	}
	if s.spurious++; s.spurious == mostSpurious {
		return errDone
	}
	s.system.Sum(s.endsIn(slices.DeleteFunc(slices.Clone(s.endOf), s.isEmpty)), atMost(int64(len(s.Components)-1)))
	return nil
}
