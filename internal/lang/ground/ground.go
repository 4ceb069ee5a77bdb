// Package ground turns a formula with data, props and negation into one without.
//
// Negations are pushed to the leaves. A prop is expanded where it is used, and its
// arguments are closures, so nothing is captured. A fixpoint with data becomes one
// fixpoint for each instance that is needed. Everything is expanded on demand and
// from left to right, and an operand that decides its connective ends the expansion.
//
// The body of an instance is deferred, so that a check can build just those that its system
// reaches. Inside one, a part that cannot be evaluated becomes a deferred body too, which gives the error.
package ground

import (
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
	notes int
	// pending holds the fixpoints without data that have no body yet.
	pending []instance
	// instances counts the deferred bodies that have been asked for, and weight their data.
	instances, weight int
	closed            map[closedUse]mucalc.Node
}

// A scope is everything that a subformula's meaning depends on.
type scope struct {
	env      program.Env
	args     []*argument
	bindings *binding
	depth    int // the number of binders around
	negated  bool
	// quantified holds the values of the quantifiers around, for notes.
	quantified *quantified
	// predefined says that the text is the prelude's.
	predefined bool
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
	expanded map[bool]mucalc.Node
}

// A closedUse is the use of a prop that has only data arguments.
type closedUse struct {
	prop    *program.Property
	data    value.Value
	negated bool
}

// Formula expands p.
func Formula(ctx context.Context, p *program.Property) (*mucalc.Formula, error) {
	return formula(ctx, p, true)
}

// WithoutNotes is like [Formula], but evidence does not name the parts of p.
func WithoutNotes(ctx context.Context, p *program.Property) (*mucalc.Formula, error) {
	return formula(ctx, p, false)
}

func formula(ctx context.Context, p *program.Property, noted bool) (*mucalc.Formula, error) {
	return mucalc.OnDemand(ctx, func(ctx context.Context) (*mucalc.Builder, mucalc.Node, error) {
		g := &grounder{noted: noted, Builder: mucalc.NewBuilder(), machine: program.NewMachine(ctx, p.NewHeap()), pos: p.Pos, closed: map[closedUse]mucalc.Node{}}
		root, err := g.finish(g.expand(p.Body, scope{env: make(program.Env, p.Slots)}))
		if tooLarge, ok := errors.AsType[*mucalc.TooLargeError](err); ok {
			err = tooLarge.Err
		}
		return g.Builder, root, err
	})
}

func constant(holds bool) mucalc.Node {
	if holds {
		return mucalc.True
	}
	return mucalc.False
}

func (g *grounder) expand(formula program.Formula, s scope) (mucalc.Node, error) {
	if g.Len()-g.notes > MaxNodes {
		return 0, g.tooLarge("the formula expands past the limit of 1,000,000 operators")
	}
	n, fault := g.expandForm(formula, s)
	if fault == nil || g.instances == 0 || limit.Reached(fault) {
		return n, fault
	}
	if _, tooLarge := errors.AsType[*mucalc.TooLargeError](fault); tooLarge {
		return n, fault
	}
	n = g.Fixpoint(true, innermost)
	g.Defer(n, func() (mucalc.Node, error) { return 0, fault })
	return n, nil
}

func (g *grounder) expandForm(formula program.Formula, s scope) (mucalc.Node, error) {
	if err := g.machine.Enter(g.pos); err != nil {
		return 0, err
	}
	defer g.machine.Leave()
	switch f := formula.(type) {
	case *program.Val:
		holds, err := g.machine.Test(f.Test, s.env)
		return constant(holds != s.negated), err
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
		return g.instance(&binding{f, s, map[value.Value]mucalc.Node{}}, f.Initial, s.env)
	case *program.Recur:
		b := s.bindings
		for b.fixpoint != f.Fixpoint {
			b = b.outside.bindings
		}
		if len(f.Args) > 0 {
			g.pos = f.Pos
		}
		return g.instance(b, f.Args, s.env)
	case *program.Use:
		return g.use(f, s)
	case program.Param:
		return g.param(s.args[f], s.negated)
	default:
		return constant((f == program.Constant(true)) != s.negated), nil
	}
}

// A gatherer collects the operands of a conjunction or a disjunction.
type gatherer struct {
	and   bool
	noted bool
	parts []mucalc.Node
}

// add expands one more operand, and reports whether the connective is still open.
func (c *gatherer) add(g *grounder, part program.Part, s scope) (bool, error) {
	n, err := g.expand(part.Formula, s)
	if err != nil || g.Plain(n) == constant(c.and) {
		return true, err
	}
	if c.noted && g.noted {
		n = g.note(n, part, s)
	}
	c.parts = append(c.parts, n)
	return g.Plain(n) != constant(!c.and), nil
}

func (g *grounder) join(and bool, parts ...mucalc.Node) mucalc.Node {
	if and {
		return g.And(parts...)
	}
	return g.Or(parts...)
}

func (g *grounder) junction(f *program.Junction, s scope) (mucalc.Node, error) {
	c := gatherer{and: f.And != s.negated}
	c.noted = c.and && !s.predefined
	for _, part := range f.Parts {
		if open, err := c.add(g, part, s); err != nil {
			return 0, err
		} else if !open {
			break
		}
	}
	return g.join(c.and, c.parts...), nil
}

func (g *grounder) quantifier(f *program.Quantifier, s scope) (mucalc.Node, error) {
	c := gatherer{and: f.All != s.negated, noted: true}
	_, err := g.machine.Each(f.Binders, s.env, func() (bool, error) {
		inner := s
		for _, b := range f.Binders {
			for _, name := range b.Names {
				inner.quantified = &quantified{name.Text, s.env[name.Slot], inner.quantified}
			}
		}
		return c.add(g, f.Body, inner)
	})
	return g.join(c.and, c.parts...), err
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
	for at, slot := range i.binding.fixpoint.Params {
		s.env[slot] = i.values[at]
	}
	return g.expand(i.binding.fixpoint.Body, s)
}

func (g *grounder) use(f *program.Use, s scope) (mucalc.Node, error) {
	env, err := g.machine.EvalAll(f.Data, s.env, f.Prop.Slots)
	if err != nil {
		return 0, err
	}
	inner := scope{env: env, depth: s.depth, negated: s.negated, predefined: f.Prop.Predefined}
	if len(f.Args) > 0 {
		s.env = slices.Clone(s.env)
		for _, arg := range f.Args {
			inner.args = append(inner.args, &argument{arg, s, map[bool]mucalc.Node{}})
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

func (g *grounder) param(arg *argument, negated bool) (n mucalc.Node, err error) {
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
