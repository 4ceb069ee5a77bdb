package syntax

import (
	"iter"

	"ccscheck/linda"
)

// IsFormal reports whether f matches a formal field of a request.
func (f *Field) IsFormal() bool { return f.Kind == Formal || f.Kind == Bind }

// Binds gives the variables that p binds when it gets a tuple, with the index of each one's field.
// p is a step, or the test of an [If].
func (p *Primitive) Binds(test bool) iter.Seq2[*Var, int] {
	return func(yield func(*Var, int) bool) {
		if !test && p.Op != linda.In && p.Op != linda.Read {
			return
		}
		for i, field := range p.Fields {
			if field.Var != nil && !yield(field.Var, i) {
				return
			}
		}
	}
}

// Walk visits each expression in p, at any depth, also inside `not` and CNT.
func (p *Primitive) Walk(visit func(*Expr)) {
	if p.Form == Not {
		p.Negated.Walk(visit)
	}
	for _, field := range p.Fields {
		field.Expr.Walk(visit)
	}
}

// Walk visits e, which may be nil, and each expression in it.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	if e.Op == Count {
		e.Counted.Walk(visit)
	}
	e.X.Walk(visit)
	e.Y.Walk(visit)
}
