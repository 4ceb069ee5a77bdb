package translate

// Coverage in a program's terms. What is listed is each read and write of a shared variable, each atomic section,
// and each signal that the system can give. Code that constants rule out has no translation, and is listed too.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/svl"
)

// A site is a piece of a program that takes a step or gives a signal. The uses of a macro share theirs.
type site struct {
	pos  diag.Pos
	text string
}

func readSite(pos diag.Pos, v *svl.Variable) site  { return site{pos, "read " + v.Text} }
func writeSite(pos diag.Pos, v *svl.Variable) site { return site{pos, "write " + v.Text} }
func signalSite(pos diag.Pos, name string) site    { return site{pos, "sig(" + name + ")"} }
func atomicSite(pos diag.Pos) site                 { return site{pos, "atomic"} }

// Restate lists no agents, since the author wrote none.
func (m *model) Restate(c front.Coverage) front.Coverage {
	var systems []*system
	counts := map[*system]map[site]int{}
	for _, prefix := range c.Prefixes {
		p := m.places[prefix.Agent]
		if p == nil {
			continue
		}
		if counts[p.system] == nil {
			systems, counts[p.system] = append(systems, p.system), map[site]int{}
		}
		counts[p.system][p.site()] += prefix.Count
	}
	var restated front.Coverage
	for _, s := range systems {
		listed := map[site]bool{}
		s.eachSite(func(at site, mayBeFree bool) {
			count, isTranslated := counts[s][at]
			if !listed[at] && (isTranslated || !mayBeFree) {
				listed[at] = true
				restated.Prefixes = append(restated.Prefixes, front.Site{Pos: at.pos, Text: at.text, Count: count})
			}
		})
	}
	return restated
}

// site gives what the prefix of a place stands for. One that only serves the translation gets a site that no program has.
func (p *place) site() site {
	switch {
	case p.channel == "read?":
		return readSite(p.pos, p.accessed)
	case p.channel == "'write!" || p.channel == "'begin!":
		return writeSite(p.pos, p.accessed)
	case p.channel == "'enter!":
		return atomicSite(p.pos)
	case p.posted != "":
		return signalSite(p.pos, p.posted)
	}
	return signalSite(p.pos, p.channel)
}

// eachSite visits the sites of the system's code. One that may be free is a step only if its translation has one:
// an atomic section, which may be inside another, or a read of a variable that the statement has read before.
func (s *system) eachSite(visit func(at site, mayBeFree bool)) {
	for _, code := range s.code {
		code.Walk(func(stmt *svl.Stmt) {
			read := map[*svl.Variable]bool{}
			if stmt.Kind == svl.Assign {
				s.eachRead(stmt.Target.Args, read, visit)
			}
			if stmt.Expr != nil {
				s.eachRead([]*svl.Expr{stmt.Expr}, read, visit)
			}
			switch {
			case stmt.Kind == svl.Assign && s.isShared(stmt.Target.Variable):
				visit(writeSite(stmt.Pos, stmt.Target.Variable), false)
			case stmt.Kind == svl.Signal && (s.showsSignals() || s.probed[stmt.Signal]):
				visit(signalSite(stmt.Pos, stmt.Signal), false)
			case stmt.Kind == svl.Atomic:
				visit(atomicSite(stmt.Pos), true)
			}
		})
	}
}

// eachRead goes through some expressions in the order of their evaluation.
func (s *system) eachRead(exprs []*svl.Expr, read map[*svl.Variable]bool, visit func(site, bool)) {
	for _, e := range exprs {
		s.eachRead(e.Args, read, visit)
		if e.Op == svl.Ref && s.isShared(e.Variable) {
			visit(readSite(e.Pos, e.Variable), read[e.Variable])
			read[e.Variable] = true
		}
	}
}
