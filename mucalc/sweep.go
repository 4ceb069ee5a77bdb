package mucalc

// A verdict alone needs no game. The equations fall into levels, greatest and least by
// turns. A level is solved by chaotic iteration: sweeps over the states, backwards and
// forwards, until one changes nothing. Without alternation a level depends only on itself
// and on those below. With it, inner levels are solved again whenever an outer one has
// changed, as in Emerson and Lei's algorithm (1986).
//
// All the equations go at once. A probe is a modality with its target, and each state has
// a word that says which probes would succeed by a step to it. So a transition costs one
// AND and one OR, and a state one to eight bytes, twice. Models mostly settle in a few sweeps,
// but a long path that zigzags needs one for each turn. The sweeps therefore give up after
// about the time that the game would take, and the game takes over.

import (
	"cmp"
	"context"
	"slices"

	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// sweepPatience is how many times the sweeps may read the system, for each term and one more.
const sweepPatience = 12

// A sweepPlan is a formula as operations on words. Its terms are the root, the
// targets of probes, and the equations below them that are not shallow.
type sweepPlan struct {
	formula   *Formula
	equations []int32 // by term, lowest block first
	terms     []term
	probes    []probe
	root      int
}

type term struct {
	owner parity.Player
	// The level is even for a greatest fixpoint. Outermost is the highest level in the term's block.
	level, outermost int
	// The owner wins by one of these probes, or by winning one of these terms in the same state.
	probes, parts uint64
	// looks says that the term depends on its state's steps.
	looks bool
}

type probe struct {
	set    int32
	target int
	owner  parity.Player
}

// planSweeps gives nil for a formula that does not fit in words, has no fixpoint to iterate,
// or goes from an inner fixpoint to an outer one of the other sign without a step.
func planSweeps(f *Formula) *sweepPlan {
	p := &sweepPlan{formula: f, equations: f.deepEquations()}
	if p.equations == nil {
		return nil
	}
	slices.SortFunc(p.equations, func(a, b int32) int { return cmp.Compare(f.equations[a].Block, f.equations[b].Block) })
	p.root = slices.Index(p.equations, f.root.equation)
	recurs := false
	for _, index := range p.equations {
		e := &f.equations[index]
		recurs = recurs || !e.glanceable()
		if !p.addTerm(e) {
			return nil
		}
	}
	p.assignLevels()
	if !recurs || slices.ContainsFunc(p.terms, p.hasOuterPart) {
		return nil
	}
	return p
}

// deepEquations lists the root and every equation that an operand reaches which is not
// shallow. If they are more than a word has bits, it gives nil.
func (f *Formula) deepEquations() []int32 {
	found := []int32{f.root.equation}
	for i := 0; i < len(found); i++ {
		for _, o := range f.equations[found[i]].operands {
			if !f.isShallow(&o) && !slices.Contains(found, o.equation) {
				found = append(found, o.equation)
			}
			if len(found) > 64 {
				return nil
			}
		}
	}
	return found
}

func (p *sweepPlan) addTerm(e *equation) (fits bool) {
	t := term{owner: e.Owner}
	for _, o := range e.operands {
		target := slices.Index(p.equations, o.equation)
		switch {
		case p.formula.isShallow(&o):
			t.looks = t.looks || o.actions != sameState || o.equation >= constants
		case o.actions == sameState:
			t.parts |= 1 << target
		default:
			step := probe{o.actions, target, e.Owner}
			if !slices.Contains(p.probes, step) {
				p.probes = append(p.probes, step)
			}
			t.probes |= 1 << slices.Index(p.probes, step)
			t.looks = true
		}
		if len(p.probes) > 64 {
			return false
		}
	}
	p.terms = append(p.terms, t)
	return true
}

// assignLevels puts each block on the lowest levels that are not below what it uses, inner fixpoints first.
func (p *sweepPlan) assignLevels() {
	class := func(term int) parity.Class { return p.formula.equations[p.equations[term]].Class }
	for start, end := 0, 0; start < len(p.terms); start = end {
		level := 0
		var priorities []uint32
		for ; end < len(p.terms) && class(end).Block == class(start).Block; end++ {
			level = max(level, p.highestUsed(p.terms[end]))
			if class(end).Priority != parity.Neutral {
				priorities = append(priorities, class(end).Priority)
			}
		}
		slices.Sort(priorities)
		levelOf := map[uint32]int{parity.Neutral: level}
		for i, priority := range slices.Backward(priorities) {
			if parity.Favoured(priority) != parity.Favoured(uint32(level)) {
				level++
			}
			levelOf[priority] = level
			if i == len(priorities)-1 {
				levelOf[parity.Neutral] = level
			}
		}
		for i := start; i < end; i++ {
			p.terms[i].level, p.terms[i].outermost = levelOf[class(i).Priority], level
		}
	}
}

func (p *sweepPlan) highestUsed(t term) (level int) {
	for i, part := range p.terms {
		if t.parts>>i&1 == 1 {
			level = max(level, part.outermost)
		}
	}
	for i, step := range p.probes {
		if t.probes>>i&1 == 1 {
			level = max(level, p.terms[step.target].outermost)
		}
	}
	return level
}

// hasOuterPart reports whether a term needs a higher level in its own state. Only probes can hold one still.
func (p *sweepPlan) hasOuterPart(t term) bool {
	for i, part := range p.terms {
		if t.parts>>i&1 == 1 && part.level > t.level {
			return true
		}
	}
	return false
}

// innermost gives the lowest level that must be solved again when a level changes, or that level.
func (p *sweepPlan) innermost(level int) int {
	lowest := level
	for changing := level; changing >= lowest; changing-- {
		for _, t := range p.terms {
			if t.probes&p.probesOn(changing) != 0 {
				lowest = min(lowest, t.level)
			}
		}
	}
	return lowest
}

// probesOn gives the probes whose targets are on a level.
func (p *sweepPlan) probesOn(level int) uint64 {
	return p.offers(level, 0) | p.offers(level, ^uint64(0))
}

// evaluate gives the terms that hold in a state, up to a level. Seen has the probes that
// succeed there, and wins the terms that their owners win at a glance.
func (p *sweepPlan) evaluate(top int, seen, wins uint64) (holding uint64) {
	for level := 0; level <= top; level++ {
		for i, t := range p.terms {
			if t.level == level && level%2 == 0 {
				holding |= 1 << i
			}
		}
		for before := ^holding; before != holding; {
			before = holding
			for i, t := range p.terms {
				if t.level == level {
					holding = holding&^(1<<i) | t.holds(wins>>i&1 == 1, seen, holding)<<i
				}
			}
		}
	}
	return holding
}

// holds gives 1 or 0.
func (t term) holds(won bool, seen, holding uint64) uint64 {
	if t.owner == parity.Refuter {
		holding = ^holding
	}
	won = won || seen&t.probes != 0 || holding&t.parts != 0
	if won == (t.owner == parity.Prover) {
		return 1
	}
	return 0
}

// offers gives those probes with targets on a level that succeed by a step to a state where some terms hold.
func (p *sweepPlan) offers(level int, holding uint64) (probes uint64) {
	for i, step := range p.probes {
		holds := holding>>step.target&1 == 1
		if p.terms[step.target].level == level && holds == (step.owner == parity.Prover) {
			probes |= 1 << i
		}
	}
	return probes
}

// decide gives the verdict, unless it gives up.
func (p *sweepPlan) decide(ctx context.Context, l *lts.LTS) (verdict lts.Verdict, finished bool, err error) {
	switch width := max(len(p.terms), len(p.probes)); {
	case width <= 8:
		return sweepWith[uint8](ctx, p, l)
	case width <= 16:
		return sweepWith[uint16](ctx, p, l)
	default:
		return sweepWith[uint64](ctx, p, l)
	}
}
