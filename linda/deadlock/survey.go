package deadlock

// What the translation must know of all the files before it writes any of them.

import (
	"math"
	"math/big"
	"slices"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A survey lists the parts of a view.
type survey struct {
	// steps holds the primitives that make requests, so not those under CNT.
	steps []*syntax.Primitive
	// exprs holds every expression and subexpression.
	exprs []*syntax.Expr
}

func surveyOf(view *syntax.View) *survey {
	s := &survey{}
	for _, p := range view.Processes {
		s.body(p.Body)
	}
	return s
}

func (s *survey) body(b *syntax.Body) {
	s.sequence(b.Steps)
	switch tail := b.Tail.(type) {
	case *syntax.If:
		if tail.Test != nil {
			s.sequence([]syntax.Step{tail.Test})
		}
		s.expr(tail.Cond)
		s.body(tail.Then)
		s.body(tail.Else)
	case *syntax.Choice:
		for _, alternative := range tail.Alternatives {
			s.body(alternative)
		}
	}
}

func (s *survey) sequence(steps []syntax.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *syntax.Primitive:
			s.steps = append(s.steps, step)
			s.fields(step)
		case *syntax.Random:
			for _, p := range step.Primitives {
				s.sequence([]syntax.Step{p})
			}
		case *syntax.Rep:
			s.sequence(step.Steps)
		}
	}
}

func (s *survey) fields(p *syntax.Primitive) {
	p, _ = positive(p)
	for _, f := range p.Fields {
		s.expr(f.Expr)
	}
}

func (s *survey) expr(e *syntax.Expr) {
	if e == nil {
		return
	}
	s.exprs = append(s.exprs, e)
	s.expr(e.X)
	s.expr(e.Y)
	if e.Op == syntax.Count {
		s.fields(e.Counted)
	}
}

// exprsOf gives every expression and subexpression in the fields of p.
func exprsOf(p *syntax.Primitive) []*syntax.Expr {
	var s survey
	s.fields(p)
	return s.exprs
}

// positive strips each `not` from p, and reports whether there was an even number.
func positive(p *syntax.Primitive) (_ *syntax.Primitive, even bool) {
	for even = true; p.Form == syntax.Not; even = !even {
		p = p.Negated
	}
	return p, even
}

// constants remembers the expressions that have been folded. One that is not constant has nil.
type constants map[*syntax.Expr]*linda.Field

// of gives the value of an integer or a string that needs no variable and meets no error.
func (c constants) of(e *syntax.Expr) (linda.Field, bool) {
	value, known := c[e]
	if !known {
		value = c.fold(e)
		c[e] = value
	}
	if value == nil {
		return linda.Field{}, false
	}
	return *value, true
}

func (c constants) fold(e *syntax.Expr) *linda.Field {
	if e.Op == syntax.Literal {
		return &e.Value
	}
	if e.Type != syntax.Int || e.X == nil {
		return nil
	}
	x, ok := c.of(e.X)
	y := x
	if e.Y == nil {
		x = linda.Int(0)
	} else if ok {
		y, ok = c.of(e.Y)
	}
	a, b := big.NewInt(x.Int64()), big.NewInt(y.Int64())
	switch {
	case !ok:
		return nil
	case e.Op == syntax.Add || e.Op == syntax.Plus:
		a.Add(a, b)
	case e.Op == syntax.Sub || e.Op == syntax.Minus:
		a.Sub(a, b)
	case e.Op == syntax.Mul:
		a.Mul(a, b)
	case b.Sign() <= 0: // big rounds down only for a positive divisor; the model does the rest
		return nil
	case e.Op == syntax.Div:
		a.Div(a, b)
	default:
		a.Mod(a, b)
	}
	if !a.IsInt64() {
		return nil
	}
	return new(linda.Int(a.Int64()))
}

// mayAgree reports whether some tuple could fit the fields of both p and q, taking formals as open fields.
func (c constants) mayAgree(p, q *syntax.Primitive) bool {
	return slices.EqualFunc(p.Fields, q.Fields, func(f, g syntax.Field) bool {
		if f.Type != g.Type || f.Kind != syntax.Value || g.Kind != syntax.Value {
			return f.Type == g.Type
		}
		x, knowsX := c.of(f.Expr)
		y, knowsY := c.of(g.Expr)
		return !knowsX || !knowsY || x == y
	})
}

// magnitude gives the absolute value of n, held far enough below the greatest integer to add to.
func magnitude(n int64) int64 {
	const most = math.MaxInt64 - 2*headroom
	return min(most, max(n, -max(n, -most)))
}
