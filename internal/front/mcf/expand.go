package mcf

// Expands a formula about states into one without data or negation. Negations are pushed to the leaves.
// A fixpoint with data has an instance for each value, whose body waits until a system reaches it.

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/mucalc"
)

// The limits on one expansion.
const maxNodes, maxInstances, maxWeight = 1_000_000, 4_000_000, 4_000_000

type expander struct {
	*file
	*attempt
	*mucalc.Builder
	poll *limit.Poller
	err  error // the first, after which results mean nothing
	// doubts holds the causes of the unknowns that were settled in the parts that have been kept.
	doubts []*diag.Error
	// matching says that values are being compared with a label's.
	matching bool
	// at is the latest binder with data, for a refusal.
	at diag.Pos

	depth, classes, instances, notes, weight int
}

// A scope is everything that a subformula's meaning depends on.
type scope struct {
	env      *environment
	bindings *binding
	depth    int // the number of fixpoints around
	negated  bool
	// quantified holds the values of the quantifiers around, for notes.
	quantified *environment
}

// A binding is one evaluation of a fixpoint, with the instances that it has so far.
type binding struct {
	fixpoint  *formula
	outside   scope
	instances map[string]mucalc.Node
	// age is that of the youngest class that can be around it.
	age int
}

func (f *file) expand(ctx context.Context, a *attempt) (*mucalc.Formula, error) {
	return mucalc.OnDemand(ctx, func(ctx context.Context) (*mucalc.Builder, mucalc.Node, error) {
		e := &expander{file: f, attempt: a, poll: limit.NewPoller(ctx), at: f.Pos(f.root.from)}
		e.Builder = f.newBuilder(a.labels == nil && f.hasParameters)
		root := e.state(f.root, scope{})
		return e.Builder, root, e.finish()
	})
}

// newBuilder gives a builder that knows the names of the formula's actions and, if asked, their outlines.
func (f *file) newBuilder(outlined bool) *mucalc.Builder {
	b := mucalc.NewBuilder()
	b.Named = f.bareActions
	if outlined {
		b.Box(mucalc.Actions{Patterns: f.outlines()}, mucalc.True)
	}
	return b
}

func (e *expander) finish() error {
	if e.labels != nil && e.doubt == nil && len(e.doubts) > 0 {
		e.doubt = e.doubts[0]
	}
	return e.err
}

func (e *expander) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// spend reports whether to go on.
func (e *expander) spend(work int) bool {
	if e.err == nil {
		e.err = e.poll.Spend(work)
	}
	return e.err == nil
}

func (e *expander) tooLarge(problem string) {
	const advice = "bound its variables with a condition on the left, as in val(n < 9) && X(n + 1)"
	e.fail(&mucalc.TooLargeError{Err: diag.Errorf(e.at, "the formula expands past the limit of %s; %s", problem, advice)})
}

func (e *expander) countInstance() {
	if e.instances++; e.instances > maxInstances {
		e.tooLarge("4,000,000 instances of quantifiers")
	}
}

// settle gives a truth value, or else the guess, and notes the doubt.
func (e *expander) settle(truth value, guess bool) bool {
	if truth.kind == kindBool {
		return truth.is(true)
	}
	if e.doubts = append(e.doubts, truth.why); e.labels != nil {
		e.guessed = truth.why
	}
	return guess
}

func constant(holds bool) mucalc.Node {
	if holds {
		return mucalc.True
	}
	return mucalc.False
}

func (e *expander) join(and bool, parts ...mucalc.Node) mucalc.Node {
	if and {
		return e.And(parts...)
	}
	return e.Or(parts...)
}

func (e *expander) state(f *formula, s scope) mucalc.Node {
	if e.Len()-e.notes > maxNodes {
		e.tooLarge("1,000,000 operators")
	}
	if !e.spend(16) {
		return mucalc.False
	}
	switch f.op {
	case opVal:
		truth, doubts := e.test(f.args[0], s.env), len(e.doubts)
		n := constant(e.settle(truth, e.upper != s.negated) != s.negated)
		return e.unlessFaulty(n, doubts)
	case opNot:
		s.negated = !s.negated
		return e.state(f.parts[0], s)
	case opAnd, opOr:
		return e.junction(f, s)
	case opForall, opExists:
		return e.quantifier(f, s)
	case opBox, opDiamond:
		return e.modality(f, s)
	case opMu, opNu:
		return e.instance(&binding{f, s, map[string]mucalc.Node{}, e.classes}, f, s.env)
	case opRecur:
		b := s.bindings
		for b.fixpoint != f.fixpoint {
			b = b.outside.bindings
		}
		return e.instance(b, f, s.env)
	}
	return constant((f.op == opTrue) != s.negated)
}

