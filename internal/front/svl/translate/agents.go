package translate

// A routine's graph as agents. Each action is an agent, whose parameters are the thread's and its live variables.
// Local work is substituted into the arguments of the next call, unless paths join there.

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/svl"
)

// Past these, local work gets an agent of its own.
const deepestInline, largestInline = 6, 24

// A place is an agent that stands for a node.
type place struct {
	*node
	*routine
	system    *system
	agent     string
	variables []*svl.Variable // after the thread's parameters
}

type routineWriter struct {
	*system
	routine *routine
	prefix  string
	places  map[*node]*place
	pending []*place
	// continuations holds each action's channel with the agents that may follow it.
	continuations map[string]bool
	callees       []string
}

// bindings gives the values that local work has given to variables since the agent began.
type bindings map[*svl.Variable]*svl.Expr

// writeRoutine gives the agent that a routine starts as.
func (s *system) writeRoutine(r *routine) string {
	w := routineWriter{system: s, routine: r, places: map[*node]*place{}, continuations: map[string]bool{}}
	w.prefix = s.name + "-" + strings.ReplaceAll(r.name, " ", "-")
	for s.prefixes[w.prefix] {
		w.prefix += "#"
	}
	s.prefixes[w.prefix], r.start.before = true, append(r.start.before, nil)
	s.out.Put(r.start.pos, "\n", w.prefix, s.arguments(refs(r.params()), nil), " = ")
	w.inline(r.start, bindings{}, 1)
	s.out.Add(";\n")
	for i := 0; i < len(w.pending) && s.err == nil; i++ {
		w.define(w.pending[i])
	}
	return w.prefix
}

func (w *routineWriter) call(n *node, values bindings) {
	p := w.places[n]
	if p == nil {
		p = &place{n, w.routine, w.system, w.prefix + "-" + strconv.Itoa(len(w.pending)+1), n.kept(w.order)}
		w.places[n], w.pending, w.result.places[p.agent] = p, append(w.pending, p), p
		if n.channel == svl.Overflow {
			w.overflows = append(w.overflows, p)
		}
	}
	w.callees = append(w.callees, p.agent)
	args := refs(slices.Concat(w.routine.params(), p.variables))
	if n.readsRow() {
		args = append(args, n.place)
	}
	w.out.Put(n.pos, p.agent, w.arguments(args, values))
}

func (w *routineWriter) define(p *place) {
	n := p.node
	params := refs(slices.Concat(w.routine.params(), p.variables))
	if n.readsRow() {
		params = append(params, ref(w.rowPlace))
	}
	w.out.Put(n.pos, p.agent, w.arguments(params, nil), " = ")
	switch n.kind {
	case action:
		w.action(n)
	case halt: // it keeps its place in the network, and its name
		w.out.Add("halt![", w.exprs(append([]*svl.Expr{text(quoted(p.agent))}, refs(w.routine.params())...)), "].0")
	case choice:
		for i, next := range n.next {
			if i > 0 {
				w.out.Add(" + ")
			}
			w.inline(next, bindings{}, 1)
		}
	case pick:
		w.out.Add("sum ", w.nameOf(n.variable), " in ", n.variable.Values.String(), " . ")
		w.inline(n.next[0], bindings{}, 1)
	case pass:
		w.inline(n.next[0], bindings{}, 1)
	case assign, branch:
		w.inline(n, bindings{}, 0)
	}
	w.out.Add(";\n")
	if w.out.Len() > maxText {
		w.tooLarge(n.pos)
	}
}

func (w *routineWriter) action(n *node) {
	w.out.Add(n.channel)
	if len(n.indices) > 0 {
		w.out.Add("[", w.exprs(n.indices), "]")
	}
	switch {
	case n.readsRow():
		row := w.nameOf(w.row)
		w.out.Add("(", row, ").(sum ", w.nameOf(n.variable), " in [", row, "[", w.nameOf(w.rowPlace), "]] . ")
	case n.place != nil:
		w.out.Add("(", w.expr(n.place), ", ", w.expr(n.value), ").")
	case n.value != nil:
		w.out.Add("(", w.expr(n.value), ").")
	case n.variable != nil:
		w.out.Add("(", w.nameOf(n.variable), ").")
	default:
		w.out.Add(".")
	}
	out, next := w.out, new(diag.Translation)
	w.out, w.callees = next, nil
	w.inline(n.next[0], bindings{}, 1)
	w.out = out
	// Prefixes that go on alike would be one state, which has only one position.
	if key := n.channel + strings.Join(w.callees, " "); w.continuations[key] {
		w.call(&node{pos: n.pos, next: n.next, live: n.next[0].live}, nil)
	} else {
		w.continuations[key] = true
		w.out.Append(next)
	}
	if n.readsRow() {
		w.out.Add(")")
	}
}

// inline writes the process from a node on. At depth 0 the node is that of the agent being defined.
func (w *routineWriter) inline(n *node, values bindings, depth int) {
	for ; depth == 0 || len(n.before) == 1 && depth <= deepestInline; depth = max(depth, 1) {
		if n.kind == assign && !n.next[0].live[n.variable] {
			n = n.next[0]
			continue
		} else if n.kind != assign && n.kind != branch {
			break
		}
		value, size := values.substitute(n.value), 0
		if value.Walk(func(*svl.Expr) { size++ }); depth > 0 && size > largestInline {
			break
		}
		switch {
		case n.kind == assign:
			values[n.variable], n = value, n.next[0]
		case value.Op == svl.Number && value.Value != 0:
			n = n.next[0]
		case value.Op == svl.Number:
			n = n.next[1]
		default:
			w.out.Put(n.pos, "(if ", w.test(value), " then ")
			w.inline(n.next[0], maps.Clone(values), depth+1)
			w.out.Add(" else ")
			w.inline(n.next[1], values, depth+1)
			w.out.Add(")")
			return
		}
	}
	w.call(n, values)
}

func (values bindings) substitute(e *svl.Expr) *svl.Expr {
	if e.Op == svl.Ref && values[e.Variable] != nil {
		return values[e.Variable]
	} else if len(e.Args) == 0 {
		return e
	}
	args := make([]*svl.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = values.substitute(arg)
	}
	if e.Op < literal {
		return compose(e.Op, args...)
	}
	return &svl.Expr{Op: e.Op, Args: args}
}

func refs(variables []*svl.Variable) (list []*svl.Expr) {
	for _, v := range variables {
		list = append(list, ref(v))
	}
	return list
}

func (t *translator) arguments(args []*svl.Expr, values bindings) string {
	if len(args) == 0 {
		return ""
	}
	return "(" + t.exprs(values.substitute(list(args...)).Args) + ")"
}
