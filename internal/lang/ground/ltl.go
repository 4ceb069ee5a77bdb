package ground

// Expands what follows `ltl`. Each set of actions becomes an atom of steps, and each largest part that speaks only
// of one state becomes an atom of states, which is a probe. Quantifiers become conjunctions and disjunctions.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/solve/ltl"
	"ccscheck/mucalc"
)

// ErrRuns is in every [RunsError].
var ErrRuns = errors.New("a formula after ltl speaks of runs, and is not one of the mu-calculus")

// A RunsError is what asking for the mu-calculus gives, when a formula speaks of runs. It has that formula.
type RunsError struct {
	property *program.Property
	noted    bool
}

func (e *RunsError) placed() *diag.Error { return diag.Errorf(e.property.Pos, "%v", ErrRuns) }

func (e *RunsError) Error() string { return e.placed().Error() }

// Unwrap gives [ErrRuns], and the same with its position.
func (e *RunsError) Unwrap() []error { return []error{ErrRuns, e.placed()} }

// Names reports whether the formula or an assumption has a step that is written as this label, which has no data.
func (e *RunsError) Names(label string) bool { return e.property.Named[label] }

// Observed gives a text that two formulas of one file share only if their observations are alike. It is "" if there is none.
func (e *RunsError) Observed() string {
	if !e.property.Observes {
		return ""
	}
	return e.property.Runs.Text
}

// Runs is a formula about runs, with its assumptions.
type Runs struct {
	Pos     diag.Pos
	Formula *ltl.Formula
	// Steps has the set of each atom of steps.
	Steps [][]mucalc.Pattern
	// Observation has a probe for each atom of states. It is nil if there are none.
	Observation *Observation
	Processes   Processes
	Groups      []Group
	// Generated says that a front end wrote the text.
	Generated bool

	notes map[*ltl.Formula]func() mucalc.Note
	// breaches has the parts whose probe marks the states where they fail.
	breaches map[*ltl.Formula]int
}

// Processes is what is assumed of them, if anything, and where.
type Processes struct {
	Assumed  bool
	Fairness ltl.Fairness
	Pos      diag.Pos
}

// A Group is a set of actions that is assumed fair.
type Group struct {
	Text     string
	Set      []mucalc.Pattern
	Fairness ltl.Fairness
}

// Notes names those of some parts of the formula that are conjuncts.
func (r *Runs) Notes(parts []*ltl.Formula) (notes []mucalc.Note) {
	for _, part := range parts {
		if note := r.notes[part]; note != nil {
			notes = append(notes, note())
		}
	}
	return notes
}

// Breach gives the probe of the states in which a part of the formula fails, if there is one.
func (r *Runs) Breach(part *ltl.Formula) (probe int, ok bool) {
	probe, ok = r.breaches[part]
	return probe, ok
}

type runsGrounder struct {
	*grounder
	runs *Runs
	// size counts the operators and the patterns, and depth the operators of time around the present part.
	size, depth int
	stepOf      map[string]int32
	groupOf     map[string]int
	ofAState    map[program.Formula]bool
}

// Expand gives the formula.
func (e *RunsError) Expand(ctx context.Context) (*Runs, error) {
	p := e.property
	r := &Runs{Pos: p.Pos, Generated: !e.noted, notes: map[*ltl.Formula]func() mucalc.Note{}, breaches: map[*ltl.Formula]int{}}
	g := &runsGrounder{
		grounder: newGrounder(ctx, p, e.noted), runs: r,
		stepOf: map[string]int32{}, groupOf: map[string]int{}, ofAState: map[program.Formula]bool{},
	}
	s := scope{env: make(program.Env, p.Slots)}
	var err error
	if r.Formula, err = g.linear(p.Body, s, false); err != nil {
		return nil, placed(err)
	}
	for _, a := range p.Runs.Assumptions {
		if err := g.assume(a, s); err != nil {
			return nil, err
		}
	}
	if g.observation != nil && len(g.observation.probes) > 0 {
		r.Observation = g.observation
	}
	return r, nil
}