// unlessFaulty gives n, unless there are new doubts in a formula that is expanded only once.
// The first of those is then an error for a system that reaches this place.
func (e *expander) unlessFaulty(n mucalc.Node, doubts int) mucalc.Node {
	if e.labels != nil || len(e.doubts) == doubts {
		return n
	}
	fault := e.doubts[doubts]
	e.doubts = e.doubts[:doubts]
	n = e.Fixpoint(true, innermost)
	e.Defer(n, func() (mucalc.Node, error) { return 0, fault })
	return n
}

// junction stops at an operand that surely decides it.
func (e *expander) junction(f *formula, s scope) mucalc.Node {
	and, before := (f.op == opAnd) != s.negated, len(e.doubts)
	var parts []mucalc.Node
	for _, part := range f.parts {
		doubts := len(e.doubts)
		n := e.state(part, s)
		if and {
			n = e.note(n, part, s)
		}
		if e.Plain(n) == constant(!and) && len(e.doubts) == doubts {
			e.doubts = e.doubts[:before]
			return n
		}
		parts = append(parts, n)
	}
	return e.join(and, parts...)
}

func (e *expander) quantifier(f *formula, s scope) mucalc.Node {
	and := (f.op == opForall) != s.negated
	e.at = e.Pos(f.from)
	var parts []mucalc.Node
	for _, i := range instances(e, f.vars, s.env, func(env *environment) mucalc.Node {
		inner := s
		inner.env = env
		for _, v := range f.vars {
			is, _ := env.find(v)
			inner.quantified = inner.quantified.with(v, is)
		}
		n := e.state(f.parts[0], inner)
		if e.Plain(n) == constant(and) {
			return n
		}
		return e.note(n, f.parts[0], inner)
	}) {
		if e.Plain(i.result) != constant(and) && e.settle(i.exists, and != e.upper) {
			parts = append(parts, i.result)
		}
	}
	return e.join(and, parts...)
}

// note lets evidence name the part that it goes through, and the values of its quantifiers.
func (e *expander) note(n mucalc.Node, part *formula, s scope) mucalc.Node {
	e.notes++
	text, negated, values := e.Text, s.negated, s.quantified
	if part.op == opNot && part.from == part.parts[0].from { // the left of =>
		negated = !negated
	}
	return e.Note(n, func() mucalc.Note {
		note := mucalc.Note{Text: text.Quote(part.from, part.to), Position: text.Pos(part.from).Place().String()}
		if negated {
			note.Text = "!(" + note.Text + ")"
		}
		for q := values; q != nil; q = q.outer {
			note.Values = append(note.Values, mucalc.Binding{Name: q.variable.name.Text, Value: describe(q.value)})
		}
		slices.Reverse(note.Values)
		return note
	})
}

func (e *expander) instance(b *binding, use *formula, env *environment) mucalc.Node {
	values := list(e.passed(b, use.args, env))
	key := values.String()
	n, ok := b.instances[key]
	if ok {
		return n
	}
	n = e.Fixpoint((b.fixpoint.op == opNu) != b.outside.negated, b.outside.depth)
	b.instances[key] = n
	s := b.outside
	s.bindings, s.depth = b, s.depth+1
	for i, v := range b.fixpoint.vars {
		s.env = s.env.with(v, values.items[i])
	}
	if use.args == nil {
		e.Define(n, e.state(b.fixpoint.parts[0], s))
		return n
	}
	e.at = e.Pos(use.from)
	if e.weight += values.size - len(values.items); e.weight > maxWeight {
		e.tooLarge("4,000,000 elements in the data of fixpoints")
	}
	e.Defer(n, func() (mucalc.Node, error) {
		for q := s.env; q != nil; q = q.outer {
			if q.value.class != nil && q.value.class.dropped { // so nothing leads here
				return mucalc.False, nil
			}
		}
		body := e.state(b.fixpoint.parts[0], s)
		return body, e.finish()
	})
	return n
}
