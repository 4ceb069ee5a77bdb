package translate

// Claims about runs, as `ltl`.
//
// In a fair run each thread goes on, unless it has ended or another stays in a section for ever. Without sections a thread
// can always move, so that is weak fairness of processes. With them it can move only now and then, so it is strong fairness.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

// held says that some thread excludes the others.
const held = "@Memory(_, _, _, true, _, _, _, _)"

func (s *system) ofRuns(c *svl.Claim) string {
	alternatives := append(s.excuses(c.Fairly), "("+s.promise(c)+")")
	formula := "ltl " + strings.Join(alternatives, "\n  or ")
	if !c.Fairly {
		return formula
	}
	return formula + "\n  assuming " + strings.Join(s.assumptions(), ", ")
}

// noteFairer keeps the formula that a claim would have with `fairly`. It is only for a hint, so it does not count towards the limits.
func (s *system) noteFairer(c *svl.Claim) {
	kinds := []svl.ClaimKind{svl.LeadsTo, svl.Terminates, svl.Eventually, svl.AlwaysEventually, svl.EventuallyAlways}
	if c.Fairly || !slices.Contains(kinds, c.Kind) || s.err != nil {
		return
	}
	fair, nodes := *c, s.nodes
	fair.Fairly = true
	formula := s.ofRuns(&fair)
	if s.err == nil {
		s.result.fairer[c] = &diag.Source{Text: formula}
	}
	if !limit.Reached(s.err) {
		s.nodes, s.err = nodes, nil
	}
}

// promise gives what a claim says of a run that has no excuse.
func (s *system) promise(c *svl.Claim) string {
	switch c.Kind {
	case svl.Terminates:
		return s.eachEnding("eventually {%s}")
	case svl.Eventually:
		return "eventually " + s.seenTrue(c.Test)
	case svl.AlwaysEventually:
		return "always eventually " + s.seenTrue(c.Test)
	case svl.EventuallyAlways:
		return "eventually always " + s.neverSeenFalse(c.Test)
	default:
	}
	first, second := c.Signals[0], c.Signals[1]
	switch {
	case isOfSignals(c) && first.Signal == second.Signal: // a signal does not answer itself
		return s.eachRequest(c, "({%s} leads to next eventually {%s})")
	case isOfSignals(c) && !c.Anyone:
		return s.eachRequest(c, "({%s} leads to {%s})")
	}
	request, answer := "{"+actions(first)+"}", "{"+actions(second)+"}"
	if first.Test != nil {
		request = "not " + s.neverSeenFalse(compose(svl.Not, first.Test))
	}
	if second.Test != nil {
		answer = s.seenTrue(second.Test)
	}
	return request + " leads to " + answer
}

// excuses gives formulas for the runs that break no claim.
func (s *system) excuses(fairly bool) (excuses []string) {
	if s.overflows != nil && (!fairly || !s.locks) {
		return []string{"eventually {overflow}"}
	}
	// Fairness takes a thread to its overflow even while another stays in a section for ever. It need not get there, so that is no excuse.
	if s.overflows != nil {
		excuses = append(excuses, "eventually ({overflow} and eventually not "+held+")")
	}
	var ofHolder []string
	for _, p := range s.overflows {
		if p.inSection {
			ofHolder = append(ofHolder, "@"+p.agent)
		}
	}
	if ofHolder != nil {
		excuses = append(excuses, "eventually ("+strings.Join(ofHolder, " or ")+")")
	}
	if fairly {
		excuses = append(excuses, s.postponements()...)
	}
	return excuses
}

// postponements gives a formula, if any is needed, for the runs in which some signal is always waiting to be given.
// The branches of a program have no signals of their own to be fair to. In any fair order of their steps and signals,
// each could have been given as soon as it was posted, so those runs add nothing.
func (s *system) postponements() []string {
	if !slices.ContainsFunc(s.routines, func(r *routine) bool { return r.thread == nil && r.posts != nil }) {
		return nil
	}
	waiting := fmt.Sprintf("val(exists %s in @Memory, %s in %[1]s.posted . %[2]s > 0)", s.nameOf(s.memoryCall), s.nameOf(s.row))
	return []string{"(eventually always " + waiting + " and always eventually not " + held + ")"}
}

// assumptions names the signals of each thread too, since the memory gives those that are posted.
func (s *system) assumptions() []string {
	if !s.locks {
		return []string{"fair processes"}
	}
	assumptions := []string{"strongly fair processes"}
	for _, r := range s.routines {
		if r.thread == nil || r.posts == nil {
			continue
		}
		for _, i := range r.thread.Instances {
			var signals []svl.Sighting
			for _, name := range r.posts {
				signals = append(signals, svl.Sighting{Signal: name, From: []*svl.Instance{i}})
			}
			assumption := "strongly fair {" + actions(signals...) + "}"
			if !s.affords(assumption, i.Thread.Pos) {
				return assumptions
			}
			assumptions = append(assumptions, assumption)
		}
	}
	return assumptions
}
