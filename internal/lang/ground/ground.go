// Package ground turns a formula with data, props and negation into one without.
//
// Negations are pushed to the leaves. A prop is expanded where it is used, and its
// arguments are closures, so nothing is captured. A fixpoint with data becomes one
// fixpoint for each instance that is needed. Everything is expanded on demand and
// from left to right, and an operand that decides its connective ends the expansion.
//
// The body of an instance is deferred, so that a check can build just those that its system
// reaches. Inside one, a part that cannot be evaluated becomes a deferred body too, which gives the error.
//
// What a formula says of states, with @, becomes an [Observation], whose [Judge] the engine asks about each state.
package ground

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/mucalc"
)

// MaxNodes bounds the operators of a formula after expansion.
const MaxNodes = 1_000_000

type grounder struct {
	*mucalc.Builder
	machine *program.Machine
	// pos is the latest place in the user's own text, for a refusal.
	pos   diag.Pos
	noted bool
	// annotated is set by [Annotated].
	annotated bool
	notes     int
	// pending holds the fixpoints without data that have no body yet.
	pending []instance
	// instances counts the deferred bodies that have been asked for, and weight their data.
	instances, weight int
	closed            map[closedUse]meaning
	// observation is nil unless the formula has @.
	observation *Observation
}

// A scope is everything that a subformula's meaning depends on.
type scope struct {
	env      program.Env
	args     []*argument
	bindings *binding
	depth    int // the number of binders around
	negated  bool
	// least says that the nearest fixpoint around is a least one.
	least bool
	// quantified holds the values of the quantifiers around, for notes.
	quantified *quantified
	// predefined is empty unless the text is the prelude's. Then it names the prop that the author used.
	predefined string
}

// A binding is one evaluation of a binder, with the instances that it has so far.
type binding struct {
	fixpoint  *program.Fixpoint
	outside   scope
	instances map[value.Value]mucalc.Node
}

// An instance is a fixpoint whose body has still to be expanded.
type instance struct {
	binding *binding
	values  []value.Value
	node    mucalc.Node
}

// An argument is a closure, expanded at most once for each polarity.
type argument struct {
	program.Argument
	scope    scope
	expanded map[bool]meaning
}

// A closedUse is the use of a prop that has only data arguments.
type closedUse struct {
	prop    *program.Property
	data    value.Value
	negated bool
}

// Formula expands p.
func Formula(ctx context.Context, p *program.Property) (*mucalc.Formula, error) {
	return formula(ctx, p, withNotes)
}

// WithoutNotes is like [Formula], but evidence does not name the parts of p.
func WithoutNotes(ctx context.Context, p *program.Property) (*mucalc.Formula, error) {
	return formula(ctx, p, bare)
}

// Annotated is like [Formula], but is for people to read part by part. Fixpoints have their names, constants
// and probes have the conditions that they stand for, and disjuncts have notes too.
func Annotated(ctx context.Context, p *program.Property) (*mucalc.Formula, error) {
	return formula(ctx, p, annotated)
}

// A detail says how much a formula keeps of its author's text.
type detail int

const (
	bare detail = iota
	withNotes
	annotated
)

func newGrounder(ctx context.Context, p *program.Property, noted bool) *grounder {
	g := &grounder{noted: noted, Builder: mucalc.NewBuilder(), machine: program.NewMachine(ctx, p.NewHeap()), pos: p.Pos, closed: map[closedUse]meaning{}}
	g.Named = p.Named
	if p.Observes {
		g.observation = newObservation(g.machine.Heap, noted)
		g.Observer = g.observation
	}
	return g
}

func formula(ctx context.Context, p *program.Property, keeps detail) (*mucalc.Formula, error) {
	noted := keeps != bare
	if p.Runs != nil {
		return nil, &RunsError{p, noted}
	}
	f, err := mucalc.OnDemand(ctx, func(ctx context.Context) (*mucalc.Builder, mucalc.Node, error) {
		g := newGrounder(ctx, p, noted)
		g.annotated = keeps == annotated
		whole, err := g.expand(p.Body, scope{env: make(program.Env, p.Slots)})
		root, err := g.finish(g.node(whole, false), err)
		return g.Builder, root, placed(err)
	})
	return f, placed(err)
}

// placed gives the refusal inside a [mucalc.TooLargeError], and any other error as it is.
func placed(err error) error {
	if tooLarge, ok := errors.AsType[*mucalc.TooLargeError](err); ok {
		return tooLarge.Err
	}
	return err
}

// isFaultOfText tells an error in one part of a formula from a bound on the whole.
func isFaultOfText(err error) bool {
	_, tooLarge := errors.AsType[*mucalc.TooLargeError](err)
	return err != nil && !tooLarge && !limit.Reached(err)
}

// A meaning is a predicate or, if state is nil, a node.
type meaning struct {
	node  mucalc.Node
	state *predicate
	// why, unless nil, names the condition that a predicate or a constant is. Only an annotated formula has it.
	why func() mucalc.Note
}

func constant(holds bool) meaning {
	if holds {
		return meaning{node: mucalc.True}
	}
	return meaning{node: mucalc.False}
}

