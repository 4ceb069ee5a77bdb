package interference

// Composing the units' functions, by running them on terms. A unit whose terms' bounds do not rule out
// a stop or a divergence is doubted. The terms are right for every run that has neither.

import (
	"cmp"

	"ccscheck/internal/front/svl"
)

// maxRounds bounds the rounds that are unrolled, of all loops together.
const maxRounds = 100_000

type composer struct {
	*analysis
	terms   []*term // by cell
	rounds  int
	doubted bool
}

// compose gives the last value of each cell.
func (a *analysis) compose() []*term {
	c := &composer{analysis: a, terms: make([]*term, len(a.cells))}
	for i, cell := range a.cells[:a.shared] {
		r := cell.Variable.Values
		c.terms[i] = finish(&term{shape: variable, low: float64(r.Low), high: float64(r.High), text: cell.String(), binds: primary, rank: i})
	}
	for _, u := range a.top.units {
		c.doubted = false
		c.run([]*unit{u})
		u.doubted = c.doubted
	}
	return c.terms
}

func (c *composer) doubt(unsure bool) { c.doubted = c.doubted || unsure }

func (c *composer) run(units []*unit) {
	for _, u := range units {
		if !c.spend(64 + 16*len(u.writes)) {
			return
		}
		switch s := u.stmt; s.Kind {
		case svl.Declare:
			for i, cell := range u.writes {
				c.terms[cell] = number(s.Target.Variable.Initial[i])
			}
		case svl.Assign:
			c.assign(s.Target, c.eval(s.Expr))
		case svl.Assert:
			c.doubt(truth(c.eval(s.Expr)).low == 0)
		case svl.If:
			c.branch(u)
		case svl.While:
			c.loop(u)
		default:
			c.run(u.bodies[0].units)
		}
	}
}

func (c *composer) eval(e *svl.Expr) *term {
	switch e.Op {
	case svl.Number:
		return number(e.Value)
	case svl.Ref:
		var value *term
		c.eachCell(e, func(cell int, chosen *term) {
			if value == nil {
				value = c.terms[cell]
			}
			value = choose(chosen, c.terms[cell], value)
		})
		return cmp.Or(value, unbounded())
	case svl.Not:
		return not(c.eval(e.Args[0]))
	}
	a, b := c.eval(e.Args[0]), c.eval(e.Args[1])
	result := apply(e.Op, a, b)
	c.doubt(result.isHuge() || (e.Op == svl.Divide || e.Op == svl.Remainder) && b.low <= 0 && 0 <= b.high)
	return result
}

// eachCell visits the cells that a reference may stand for, last first, with the test that it does.
func (c *composer) eachCell(ref *svl.Expr, visit func(cell int, chosen *term)) {
	v := ref.Variable
	if v.Indices == nil {
		visit(c.first[v], number(1))
		return
	}
	index := c.eval(ref.Args[0])
	c.doubt(!index.within(*v.Indices))
	for i := min(index.high, float64(v.Indices.High)); i >= max(index.low, float64(v.Indices.Low)) && c.spend(64); i-- {
		visit(c.cell(svl.Cell{Variable: v, Index: int64(i)}), compare(svl.Equal, index, number(int64(i))))
	}
}

func (c *composer) assign(target *svl.Expr, value *term) {
	if v := target.Variable; v.Wraps {
		value = wrap(value, *v.Values)
	} else if v.Values != nil && !value.within(*v.Values) {
		if c.doubted = true; value.shape == opaque {
			value = anyOf(v)
		}
	}
	c.eachCell(target, func(cell int, chosen *term) { c.terms[cell] = choose(chosen, value, c.terms[cell]) })
}

func anyOf(v *svl.Variable) *term {
	if v.Values == nil {
		return unbounded()
	}
	return unknown(float64(v.Values.Low), float64(v.Values.High))
}

// swap gives some cells other terms, if there are any, and gives those that they had.
func (c *composer) swap(cells set, terms []*term) []*term {
	old := make([]*term, len(cells))
	for i, cell := range cells {
		if old[i] = c.terms[cell]; terms != nil {
			c.terms[cell] = terms[i]
		}
	}
	return old
}

func (c *composer) branch(u *unit) {
	test := truth(c.eval(u.stmt.Expr))
	if test.isNumber() {
		c.run(u.bodies[1-test.constant].units)
		return
	}
	before := c.swap(u.writes, nil)
	c.run(u.bodies[0].units)
	yes := c.swap(u.writes, before)
	c.run(u.bodies[1].units)
	for i, cell := range u.writes {
		c.terms[cell] = choose(test, yes[i], c.terms[cell])
	}
}

// loop unrolls the rounds that are certain, and then uses the forms that the loop's table gave.
func (c *composer) loop(u *unit) {
	test := truth(c.eval(u.stmt.Expr))
	for ; test.text == "1" && c.rounds < maxRounds && c.err == nil; test = truth(c.eval(u.stmt.Expr)) {
		c.rounds++
		c.run(u.bodies[0].units)
	}
	if test.text == "0" {
		return
	}
	c.doubt(!u.total)
	after := make([]*term, len(u.writes))
	for i, cell := range u.writes {
		f, v := u.forms[cell], c.cells[cell].Variable
		if f == nil {
			after[i] = anyOf(v)
			continue
		}
		parts := make([]multiple, len(f.cells))
		for at, input := range f.cells {
			parts[at] = multiple{f.factors[at], c.terms[input]}
		}
		if after[i] = total(f.constant, parts...); v.Wraps {
			after[i] = wrap(after[i], *v.Values)
		}
		if f.guarded {
			after[i] = choose(test, after[i], c.terms[cell])
		}
	}
	c.swap(u.writes, after)
}
