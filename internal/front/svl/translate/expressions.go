package translate

// Expressions as graphs. An evaluation goes from left to right, and reads each cell at most once.
// Whether two indices are the same cell, and whether a short cut skipped a read, may be known only as it runs.

import (
	"math"
	"slices"

	"ccscheck/internal/front/svl"
)

type evaluation struct {
	*builder
	start *node // where the variables of reads that may be skipped get a value
	reads []*read
	// optional counts the right operands of && and || around the code. Those before have ended.
	optional int
}

type read struct {
	of, into *svl.Variable
	index    *svl.Expr
	optional int
	// skippable says that later code may run without it. Then done tells whether it ran.
	skippable bool
	done      *svl.Variable
}

func (b *builder) evaluation() *evaluation {
	e := &evaluation{builder: b, start: b.label()}
	b.jump(e.start)
	e.start.next = []*node{b.at}
	return e
}

// clear makes a variable 0 from the start of the evaluation.
func (e *evaluation) clear(v *svl.Variable) {
	e.start.next[0] = &node{kind: assign, pos: e.pos, variable: v, value: number(0), next: slices.Clone(e.start.next)}
}

// needsCode reports whether an expression reads a shared variable or may fail.
func (e *evaluation) needsCode(x *svl.Expr) (needs bool) {
	x.Walk(func(x *svl.Expr) {
		needs = needs || x.Op == svl.Divide || x.Op == svl.Remainder || x.Op == svl.Ref && (e.isShared(x.Variable) || len(x.Args) > 0)
	})
	return needs
}

func (e *evaluation) test(x *svl.Expr, yes, no *node) {
	switch {
	case x.Op == svl.Not:
		e.test(x.Args[0], no, yes)
	case (x.Op == svl.And || x.Op == svl.Or) && e.needsCode(x.Args[1]):
		second := e.label()
		if x.Op == svl.And {
			e.test(x.Args[0], second, no)
		} else {
			e.test(x.Args[0], yes, second)
		}
		e.at = second
		e.optional++
		e.test(x.Args[1], yes, no)
		e.optional--
		for _, r := range e.reads {
			r.skippable = r.skippable || r.optional > e.optional
		}
	default:
		e.fork(e.value(x), yes, no)
	}
}

// value adds the steps of an expression, and gives its value in terms of local variables.
func (e *evaluation) value(x *svl.Expr) *svl.Expr {
	switch {
	case x.Op == svl.Number:
		return x
	case x.Op == svl.Ref:
		return e.load(x)
	case (x.Op == svl.And || x.Op == svl.Or) && e.needsCode(x.Args[1]):
		result, outcomes, after := e.temporary("", &svl.Range{High: 1}), []*node{e.label(), e.label()}, e.label()
		e.clear(result)
		e.test(x, outcomes[1], outcomes[0])
		for value, outcome := range outcomes {
			e.at = outcome
			e.set(result, number(int64(value)))
			e.jump(after)
		}
		e.at = after
		return ref(result)
	}
	args := make([]*svl.Expr, len(x.Args))
	for i, arg := range x.Args {
		args[i] = e.value(arg)
	}
	if x.Op == svl.Divide || x.Op == svl.Remainder {
		e.pos = x.Pos
		e.require(compose(svl.Unequal, args[1], number(0)), svl.Error, "a division by zero")
	}
	return compose(x.Op, args...)
}

// index gives the index of a reference, which is then in range, or nil if it has none.
func (e *evaluation) index(x *svl.Expr) *svl.Expr {
	if x.Variable.Indices == nil {
		return nil
	}
	index := e.value(x.Args[0])
	e.pos = x.Pos
	e.require(within(index, *x.Variable.Indices), svl.Error, "an index outside "+x.Variable.Text)
	return index
}

