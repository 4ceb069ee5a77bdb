package deadlock

// Expressions, fields and counts, as data of the model.

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A term is the text of an expression. One that may fail can have the values undefined and tooLarge.
type term struct {
	text    string
	mayFail bool
}

var (
	kindSymbols = map[linda.Kind]string{
		linda.Out: "Out", linda.In: "In", linda.Read: "Read", linda.Inp: "Inp", linda.Readp: "Readp", linda.Eval: "Eval", linda.End: "End",
	}
	actualSymbols = map[syntax.Type]string{syntax.Int: "anyInt", syntax.Str: "anyStr"}
	formalSymbols = map[syntax.Type]string{syntax.Int: "formalInt", syntax.Str: "formalStr"}
)

// operators gives each binary operator as the model's own sign, if that cannot fail, and as calls that pass a failure on.
var operators = map[syntax.Op]struct{ sign, calls string }{
	syntax.Add: {"", "plus(%s, %s)"},
	syntax.Sub: {"", "minus(%s, %s)"},
	syntax.Mul: {"", "times(%s, %s)"},
	syntax.Div: {"", "div(%s, %s)"},
	syntax.Mod: {"", "mod(%s, %s)"},
	syntax.And: {"and", "both(%s, %s)"},
	syntax.Or:  {"or", "either(%s, %s)"},
	syntax.Eq:  {"==", "equal(%s, %s)"},
	syntax.Ne:  {"!=", "negate(equal(%s, %s))"},
	syntax.Lt:  {"<", "less(%s, %s)"},
	syntax.Ge:  {">=", "negate(less(%s, %s))"},
	syntax.Gt:  {">", "greater(%s, %s)"},
	syntax.Le:  {"<=", "negate(greater(%s, %s))"},
}

func (w *viewWriter) expr(e *syntax.Expr) term {
	if value, ok := w.constants.of(e); ok {
		return term{text: w.model.literal(value)}
	}
	switch e.Op {
	case syntax.Variable:
		return term{text: w.read(w.variables[e.Var.Index])}
	case syntax.Count:
		return w.count(e)
	case syntax.Plus:
		return w.expr(e.X)
	case syntax.Minus:
		return term{call("minus", "0", w.expr(e.X).text), true}
	case syntax.Negation:
		x := w.expr(e.X)
		return term{call("negate", x.text), x.mayFail}
	}
	x, y, op := w.expr(e.X), w.expr(e.Y), operators[e.Op]
	switch {
	case e.Type == syntax.Str:
		return term{call("join", x.text, y.text), true}
	case op.sign == "" || x.mayFail || y.mayFail:
		return term{fmt.Sprintf(op.calls, x.text, y.text), true}
	}
	return term{text: "(" + x.text + " " + op.sign + " " + y.text + ")"}
}

// fields writes the fields of p, leaving those that are expressions to value.
func (w *viewWriter) fields(p *syntax.Primitive, value func(syntax.Field) term) (all term) {
	items := make([]string, len(p.Fields))
	for k, f := range p.Fields {
		switch f.Kind {
		case syntax.Value:
			v := value(f)
			items[k], all.mayFail = v.text, all.mayFail || v.mayFail
		case syntax.Actual:
			items[k] = actualSymbols[f.Type]
		default:
			items[k] = formalSymbols[f.Type]
		}
	}
	all.text = list(items)
	return all
}

// pattern writes the argument of a CNT.
func (w *viewWriter) pattern(p *syntax.Primitive, wanted bool, value func(syntax.Field) term) string {
	kind, fields := "AnyKind", "[anyFields]"
	if p.Form != syntax.Any {
		kind = kindSymbols[p.Op]
	}
	if p.Form == syntax.Tuple {
		fields = w.fields(p, value).text
	}
	return list([]string{kind, fields, strconv.FormatBool(wanted)})
}

// A counter is the slot behind each CNT with one pattern. It is a number, or, if the pattern
// depends on data, a bag of the requests that it might come to match.
type counter struct {
	slot          slot
	keepsRequests bool
	pattern       string
	// only, if set, is a primitive that each counted request agrees with.
	only *syntax.Primitive
	// The counter stops at cap, which no comparison with a constant can tell from more. If it has
	// any other use, it stops above Largest too, and to use it there is to meet the bound.
	cap     int64
	isExact bool
}

func (w *viewWriter) findCounters() {
	w.counterOf, w.compared = map[*syntax.Expr]*counter{}, map[*syntax.Expr]int64{}
	byPattern := map[string]*counter{}
	for _, e := range w.survey.exprs { // an operator comes before its operands
		if e.Op >= syntax.Eq {
			for _, sides := range [][2]*syntax.Expr{{e.X, e.Y}, {e.Y, e.X}} {
				if n, ok := w.constants.of(sides[1]); ok && sides[0].Op == syntax.Count {
					w.compared[sides[0]] = n.Int64()
				}
			}
		}
		if e.Op != syntax.Count {
			continue
		}
		c := w.newCounter(e.Counted)
		key := fmt.Sprint(c.keepsRequests, c.pattern)
		if byPattern[key] == nil {
			c.slot, byPattern[key], w.counters = slot(w.name("cnt")), c, append(w.counters, c)
		}
		c = byPattern[key]
		if n, ok := w.compared[e]; ok {
			c.cap = max(c.cap, min(n, math.MaxInt64-1)+1)
		} else {
			c.isExact = true
		}
		w.counterOf[e] = c
	}
}

func (w *viewWriter) newCounter(counted *syntax.Primitive) *counter {
	c := &counter{cap: 1}
	p, wanted := positive(counted)
	c.pattern = w.pattern(p, wanted, func(f syntax.Field) term {
		if _, ok := w.constants.of(f.Expr); ok {
			return w.expr(f.Expr)
		}
		c.keepsRequests = true
		return term{text: actualSymbols[f.Type]}
	})
	if wanted && p.Form != syntax.Any {
		c.only = p
	} else if c.keepsRequests {
		c.pattern = w.pattern(&syntax.Primitive{Form: syntax.Any}, true, nil)
	}
	return c
}

func (w *viewWriter) count(e *syntax.Expr) term {
	c := w.counterOf[e]
	n := term{text: w.read(c.slot)}
	if c.keepsRequests {
		p, wanted := positive(e.Counted)
		n = term{call("howMany", n.text, w.pattern(p, wanted, func(f syntax.Field) term { return w.expr(f.Expr) })), true}
	}
	if _, ok := w.compared[e]; !ok {
		n = term{call("bounded", n.text), true}
	}
	return n
}

// counted writes what a slot holds after a request for p, which may be nil.
func (w *viewWriter) counted(s slot, p *syntax.Primitive) string {
	at := slices.IndexFunc(w.counters, func(c *counter) bool { return c.slot == s })
	if p == nil || at < 0 {
		return string(s)
	}
	c := w.counters[at]
	if q := c.only; q != nil && (q.Op != p.Op || q.Form == syntax.Tuple && !w.constants.mayAgree(p, q)) {
		return string(s)
	}
	function, limit := "tick", strconv.FormatInt(c.cap, 10)
	if c.keepsRequests {
		function = "note"
	}
	if c.isExact {
		limit = call("max", limit, "Largest + 1")
	}
	return call(function, string(s), limit, c.pattern)
}
