package verify

// A safety or reachability claim can be decided by a scan, which stores no transitions.
// All such claims about an agent share one. But exploring costs more than solving, so
// if another claim will store the agent anyway, they wait for that, unless it does not fit.

import (
	"context"
	"slices"
	"time"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A scan is a scanner with the claims that it decides.
type scan struct {
	*ccs.Scanner
	claims []int
}

const (
	// mostAhead bounds the claims that are looked at before their turn, since their formulas are then all held.
	mostAhead = 200
	// peekStates is how far an agent is explored to see whether a claim is settled early.
	peekStates = firstStage * stageGrowth
)

// mayScan reports whether a scan can give all that is wanted of a claim.
func (r *runner) mayScan(c Claim, f *mucalc.Formula) bool {
	return c.Left.Agent != nil && !r.opts.Certify && !r.opts.ExplainPassed && mucalc.NewMonitor(f) != nil
}

// claimsFrom gives claim i and the later ones about its agent.
func (r *runner) claimsFrom(i int) []int {
	about := r.about[r.claims[i].Left.Agent]
	return about[slices.Index(about, i):]
}

// willStore reports whether the agent of claim i is stored, or a later claim will need that.
func (r *runner) willStore(ctx context.Context, i int) bool {
	if space := r.spaces[r.claims[i].Left.Agent]; space != nil {
		if l, _ := space.Explore(ctx, 0); l != nil && l.Complete() {
			return true
		}
	}
	later := r.claimsFrom(i)[1:]
	return len(later) > mostAhead || slices.ContainsFunc(later, func(other int) bool {
		defer r.chargeSince(time.Now(), i, other)
		return r.needsStoring(ctx, other)
	})
}

func (r *runner) needsStoring(ctx context.Context, i int) bool {
	c := r.claims[i]
	if c.Formula == nil {
		return true
	}
	f, err := r.formula(ctx, i)
	if err != nil || c.Left.observing(f) != c.Left || r.mayScan(c, f) {
		return false
	}
	l, _ := r.explore(ctx, c.Left, peekStates, new(lts.Size)) // a space gives its error again
	if l == nil || l.Complete() {
		return true
	}
	result, err := mucalc.Check(ctx, l, f, mucalc.Options{})
	return err == nil && result.Verdict == lts.Undecided
}

// startScan makes the scan of claim i, and of the later ones about its agent that can join it.
func (r *runner) startScan(ctx context.Context, i int) {
	s := &scan{}
	var formulas []*mucalc.Formula
	claims := r.claimsFrom(i)
	for _, other := range claims[:min(len(claims), 1+mostAhead)] {
		if r.claims[other].Formula == nil {
			continue
		}
		started := time.Now()
		if f, err := r.formula(ctx, other); err == nil && r.mayScan(r.claims[other], f) && r.claims[other].Left.observing(f) == r.claims[i].Left {
			s.claims, formulas = append(s.claims, other), append(formulas, f)
		}
		r.chargeSince(started, i, other)
	}
	agent := r.claims[i].Left.Agent
	s.Scanner = agent.Scanner(formulas, r.opts.Explore)
	r.scans[agent] = s
}

// isScanned reports whether claim i is part of a scan.
func (r *runner) isScanned(i int) bool {
	s := r.scans[r.claims[i].Left.Agent]
	return s != nil && slices.Contains(s.claims, i)
}

// find takes the scan of claim i as far as that claim needs, and ends it after its last.
func (r *runner) find(ctx context.Context, i int) (ccs.Finding, error) {
	agent := r.claims[i].Left.Agent
	s := r.scans[agent]
	index := slices.Index(s.claims, i)
	before := s.Times()
	finding, err := s.Find(ctx, index)
	r.noteFindings(s, index)
	for at, spent := range s.Times() {
		r.charge(spent-before[at], i, s.claims[at])
	}
	if index == len(s.claims)-1 {
		s.Close()
		delete(r.scans, agent)
	}
	return finding, err
}

// charge moves time that passed in the turn of one claim to the claim that it was spent on.
func (r *runner) charge(spent time.Duration, turn, claim int) {
	r.moved[turn] -= spent
	r.moved[claim] += spent
}

func (r *runner) chargeSince(started time.Time, turn, claim int) {
	r.charge(time.Since(started), turn, claim)
}