func (e *evaluation) load(x *svl.Expr) *svl.Expr {
	v, index := x.Variable, e.index(x)
	if !e.isShared(v) && index == nil {
		return x
	} else if !e.isShared(v) {
		return &svl.Expr{Op: elementOf, Variable: v, Args: []*svl.Expr{ref(v), offset(svl.Subtract, index, number(v.Indices.Low))}}
	}
	own, after := &read{of: v, into: e.temporary(v.Text, v.Values), index: index, optional: e.optional}, e.label()
	e.pos = x.Pos
	var reuses [][2]*svl.Expr // a test, and the value if it holds
	for _, earlier := range e.reads {
		if earlier.of != v {
			continue
		}
		same := number(1)
		if !alike(earlier.index, index) {
			same = compose(svl.Equal, earlier.index, index)
		}
		if same.Op == svl.Number && same.Value == 0 {
			continue
		} else if earlier.skippable {
			same = compose(svl.And, ref(earlier.done), same)
		} else if same.Op == svl.Number {
			return ref(earlier.into)
		}
		reuses = append(reuses, [2]*svl.Expr{same, ref(earlier.into)})
	}
	for _, reuse := range reuses {
		yes, no := e.label(), e.label()
		e.fork(reuse[0], yes, no)
		e.at = yes
		e.set(own.into, reuse[1])
		e.jump(after)
		e.at = no
	}
	e.access("read?", v, index, &node{variable: own.into})
	e.jump(after)
	if e.at, e.reads = after, append(e.reads, own); e.optional > 0 {
		own.done = e.temporary("", &svl.Range{High: 1})
		e.clear(own.done)
		e.clear(own.into)
		e.set(own.done, number(1))
	}
	return ref(own.into)
}

// alike reports whether two expressions, which may be nil, are written the same.
func alike(a, b *svl.Expr) bool {
	return a == b || a.Op == b.Op && a.Value == b.Value && a.Variable == b.Variable && slices.EqualFunc(a.Args, b.Args, alike)
}

// offset adds or subtracts a number, unless that is 0.
func offset(op svl.Op, e, by *svl.Expr) *svl.Expr {
	if by.Value == 0 {
		return e
	}
	return compose(op, e, by)
}

// within gives the test that a value is in a range, without the bounds that it is known to keep.
func within(e *svl.Expr, r svl.Range) *svl.Expr {
	known, bounded := bounds(e)
	var tests []*svl.Expr
	if !bounded || known.Low < r.Low {
		tests = append(tests, compose(svl.AtLeast, e, number(r.Low)))
	}
	if !bounded || known.High > r.High {
		tests = append(tests, compose(svl.AtMost, e, number(r.High)))
	}
	switch len(tests) {
	case 0:
		return number(1)
	case 1:
		return tests[0]
	}
	return compose(svl.And, tests...)
}

// bounds gives a range of 32 bits that holds every value of an expression, if it can.
func bounds(e *svl.Expr) (r svl.Range, bounded bool) {
	switch {
	case e.Op == svl.Number:
		r = svl.Range{Low: e.Value, High: e.Value}
	case e.Op.IsTest():
		r = svl.Range{High: 1}
	case (e.Op == svl.Ref || e.Op == elementOf) && e.Variable.Values != nil:
		r = *e.Variable.Values
	case e.Op == svl.Remainder && e.Args[1].Op == svl.Number && e.Args[1].Value > 0:
		r = svl.Range{High: e.Args[1].Value - 1}
	case e.Op == svl.Add || e.Op == svl.Subtract || e.Op == svl.Multiply || e.Op == svl.Min || e.Op == svl.Max:
		a, first := bounds(e.Args[0])
		b, second := bounds(e.Args[1])
		if !first || !second {
			return r, false
		}
		r = svl.Range{Low: math.MaxInt64, High: math.MinInt64}
		for _, corner := range [][2]int64{{a.Low, b.Low}, {a.Low, b.High}, {a.High, b.Low}, {a.High, b.High}} {
			value, _ := e.Op.Apply(corner[0], corner[1]) // 32 bits cannot overflow 64
			r = svl.Range{Low: min(r.Low, value), High: max(r.High, value)}
		}
	default:
		return r, false
	}
	return r, math.MinInt32 <= r.Low && r.High <= math.MaxInt32
}