func (g *runsGrounder) grow(by int) error {
	g.size += by
	if g.size+g.operators() > MaxNodes {
		return diag.Errorf(g.runs.Pos, "the formula and its assumptions expand past the limit of 1,000,000 operators and actions")
	}
	return nil
}

func (g *runsGrounder) assume(a program.Assumption, s scope) error {
	fairness := ltl.Weak
	if a.Strong {
		fairness = ltl.Strong
	}
	if a.Set == nil {
		g.runs.Processes = Processes{true, max(fairness, g.runs.Processes.Fairness), a.Pos}
		return nil
	}
	_, err := g.machine.Each(a.Binders, s.env, func() (bool, error) {
		set, text, err := g.set(a.Set, s)
		group, known := g.groupOf[text]
		if !known {
			group = len(g.runs.Groups)
			g.groupOf[text], g.runs.Groups = group, append(g.runs.Groups, Group{Text: text, Set: set})
		}
		g.runs.Groups[group].Fairness = max(fairness, g.runs.Groups[group].Fairness)
		return true, err
	})
	return err
}

// set gives the patterns of a set, and a text that tells it from others.
func (g *runsGrounder) set(written *program.ActionSet, s scope) (set []mucalc.Pattern, text string, err error) {
	patterns, err := g.patterns(written, s)
	if err != nil {
		return nil, "", err
	}
	var texts []string
	for _, p := range patterns {
		set, texts = append(set, pattern(p)), append(texts, p.String())
	}
	return set, "{" + strings.Join(texts, ", ") + "}", g.grow(1 + len(set))
}

// isOfAState reports whether a formula has no operator of time and no set of actions.
func (g *runsGrounder) isOfAState(formula program.Formula) bool {
	is, known := g.ofAState[formula]
	if known {
		return is
	}
	switch f := formula.(type) {
	case *program.Temporal, *program.Taken:
		return false
	case *program.Not:
		is = g.isOfAState(f.Body)
	case *program.Quantifier:
		is = g.isOfAState(f.Body.Formula)
	case *program.Junction:
		is = !slices.ContainsFunc(f.Parts, func(p program.Part) bool { return !g.isOfAState(p.Formula) })
	default:
		return true
	}
	g.ofAState[formula] = is
	return is
}

var temporalOps = map[string]ltl.Op{"next": ltl.Next, "always": ltl.Always, "eventually": ltl.Eventually, "until": ltl.Until}

// linear expands a formula. Usual says that it is expected to hold in most states, so that its probe should mark the others.
func (g *runsGrounder) linear(formula program.Formula, s scope, usual bool) (*ltl.Formula, error) {
	if err := g.grow(1); err != nil {
		return nil, err
	}
	if err := g.machine.Enter(g.pos); err != nil {
		return nil, err
	}
	defer g.machine.Leave()
	if not, ok := formula.(*program.Not); ok && (!usual || !g.isOfAState(not)) {
		body, err := g.linear(not.Body, s, false)
		if err != nil {
			return nil, err
		}
		if value, isConstant := constantOf(body); isConstant {
			return ltl.Constant(!value), nil
		}
		return ltl.Apply(ltl.Not, body), nil
	}
	if g.isOfAState(formula) {
		return g.stateAtom(formula, s, usual)
	}
	switch f := formula.(type) {
	case *program.Taken:
		return g.stepAtom(f, s)
	case *program.Temporal:
		return g.temporal(f, s)
	case *program.Quantifier:
		return g.linearQuantifier(f, s)
	}
	return g.linearJunction(formula.(*program.Junction), s)
}

func constantOf(f *ltl.Formula) (value, isConstant bool) {
	return f.Op == ltl.And, len(f.Parts) == 0 && (f.Op == ltl.And || f.Op == ltl.Or)
}

