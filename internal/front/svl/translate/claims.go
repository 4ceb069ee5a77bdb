package translate

// Claims as formulas and relations.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/front/svl"
)

// unmet is the signal of a program whose final state fails a test.
const unmet = "unmet!"

func (t *translator) claim(c *svl.Claim, declared *svl.Program) {
	if c.Kind == svl.Reduces {
		t.out.Put(c.Pos, "// ", strings.Join(strings.Fields(c.Title), " "), ": this claim is decided without a model.\n")
		return
	}
	verb := "refute "
	if c.Expected {
		verb = "check "
	}
	t.out.Put(c.Pos, verb, quoted(c.Title), ": ")
	switch c.Kind {
	case svl.Assertions:
		t.out.Add(t.systemOf(c.Program, safety).name, " |= Never({error})")
	case svl.Never, svl.Exclusive:
		s, signals := t.systemOf(c.Program, safety), actions(c.Signals...)
		for _, sighting := range c.Signals {
			s.probed[sighting.Signal] = true
		}
		if c.Kind == svl.Never {
			t.out.Add(s.name, " |= Never({", signals, "})")
		} else {
			t.out.Add(s.name, " |= Always([[", signals, "]]Never({", signals, "}))")
		}
	case svl.LeadsTo:
		t.leadsTo(c)
	case svl.Satisfies:
		t.satisfies(c, declared)
	case svl.Finally:
		s, pos := t.newSystem(c.Program, outcome), c.Test.Pos
		s.probed[unmet] = true
		s.build = func() {
			s.whole(&svl.Stmt{Pos: pos, Kind: svl.If, Expr: c.Test, Body: []*svl.Stmt{{Pos: pos}, {Pos: pos, Kind: svl.Signal, Signal: unmet}}})
		}
		t.out.Add(s.name, " |= Never({", unmet, "})")
	case svl.Terminates:
		parts := []string{"Inevitably({ended!, overflow})"}
		for at, i := range c.Program.Instances() {
			parts = append(parts[:at], "Inevitably({ended!["+identity(i)+"], overflow})")
		}
		t.out.Add(t.systemOf(c.Program, termination).name, " |= ", strings.Join(parts, " and "))
	case svl.Refines, svl.Equals:
		var sides []string
		for _, code := range c.Sides {
			s := t.newSystem(c.Program, refinement)
			s.build, sides = func() { s.fragment(code, c.Context) }, append(sides, s.name)
		}
		t.out.Add(strings.Join(sides, map[svl.ClaimKind]string{svl.Refines: " <= ", svl.Equals: " ~ "}[c.Kind]), " by weak-trace")
	case svl.Reduces:
	}
	if t.out.Add(";\n"); t.out.Len() > maxText {
		t.tooLarge(c.Pos)
	}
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

// leadsTo excuses the runs that have an overflow.
//
// A fair run gives each thread endlessly many turns, which X counts off in order, or else has one
// thread stay inside an atomic section, which is what Z follows. Neither may avoid the goal.
func (t *translator) leadsTo(c *svl.Claim) {
	var threads, parts []string
	for _, i := range c.Program.Instances() {
		threads = append(threads, "["+identity(i)+"]")
	}
	for _, i := range c.Signals[0].From {
		own, answer := []*svl.Instance{i}, c.Signals[1]
		if !c.Anyone {
			answer.From = own
		}
		goal, formula := actions(answer)+", overflow", ""
		if formula = "Inevitably({" + goal + "})"; c.Fairly {
			formula = fmt.Sprintf("(mu X[k = 0] . nu Y . [turn![ [%s][k] ] ]X[(k + 1) %% %d] and [-%s]Y and (mu Z . nu W . [stay!]Z and [-%[3]s, turn!]W))",
				strings.Join(threads, ", "), len(threads), goal)
		}
		parts = append(parts, "[(-overflow)*."+actions(svl.Sighting{Signal: c.Signals[0].Signal, From: own})+" ]"+formula)
		if t.nodes += len(formula) / 8; t.nodes > maxNodes {
			t.tooLarge(c.Pos)
			return
		}
	}
	t.out.Add(t.systemOf(c.Program, map[bool]purpose{true: fairness, false: behaviour}[c.Fairly]).name, " |=\n  ", strings.Join(parts, "\n  and "))
}

func (t *translator) satisfies(c *svl.Claim, declared *svl.Program) {
	t.out.Add(t.systemOf(c.Program, behaviour).name, " |= ")
	for _, setting := range slices.Concat(c.Program.Constants, c.Settings) {
		if !slices.Contains(declared.Constants, setting) {
			t.out.Add("forall ", setting.Text, " in {", t.expr(number(setting.Value)), "} . ")
		}
	}
	start := t.out.Len()
	t.out.Copy(c.Formula.Pos, len(c.Formula.Text))
	t.result.formulas = append(t.result.formulas, [2]int{start, t.out.Len()})
}
