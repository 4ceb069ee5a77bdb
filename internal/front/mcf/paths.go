package mcf

// Paths become fixpoints. For diamonds, with boxes dual:
//
//	<R.S>f = <R><S>f             <R*>f = mu X. f || <R>X
//	<R+S>f = <R>f || <S>f        <R+>f = mu X. <R>(f || X)

import (
	"slices"

	"ccscheck/mucalc"
)

// innermost is the depth of the fixpoints of paths. None of them has a binder inside that uses it.
const innermost = 1 << 30

// A route is a path with its steps evaluated.
type route struct {
	op    operator
	parts []route
	step  labelSet
	// blocked says that no system can take it.
	blocked bool
}

// modality leaves its body alone if the path is surely blocked, as when no label has a class's values.
func (e *expander) modality(f *formula, s scope) mucalc.Node {
	box, doubts := (f.op == opBox) != s.negated, len(e.doubts)
	r := e.route(f.path, s.env, box != e.upper)
	if e.labels == nil && len(e.doubts) > doubts {
		return e.unlessFaulty(mucalc.False, doubts)
	}
	if r.blocked && s.env != nil && len(e.doubts) == doubts {
		return constant(box)
	}
	return e.along(r, box, e.state(f.parts[0], s))
}

func (e *expander) route(f *formula, env *environment, wide bool) route {
	r := route{op: f.op}
	if f.op < opChoice {
		r.step = e.labelsOf(f, env, wide)
		r.blocked = r.step.isEmpty()
		return r
	}
	before := len(e.doubts)
	for _, part := range f.parts {
		doubts := len(e.doubts)
		next := e.route(part, env, wide)
		if f.op == opSequence && next.blocked && env != nil && len(e.doubts) == doubts {
			e.doubts = e.doubts[:before]
			return next
		}
		r.parts = append(r.parts, next)
	}
	r.blocked = f.op != opStar && !slices.ContainsFunc(r.parts, func(part route) bool { return !part.blocked })
	return r
}

func (e *expander) along(r route, box bool, then mucalc.Node) mucalc.Node {
	switch r.op {
	case opSequence:
		for _, part := range slices.Backward(r.parts) {
			then = e.along(part, box, then)
		}
		return then
	case opChoice:
		var choices []mucalc.Node
		for _, part := range r.parts {
			choices = append(choices, e.along(part, box, then))
		}
		return e.join(box, choices...)
	case opStar, opPlus:
		if e.labels != nil && e.Plain(then) == constant(box) {
			return then
		}
		x := e.Fixpoint(box, innermost)
		if r.op == opStar {
			e.Define(x, e.join(box, then, e.along(r.parts[0], box, x)))
		} else {
			e.Define(x, e.along(r.parts[0], box, e.join(box, then, x)))
		}
		return x
	}
	switch {
	case !e.spend(8*len(r.step.labels)) || r.blocked && e.labels != nil:
		return constant(box)
	case box:
		return e.Box(r.step.actions(), then)
	}
	return e.Diamond(r.step.actions(), then)
}