func (g *runsGrounder) stateAtom(f program.Formula, s scope, usual bool) (*ltl.Formula, error) {
	m, err := g.expand(f, s)
	if err != nil {
		return nil, err
	}
	if g.isConstant(m, true) || g.isConstant(m, false) {
		return ltl.Constant(g.isConstant(m, true)), nil
	}
	if m.state == nil {
		return nil, diag.Errorf(g.runs.Pos, "after ltl, a prop may speak only of one state")
	}
	probe := g.observation.probe(m.state, !usual)
	atom := &ltl.Formula{Op: ltl.State, Atom: int32(probe)}
	if usual {
		atom = ltl.Apply(ltl.Not, atom)
		g.runs.breaches[atom] = probe
	}
	return atom, nil
}

func (g *runsGrounder) stepAtom(f *program.Taken, s scope) (*ltl.Formula, error) {
	set, text, err := g.set(f.Set, s)
	if err != nil {
		return nil, err
	}
	atom, known := g.stepOf[text]
	if !known {
		atom = int32(len(g.runs.Steps))
		g.stepOf[text], g.runs.Steps = atom, append(g.runs.Steps, set)
	}
	return &ltl.Formula{Op: ltl.Step, Atom: atom}, nil
}

// maxDepth bounds the nesting of operators of time. The automaton of a chain of them can take cubic time.
const maxDepth = 200

func (g *runsGrounder) temporal(f *program.Temporal, s scope) (*ltl.Formula, error) {
	if g.depth == maxDepth {
		return nil, diag.Errorf(f.Parts[0].Pos(), "always, eventually, next and until are nested deeper than the limit of 200")
	}
	g.depth++
	defer func() { g.depth-- }()
	whole := ltl.Apply(temporalOps[f.Operator])
	for _, part := range f.Parts {
		expanded, err := g.linear(part.Formula, s, whole.Op == ltl.Always)
		if err != nil {
			return nil, err
		}
		whole.Parts = append(whole.Parts, expanded)
	}
	return whole, nil
}

// extend adds an operand to a conjunction or a disjunction, and reports whether that is still open.
func (g *runsGrounder) extend(whole *ltl.Formula, operand program.Formula, s scope, note func() mucalc.Note) (bool, error) {
	expanded, err := g.linear(operand, s, false)
	if err != nil {
		return false, err
	}
	value, isConstant := constantOf(expanded)
	if isConstant && value == (whole.Op == ltl.And) {
		return true, nil
	}
	if whole.Op == ltl.And {
		g.runs.notes[expanded] = note
	}
	whole.Parts = append(whole.Parts, expanded)
	return !isConstant, nil
}

// linearJunction first takes the parts that speak of one state, as one predicate. So each of them guards those on its right.
func (g *runsGrounder) linearJunction(f *program.Junction, s scope) (*ltl.Formula, error) {
	whole, states := ltl.Constant(f.And), &program.Junction{And: f.And}
	var others []program.Part
	for _, part := range f.Parts {
		if g.isOfAState(part.Formula) {
			states.Parts = append(states.Parts, part)
		} else {
			others = append(others, part)
		}
	}
	open, err := true, error(nil)
	if len(states.Parts) == 1 {
		others = slices.Concat(states.Parts, others)
	} else {
		open, err = g.extend(whole, states, s, nil)
	}
	for i := 0; i < len(others) && open; i++ {
		open, err = g.extend(whole, others[i].Formula, s, g.noteOf(others[i], s))
	}
	return whole, err
}

func (g *runsGrounder) linearQuantifier(f *program.Quantifier, s scope) (*ltl.Formula, error) {
	whole := ltl.Constant(f.All)
	_, err := g.machine.Each(f.Binders, s.env, func() (bool, error) {
		inner := s.within(f.Binders)
		return g.extend(whole, f.Body.Formula, inner, g.noteOf(f.Body, inner))
	})
	return whole, err
}
