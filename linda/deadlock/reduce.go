package deadlock

// Three reductions, each decided from the text alone. None loses a deadlock or adds one.
//
// A step that is ready, and commutes with all that other instances can do, is a persistent set by itself.
// To take it alone keeps every deadlock (Godefroid, "Partial-Order Methods for the Verification of
// Concurrent Systems", 1996). Ends and evals are such steps, and findIndependent finds more.
// The other two pick one order, or one value, where nothing can tell them apart.
//
// Each compares primitives in pairs, so the cost is quadratic in the size of the files at worst.

import (
	"slices"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// hinders lists, for an operation, those that do not commute with it when they are about the same tuple.
var hinders = map[linda.Kind][]linda.Kind{
	linda.Out:  {linda.Inp, linda.Readp},
	linda.Read: {linda.In, linda.Inp},
	linda.In:   {linda.In, linda.Inp, linda.Read, linda.Readp},
}

// findIndependent marks the primitives that no other instance can hinder or be hindered by. An in or a read
// with a formal is never one: a later out might give it another answer.
func (t *translator) findIndependent(steps, ofMain []*syntax.Primitive) {
	alone := map[*syntax.Primitive]bool{} // those of the main process, if it has just one instance
	if !slices.ContainsFunc(steps, t.mayStartMain) {
		for _, p := range ofMain {
			alone[p] = true
		}
	}
	for _, p := range steps {
		t.byOp[p.Op] = append(t.byOp[p.Op], p)
	}
	for _, p := range steps {
		if hinders[p.Op] == nil || slices.ContainsFunc(p.Fields, isFormal) {
			continue
		}
		t.independent[p] = !t.any(hinders[p.Op], func(q *syntax.Primitive) bool {
			return (!alone[p] || !alone[q]) && t.constants.mayAgree(p, q)
		})
	}
}

func isFormal(f syntax.Field) bool { return f.Kind == syntax.Formal || f.Kind == syntax.Bind }

func (t *translator) mayStartMain(p *syntax.Primitive) bool {
	return p.Op == linda.Eval && t.constants.mayAgree(p, &syntax.Primitive{Fields: []syntax.Field{{
		Kind: syntax.Value, Type: syntax.Str, Expr: &syntax.Expr{Op: syntax.Literal, Value: linda.Str(t.model.main)},
	}}})
}

// any reports whether some primitive of any file, with one of these operations, passes the test.
func (t *translator) any(ops []linda.Kind, test func(*syntax.Primitive) bool) bool {
	return slices.ContainsFunc(ops, func(op linda.Kind) bool {
		return slices.ContainsFunc(t.byOp[op], func(q *syntax.Primitive) bool { return t.halted(1) || test(q) })
	})
}

// competes reports whether p might beat, or be beaten by, a primitive of its view.
func (w *viewWriter) competes(p *syntax.Primitive) bool {
	return w.halted(len(w.survey.steps)) || slices.ContainsFunc(w.survey.steps, func(q *syntax.Primitive) bool {
		return p.Op == q.Op && w.constants.mayAgree(p, q) &&
			!slices.EqualFunc(p.Fields, q.Fields, func(f, g syntax.Field) bool { return (f.Kind == syntax.Actual) == (g.Kind == syntax.Actual) })
	})
}

// orderIsIdle reports whether r is all independent outs, whose order makes no difference.
func (w *viewWriter) orderIsIdle(r *syntax.Random) bool {
	return !slices.ContainsFunc(r.Primitives, func(p *syntax.Primitive) bool {
		return p.Op != linda.Out || !w.independent[p] || w.competes(p) ||
			slices.ContainsFunc(exprsOf(p), func(e *syntax.Expr) bool { return e.Op == syntax.Count })
	})
}

// valueIsIdle reports whether field k of p is an anonymous actual of an out that nothing ever looks at.
func (w *viewWriter) valueIsIdle(p *syntax.Primitive, k int) bool {
	if p.Op != linda.Out || p.Fields[k].Kind != syntax.Actual {
		return false
	}
	// The value that is picked beats a like out that stays anonymous, which so needs another value to go on with.
	if m := w.model; p.Fields[k].Type == syntax.Int && m.bounds.MinInt == m.bounds.MaxInt || p.Fields[k].Type == syntax.Str && len(m.strings) == 1 {
		return false
	}
	takesIt := func(q *syntax.Primitive) bool {
		return w.constants.mayAgree(p, q) && q.Fields[k].Kind != syntax.Formal && (q.Fields[k].Kind != syntax.Bind || w.used[q.Fields[k].Var])
	}
	countsIt := func(q *syntax.Primitive) bool {
		q, _ = positive(q)
		return q.Op == linda.Out && w.constants.mayAgree(p, q) && q.Fields[k].Kind == syntax.Value
	}
	return !w.any(hinders[linda.In], takesIt) && !slices.ContainsFunc(w.view.Counted, countsIt) && !w.competes(p)
}
