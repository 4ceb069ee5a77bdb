package program

// A queue is an agent that only appends to one of its parameters, a list, and takes from that list's front:
//
//	Fifo(i, q) = if size(q) < 2 then put[i](m).Fifo(i, q + [m]) + if q != [] then 'get[i](head(q)).Fifo(i, tail(q));
//
// Each input appends, and sees nothing of the list but whether it is below one capacity. Each other prefix takes, and sees
// nothing but the first item, and whether the list has one least length. No other parameter changes.
//
// So an append and a take that are both offered commute, whatever the messages are and however long the list can get.
// Appends never change which takes are offered, once one is, and takes never change which appends are, once one is.

import (
	"math"
	"slices"

	"ccscheck/internal/lang/value"
)

// IsQueue reports whether a call is one of a queue. It fails only at a bound.
func (f *Forecaster) IsQueue(a *Agent, args []value.Value) bool {
	for list, arg := range args {
		if arg.Kind() != value.KindList {
			continue
		}
		env := slices.Repeat(Env{unknown}, a.Body.Slots)
		copy(env, args)
		env[list] = unknown
		test := queueTest{Forecaster: f, agent: a, list: list, env: env, found: map[bool]lengths{}}
		if test.passes(a.Body.Proc, guards{lengths: lengths{0, math.MaxInt64}}) {
			return true
		}
	}
	return false
}

// lengths are those of the list from least to most.
type lengths struct{ least, most int64 }

// guards is what the tests around a prefix ask of the list.
type guards struct {
	lengths
	// readFront says that one of them reads the first item.
	readFront bool
}

type queueTest struct {
	*Forecaster
	agent *Agent
	// list is the parameter's slot. The environment has the values of the others.
	list int
	env  Env
	// found holds the lengths at which the appends, under true, and the takes are offered.
	found map[bool]lengths
}

func (t *queueTest) passes(proc Proc, g guards) bool {
	t.Steps++
	switch p := proc.(type) {
	case Nil:
		return true
	case *Compose:
		return !p.Parallel && !slices.ContainsFunc(p.Parts, func(part Proc) bool { return !t.passes(part, g) })
	case *Over:
		readsList := slices.ContainsFunc(p.Binders, func(b Binder) bool { return slices.Contains(b.reads(), t.list) })
		return !p.Parallel && !readsList && t.passes(p.Body, g)
	case *If:
		return t.passesIf(p, g)
	case *Prefix:
		return t.passesPrefix(p, g)
	}
	return false
}

func (t *queueTest) passesIf(p *If, g guards) bool {
	tests := p.trees
	if !p.isLet {
		tests = conjuncts(p.trees[0])
	}
	inner := g
	for _, test := range tests {
		if !p.isLet && t.isFalse(test) {
			return t.passes(p.Else, inner)
		}
		if within, isBound := t.lengthsOf(test); isBound && !p.isLet && p.Else == (Nil{}) {
			inner.least, inner.most = max(inner.least, within.least), min(inner.most, within.most)
		} else if readsSlot(test, t.list) {
			if inner.readFront = true; inner.least == 0 || !t.readsOnlyFront(test) {
				return false
			}
		}
	}
	return t.passes(p.Then, inner) && t.passes(p.Else, inner)
}

func conjuncts(n *node) (list []*node) {
	for ; n.op == opAnd; n = n.parts[0] {
		list = append(list, n.parts[1])
	}
	list = append(list, n)
	slices.Reverse(list)
	return list
}

func readsSlot(n *node, slot int) bool { return slices.Contains(freeSlots(n), slot) }

func isSlot(n *node, slot int) bool { return n.op == opVariable && n.slot == slot }

// simpleValue gives that of a literal, a constant or another parameter, and else unknown.
func (t *queueTest) simpleValue(n *node) value.Value {
	switch {
	case n.op == opLiteral:
		return n.value
	case n.op == opVariable:
		return t.env[n.slot]
	case n.op == opConstant && n.constant.inline:
		return n.constant.value
	}
	return unknown
}

func (t *queueTest) isFalse(n *node) bool {
	if n.op == opNot {
		return t.simpleValue(n.parts[0]) == value.True
	}
	return t.simpleValue(n) == value.False
}