func (g *grounder) isConstant(m meaning, holds bool) bool {
	return m.state == nil && g.Plain(m.node) == constant(holds).node
}

func (g *grounder) operators() int {
	if g.observation == nil {
		return g.Len() - g.notes
	}
	return g.Len() - g.notes + g.observation.size
}

func (g *grounder) expand(formula program.Formula, s scope) (meaning, error) {
	if g.operators() > MaxNodes {
		return meaning{}, g.tooLarge("the formula expands past the limit of 1,000,000 operators")
	}
	m, fault := g.expandForm(formula, s)
	if fault == nil || g.instances == 0 || g.observation != nil || !isFaultOfText(fault) {
		return m, fault
	}
	n := g.Fixpoint(true, innermost)
	g.Defer(n, func() (mucalc.Node, error) { return 0, fault })
	return meaning{node: n}, nil
}

func (g *grounder) expandForm(formula program.Formula, s scope) (m meaning, err error) {
	if err := g.machine.Enter(g.pos); err != nil {
		return m, err
	}
	defer g.machine.Leave()
	switch f := formula.(type) {
	case *program.Val:
		holds, err := g.machine.Test(f.Test, s.env)
		m = constant(holds != s.negated)
		m.why = g.why(f.Source, s)
		return m, err
	case *program.In:
		return g.atom(f, s)
	case *program.Reading:
		return g.reading(f, s), nil
	case *program.Not:
		s.negated = !s.negated
		return g.expand(f.Body, s)
	case *program.Junction:
		return g.junction(f, s)
	case *program.Quantifier:
		return g.quantifier(f, s)
	case *program.Modality:
		return g.modality(f, s)
	case *program.Fixpoint:
		s.env = slices.Clone(s.env)
		m.node, err = g.instance(&binding{f, s, map[value.Value]mucalc.Node{}}, f.Initial, s.env)
	case *program.Recur:
		m.node, err = g.recur(f, s)
	case *program.Use:
		return g.use(f, s)
	case program.Param:
		return g.param(s.args[f], s.negated)
	default:
		m = constant((f == program.Constant(true)) != s.negated)
	}
	return m, err
}

func (g *grounder) recur(f *program.Recur, s scope) (mucalc.Node, error) {
	b := s.bindings
	for b.fixpoint != f.Fixpoint {
		b = b.outside.bindings
	}
	if len(f.Args) > 0 {
		g.pos = f.Pos
	}
	return g.instance(b, f.Args, s.env)
}

// A gatherer collects the operands of a conjunction or a disjunction. Those that are predicates become one.
type gatherer struct {
	and    bool
	noted  bool
	parts  []mucalc.Node
	states []*predicate
	// unordered says that the operands are in the order of symmetric values.
	unordered bool
	// ofData says that it is a quantifier, which may be a constant for want of values.
	ofData bool
	// ofStates and ofNeutral are of the predicates, and of the constants that leave it open. decisive is of the one that does not.
	ofStates, ofNeutral reasons
	decisive            func() mucalc.Note
}

// add expands one more operand, and reports whether the connective is still open.
func (c *gatherer) add(g *grounder, part program.Part, s scope) (bool, error) {
	m, err := g.expand(part.Formula, s)
	if err != nil || g.isConstant(m, c.and) {
		c.ofNeutral.add(m)
		return true, err
	}
	if c.noted {
		m = g.note(m, part, s)
	}
	if m.state != nil {
		c.states = append(c.states, m.state)
		c.ofStates.add(m)
		return true, nil
	}
	c.parts = append(c.parts, m.node)
	if g.isConstant(m, !c.and) {
		c.states, c.decisive = nil, m.why
		return false, nil
	}
	return true, nil
}

// end gives the whole. A fault that comes after a predicate waits for a state in which that leaves the connective open.
func (c *gatherer) end(g *grounder, source program.Source, s scope, err error) (meaning, error) {
	if c.states != nil && isFaultOfText(err) {
		c.states, err = append(c.states, &predicate{kind: isFault, fault: err, mayFail: true}), nil
	}
	if c.states != nil {
		g.observation.size++
		whole := meaning{state: connect(c.and, c.states...)}
		if len(c.states) == 1 {
			whole.why = c.ofStates.sole()
		} else if c.parts == nil {
			whole.why = g.why(source, s)
		}
		if c.unordered && len(c.states) > 1 && whole.state.mayFail {
			whole.state.needsAll = true
		}
		if c.parts == nil {
			return whole, err
		}
		c.parts = slices.Insert(c.parts, 0, g.node(whole, s.least))
	}
	whole := meaning{node: g.join(c.and, c.parts...), why: c.decisive}
	switch {
	case c.parts != nil:
	case c.ofNeutral.count == 1:
		whole.why = c.ofNeutral.sole()
	case c.ofNeutral.count > 1 || c.ofData:
		whole.why = g.why(source, s)
	}
	return whole, err
}

func (g *grounder) join(and bool, parts ...mucalc.Node) mucalc.Node {
	if and {
		return g.And(parts...)
	}
	return g.Or(parts...)
}

