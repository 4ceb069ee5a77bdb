package translate

// Claims as formulas and relations.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/svl"
)

// unmet is the signal of a program whose final state fails a test.
const unmet = "unmet!"

// subjectsOf gives the systems that a claim is about, and tells them what it needs to see.
func (t *translator) subjectsOf(c *svl.Claim) (subjects []*system) {
	switch c.Kind {
	case svl.Assertions, svl.Always, svl.Never, svl.Exclusive:
		s := t.systemOf(c.Program, safety)
		for _, sighting := range c.Signals {
			s.probed[sighting.Signal] = true
		}
		return []*system{s}
	case svl.Finally:
		s, pos := t.newSystem(c.Program, outcome), c.Test.Pos
		s.probed[unmet] = true
		s.build = func() {
			s.whole(&svl.Stmt{Pos: pos, Kind: svl.If, Expr: c.Test, Body: []*svl.Stmt{{Pos: pos}, {Pos: pos, Kind: svl.Signal, Signal: unmet}}})
		}
		return []*system{s}
	case svl.Terminates:
		return []*system{t.systemOf(c.Program, termination)}
	case svl.Refines, svl.Equals:
		for _, code := range c.Sides {
			s := t.newSystem(c.Program, refinement)
			s.build, subjects = func() { s.fragment(code, c.Context) }, append(subjects, s)
		}
		return subjects
	case svl.Reduces:
		return nil
	default:
		return []*system{t.systemOf(c.Program, behaviour)}
	}
}

func (t *translator) claim(c *svl.Claim, subjects []*system, declared *svl.Program) {
	if c.Kind == svl.Reduces {
		t.out.Put(c.Pos, "// ", strings.Join(strings.Fields(c.Title), " "), ": this claim is decided without a model.\n")
		return
	}
	verb, s := "refute ", subjects[0]
	if c.Expected {
		verb = "check "
	}
	t.out.Put(c.Pos, verb, quoted(c.Title))
	switch c.Kind {
	case svl.Refines:
		t.out.Add(": ", s.name, " <= ", subjects[1].name, " by weak-trace")
	case svl.Equals:
		t.out.Add(": ", s.name, " ~ ", subjects[1].name, " by weak-trace")
	case svl.Satisfies:
		t.satisfies(c, s, declared)
	default:
		t.out.Add(": ", s.name, " |= ")
		t.out.Put(testPos(c), s.formula(c))
		s.noteFairer(c)
	}
	t.out.Add(";\n")
}

// formula gives that of a claim whose author wrote none.
func (s *system) formula(c *svl.Claim) string {
	switch {
	case c.Kind == svl.Assertions:
		return "Never({error})"
	case c.Kind == svl.Never:
		return "Never({" + actions(c.Signals...) + "})"
	case c.Kind == svl.Exclusive:
		return fmt.Sprintf("Always([[%s]]Never({%[1]s}))", actions(c.Signals...))
	case c.Kind == svl.Finally:
		return "Never({" + unmet + "})"
	case c.Kind == svl.Always:
		return "Always(" + s.neverSeenFalse(c.Test) + ")"
	case c.Kind == svl.Terminates && !c.Fairly:
		return s.eachEnding("Inevitably({%s, overflow})")
	case c.Kind == svl.LeadsTo && !c.Fairly && isOfSignals(c):
		return s.eachRequest(c, "[(-overflow)*.%s ]Inevitably({%s, overflow})")
	}
	return s.ofRuns(c)
}

// testPos gives where an error in a claim's formula is to be shown.
func testPos(c *svl.Claim) diag.Pos {
	if c.Test != nil {
		return c.Test.Pos
	}
	return c.Pos
}

func isOfSignals(c *svl.Claim) bool { return c.Signals[0].Test == nil && c.Signals[1].Test == nil }

// eachEnding gives the conjunction of a format, for the action that ends each thread or the program.
func (s *system) eachEnding(format string) string {
	if s.program.Main != nil {
		return fmt.Sprintf(format, "ended!")
	}
	var parts []string
	for _, i := range s.program.Instances() {
		parts = append(parts, fmt.Sprintf(format, "ended!["+identity(i)+"]"))
	}
	return strings.Join(parts, " and ")
}

// eachRequest gives the conjunction of a format, for each thread's first signal of `leads to` and the signals that answer it.
func (s *system) eachRequest(c *svl.Claim, format string) string {
	var parts []string
	for _, i := range c.Signals[0].From {
		request, answer := svl.Sighting{Signal: c.Signals[0].Signal, From: []*svl.Instance{i}}, c.Signals[1]
		if !c.Anyone {
			answer.From = request.From
		}
		part := fmt.Sprintf(format, actions(request), actions(answer))
		if !s.affords(part, c.Pos) {
			break
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n  and ")
}

// identity gives the indices of an instance's signals.
func identity(i *svl.Instance) string {
	indices := []string{i.Thread.Text}
	for _, arg := range i.Args {
		indices = append(indices, itoa(arg))
	}
	return strings.Join(indices, ", ")
}

func actions(sightings ...svl.Sighting) string {
	var members []string
	for _, s := range sightings {
		if len(s.From) == 0 {
			members = append(members, s.Signal)
		}
		for _, i := range s.From {
			members = append(members, s.Signal+"["+identity(i)+"]")
		}
	}
	return strings.Join(members, ", ")
}

// labels gives the labels of some signals in a state space. Those of a stopped thread lack their reason.
func labels(sightings []svl.Sighting) (all []string) {
	for _, s := range sightings {
		if len(s.From) == 0 {
			all = append(all, s.Signal)
		}
		for _, i := range s.From {
			all = append(all, s.Signal+"["+strings.ReplaceAll(identity(i), " ", "")+"]")
		}
	}
	return all
}

// settingsOf gives the names that the formula of a claim must see with other values than the file declares.
// An `ltl` formula gets its constants from a `with`, since no quantifier reaches its assumptions.
func settingsOf(c *svl.Claim, declared *svl.Program) (with, quantified []svl.Constant) {
	changed := slices.DeleteFunc(slices.Clone(c.Program.Constants), func(k svl.Constant) bool { return slices.Contains(declared.Constants, k) })
	if c.Ltl > 0 {
		return changed, c.Settings
	}
	return nil, slices.Concat(changed, c.Settings)
}

func (t *translator) satisfies(c *svl.Claim, s *system, declared *svl.Program) {
	with, quantified := settingsOf(c, declared)
	joint := " with "
	for _, setting := range with {
		t.out.Add(joint, setting.Text, " = ", t.expr(number(setting.Value)))
		joint = ", "
	}
	t.out.Add(": ", s.name, " |= ")
	if c.Ltl > 0 {
		t.out.Add("ltl ")
	}
	// Without sections, the word means the same for threads as for processes.
	length, after := len(c.Formula.Text)-c.Ltl, ""
	if c.Fairly && s.locks {
		length, after = length-len("fairly"), "\n  assuming "+strings.Join(s.assumptions(), ", ")
		for _, excuse := range s.postponements() {
			t.out.Add(excuse, "\n  or (")
			after = ")" + after
		}
	}
	for _, setting := range quantified {
		t.out.Add("forall ", setting.Text, " in {", t.expr(number(setting.Value)), "} . ")
	}
	start, from := t.out.Len(), c.Formula.Pos
	from.Offset += c.Ltl
	t.out.Copy(from, length)
	t.result.formulas = append(t.result.formulas, [2]int{start, t.out.Len()})
	if after != "" {
		t.out.Put(c.Pos, after)
	}
}