// integer evaluates sums, differences and products of simple values that are not large.
func (t *queueTest) integer(n *node, depth int) (result int64, ok bool) {
	const largest, deepest = 1 << 30, 8
	if v := t.simpleValue(n); v != unknown && v.IsSmall() {
		result, ok = int64(v)>>1, true
	} else if n.op == opBinary && depth < deepest {
		a, hasLeft := t.integer(n.parts[0], depth+1)
		b, hasRight := t.integer(n.parts[1], depth+1)
		result, ok = map[string]int64{"+": a + b, "-": a - b, "*": a * b}[n.name]
		ok = ok && hasLeft && hasRight
	}
	return result, ok && -largest < result && result < largest
}

// lengthsOf takes a test such as `q != []` or `size(q) < 2`.
func (t *queueTest) lengthsOf(n *node) (within lengths, isBound bool) {
	if n.op != opBinary {
		return within, false
	}
	left, right, op := n.parts[0], n.parts[1], n.name
	if !readsSlot(left, t.list) {
		left, right, op = right, left, map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}[op]
	}
	bound, isKnown := t.integer(right, 0)
	isSize := left.op == opBuiltin && left.name == "size" && isSlot(left.parts[0], t.list) && isKnown
	isEmpty := isSlot(left, t.list) && isEmptyList(right)
	switch {
	case op == "!=" && (isEmpty || isSize && bound == 0):
		return lengths{1, math.MaxInt64}, true
	case op == "<":
		return lengths{0, bound - 1}, isSize
	case op == "<=":
		return lengths{0, bound}, isSize
	case op == ">":
		return lengths{bound + 1, math.MaxInt64}, isSize
	}
	return lengths{bound, math.MaxInt64}, isSize && op == ">="
}

func (t *queueTest) readsOnlyFront(n *node) bool {
	for stack := []*node{n}; len(stack) > 0; {
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
		isFront := n.op == opBuiltin && n.name == "head" || n.op == opIndex && t.simpleValue(n.parts[1]) == value.Small(0)
		if isSlot(n, t.list) {
			return false
		} else if !isFront || !isSlot(n.parts[0], t.list) {
			n.eachChild(func(child *node) { stack = append(stack, child) })
		}
	}
	return true
}

func (t *queueTest) passesPrefix(p *Prefix, g guards) bool {
	// inNext gives the slot that a parameter has after the prefix, or none that any variable has.
	inNext := func(param int) int {
		if at := slices.Index(p.Captures, param); at >= 0 {
			return p.Next.Captured[at]
		}
		return -1
	}
	call, isCall := p.Next.Proc.(*Call)
	if !isCall || call.Agent != t.agent {
		return false
	}
	for param, arg := range call.Args {
		if param != t.list && !isSlot(arg.tree, inNext(param)) {
			return false
		}
	}
	appends := p.Direction == Input
	if earlier, met := t.found[appends]; met && earlier != g.lengths {
		return false
	}
	t.found[appends] = g.lengths
	if appends {
		return g.least == 0 && !g.readFront && t.isAppend(p, call.Args[t.list].tree, inNext(t.list))
	}
	readsMore := slices.ContainsFunc(slices.Concat(p.Port.Indices, p.Values), func(e Expr) bool { return !t.readsOnlyFront(e.tree) })
	return g.least > 0 && g.most == math.MaxInt64 && !readsMore && isTail(call.Args[t.list].tree, inNext(t.list))
}

// isAppend takes the list's next value, and its slot after the prefix.
func (t *queueTest) isAppend(p *Prefix, next *node, list int) bool {
	if next.op != opBinary || next.name != "+" || !isSlot(next.parts[0], list) {
		return false
	}
	others := []*node{next.parts[1]}
	for _, v := range p.Variables {
		if others = append(others, v.pinned...); v.Domain != nil {
			others = append(others, v.Domain.tree)
		}
	}
	inIndex := slices.ContainsFunc(p.Port.Indices, func(e Expr) bool { return readsSlot(e.tree, t.list) })
	return !inIndex && !slices.Contains(freeSlots(others...), list)
}

func isTail(next *node, list int) bool {
	if next.op != opBuiltin {
		return false
	}
	dropsOne := next.name == "drop" && next.parts[0].op == opLiteral && next.parts[0].value == value.Small(1)
	return (next.name == "tail" || dropsOne) && isSlot(next.parts[len(next.parts)-1], list)
}