func (g *grounder) junction(f *program.Junction, s scope) (_ meaning, err error) {
	c := gatherer{and: f.And != s.negated}
	c.noted = (c.and || g.annotated) && s.predefined == ""
	for i, open := 0, true; i < len(f.Parts) && open && err == nil; i++ {
		open, err = c.add(g, f.Parts[i], s)
	}
	return c.end(g, f.Source, s, err)
}

func (g *grounder) quantifier(f *program.Quantifier, s scope) (meaning, error) {
	c := gatherer{and: f.All != s.negated, noted: true, ofData: true}
	_, err := g.machine.Each(f.Binders, s.env, func() (bool, error) {
		c.unordered = c.unordered || slices.ContainsFunc(f.Binders, func(b program.Binder) bool { return g.machine.Heap.HoldsSymmetric(s.env[b.Slot]) })
		return c.add(g, f.Body, s.within(f.Binders))
	})
	return c.end(g, f.Source, s, err)
}

func (g *grounder) instance(b *binding, args []program.Expr, env program.Env) (mucalc.Node, error) {
	values, err := g.machine.EvalAll(args, env, 0)
	if err != nil {
		return 0, err
	}
	key := g.machine.Heap.Tuple(values)
	n, ok := b.instances[key]
	if ok {
		return n, nil
	}
	n = g.Fixpoint(b.fixpoint.Greatest != b.outside.negated, b.outside.depth)
	b.instances[key] = n
	if g.annotated {
		g.Name(n, g.nameOf(b, values))
	}
	i := instance{b, values, n}
	if len(values) == 0 {
		g.pending = append(g.pending, i)
	} else {
		g.Defer(n, func() (mucalc.Node, error) { return g.deferredBody(i) })
	}
	return n, nil
}

// The instances after the first freeInstances may hold maxWeight elements or bytes of data in all.
// Without that, a list that grows for ever would fill the memory long before [MaxNodes].
const freeInstances, maxWeight = 1000, 32_000_000

func (g *grounder) deferredBody(i instance) (mucalc.Node, error) {
	g.instances++
	if g.instances > freeInstances {
		for _, v := range i.values {
			g.weight += g.machine.Heap.Weight(v)
		}
	}
	if g.weight > maxWeight {
		return 0, g.tooLarge("the formula's instances hold more than the limit of 32,000,000 elements")
	}
	return g.finish(g.body(i))
}

// finish defines the pending fixpoints that an expansion has left.
func (g *grounder) finish(n mucalc.Node, err error) (mucalc.Node, error) {
	for ; len(g.pending) > 0 && err == nil; g.pending = g.pending[1:] {
		var body mucalc.Node
		i := g.pending[0]
		body, err = g.body(i)
		g.Define(i.node, body)
	}
	return n, err
}

func (g *grounder) tooLarge(problem string) error {
	const advice = "if a fixpoint counts what the model does not bound, bound it with a condition on its left, as in val(n < 9) and X[n + 1]"
	return &mucalc.TooLargeError{Err: diag.Errorf(g.pos, "%s; %s", problem, advice)}
}

func (g *grounder) body(i instance) (mucalc.Node, error) {
	s := i.binding.outside
	s.env, s.bindings, s.depth = slices.Clone(s.env), i.binding, s.depth+1
	for at, param := range i.binding.fixpoint.Params {
		s.env[param.Slot] = i.values[at]
	}
	s = g.inside(s, i.binding.fixpoint.Params)
	s.least = i.binding.fixpoint.Greatest == s.negated
	body, err := g.expand(i.binding.fixpoint.Body, s)
	return g.node(body, s.least), err
}

func (g *grounder) use(f *program.Use, s scope) (meaning, error) {
	env, err := g.machine.EvalAll(f.Data, s.env, f.Prop.Slots)
	if err != nil {
		return meaning{}, err
	}
	inner := scope{env: env, depth: s.depth, negated: s.negated, least: s.least}
	if inner = g.inside(inner, f.Prop.Data); f.Prop.Predefined {
		inner.predefined = cmp.Or(s.predefined, f.Prop.Name)
	}
	if len(f.Args) > 0 {
		s.env = slices.Clone(s.env)
		for _, arg := range f.Args {
			inner.args = append(inner.args, &argument{arg, s, map[bool]meaning{}})
		}
		return g.expand(f.Prop.Body, inner)
	}
	key := closedUse{f.Prop, g.machine.Heap.Tuple(env[:len(f.Data)]), s.negated}
	n, ok := g.closed[key]
	if ok {
		return n, nil
	}
	if n, err = g.expand(f.Prop.Body, inner); err == nil {
		g.closed[key] = n
	}
	return n, err
}

func (g *grounder) param(arg *argument, negated bool) (n meaning, err error) {
	n, ok := arg.expanded[negated]
	if ok {
		return n, nil
	}
	s := arg.scope
	s.negated = negated
	if n, err = g.expand(arg.Formula, s); err == nil {
		arg.expanded[negated] = n
	}
	return n, err
}
