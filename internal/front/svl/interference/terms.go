package interference

// Terms: values as formulas over the first values of the shared variables.
//
// A sum is kept as a constant plus multiples of other terms, in a fixed order, and a remainder drops the multiples of
// its divisor. Each term has bounds, which settle tests and show that a value is in range. A term that is too long to
// read, or too large to compute with exactly, is opaque: it has only its bounds. So an operation takes bounded time.

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"ccscheck/internal/front/svl"
)

const (
	longestTerm = 240
	// largest bounds the values of terms, so that a float64 holds them exactly. A term past it may have any value.
	largest = 1 << 50
)

type shape uint8

const (
	opaque shape = iota
	variable
	sum         // constant, factors and args; a number has no args
	operation   // op and args
	conditional // three args
)

type term struct {
	shape     shape
	op        svl.Op
	constant  int64
	factors   []int64
	args      []*term
	low, high float64

	text  string // equal texts mean equal terms
	binds precedence
	rank  int // of its first variable, to order a sum
}

func unknown(low, high float64) *term { return finish(&term{low: low, high: high}) }

func unbounded() *term { return &term{low: math.MinInt64, high: math.MaxInt64} }

func (t *term) isHuge() bool { return t.low < -largest || t.high > largest }

func (t *term) isNumber() bool { return t.shape == sum && len(t.args) == 0 }

func (t *term) within(r svl.Range) bool { return float64(r.Low) <= t.low && t.high <= float64(r.High) }

func (t *term) same(other *term) bool { return t == other || t.shape != opaque && t.text == other.text }

func number(n int64) *term {
	t := &term{shape: sum, constant: n, low: float64(n), high: float64(n), text: strconv.FormatInt(n, 10), binds: primary}
	if t.isHuge() {
		return unbounded()
	}
	return t
}

// finish gives a term its text, or gives the number or the opaque term that takes its place.
func finish(t *term) *term {
	switch {
	case t.isHuge():
		return unbounded()
	case t.low == t.high:
		return number(int64(t.low))
	case t.shape == variable:
		return t
	case t.shape != opaque && !slices.ContainsFunc(t.args, func(arg *term) bool { return arg.shape == opaque }):
		if t.write(); len(t.text) <= longestTerm {
			t.rank = t.args[0].rank
			return t
		}
	}
	return &term{low: t.low, high: t.high}
}

// A multiple is a part of a sum.
type multiple struct {
	factor int64
	term   *term
}

func total(constant int64, parts ...multiple) *term {
	var flat []multiple
	reach := math.Abs(float64(constant))
	for _, p := range parts {
		scale := math.Abs(float64(p.factor))
		if reach += scale * max(-p.term.low, p.term.high, math.Abs(float64(p.term.constant))); reach > largest {
			return unbounded()
		} else if p.term.shape != sum {
			flat = append(flat, p)
			continue
		}
		constant += p.factor * p.term.constant
		for i, arg := range p.term.args {
			flat = append(flat, multiple{p.factor * p.term.factors[i], arg})
		}
	}
	slices.SortStableFunc(flat, func(a, b multiple) int {
		return cmp.Or(a.term.rank-b.term.rank, cmp.Compare(a.term.text, b.term.text))
	})
	t := &term{shape: sum, constant: constant, low: float64(constant), high: float64(constant)}
	for i, p := range flat {
		if i+1 < len(flat) && p.term.same(flat[i+1].term) {
			flat[i+1].factor += flat[i].factor
		} else if factor := flat[i].factor; factor != 0 {
			a, b := float64(factor)*p.term.low, float64(factor)*p.term.high
			if max(math.Abs(a), math.Abs(b)) > largest {
				return unbounded()
			}
			t.factors, t.args, t.low, t.high = append(t.factors, factor), append(t.args, p.term), t.low+min(a, b), t.high+max(a, b)
		}
	}
	if constant == 0 && len(t.args) == 1 && t.factors[0] == 1 {
		return t.args[0]
	}
	return finish(t)
}

func operate(op svl.Op, low, high float64, args ...*term) *term {
	return finish(&term{shape: operation, op: op, args: args, low: low, high: high})
}

// apply gives the result of an operator with two operands, wherever that has one.
func apply(op svl.Op, a, b *term) *term {
	if a.isNumber() && b.isNumber() {
		if value, err := op.Apply(a.constant, b.constant); err == nil {
			return number(value)
		}
		return unbounded()
	}
	switch op {
	case svl.Add:
		return total(0, multiple{1, a}, multiple{1, b})
	case svl.Subtract:
		return total(0, multiple{1, a}, multiple{-1, b})
	case svl.Multiply:
		return product(a, b)
	case svl.Divide:
		if b.isNumber() && b.constant > 0 && !a.isHuge() {
			return operate(op, math.Floor(a.low/b.low), math.Floor(a.high/b.low), a, b)
		} else if a.low >= 0 && b.low >= 0 {
			return operate(op, 0, a.high, a, b)
		}
		return operate(op, min(a.low, -a.high), max(-a.low, a.high), a, b)
	case svl.Remainder:
		if b.isNumber() && b.constant > 0 {
			return wrap(a, svl.Range{High: b.constant - 1})
		}
		return operate(op, min(0, b.low+1), max(0, b.high-1), a, b)
	case svl.Min, svl.Max:
		return extreme(op, a, b)
	case svl.And, svl.Or:
		return connect(op, truth(a), truth(b))
	default:
		return compare(op, a, b)
	}
}

func product(a, b *term) *term {
	switch {
	case a.isNumber():
		return total(0, multiple{a.constant, b})
	case b.isNumber():
		return total(0, multiple{b.constant, a})
	}
	corners := []float64{a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}
	return operate(svl.Multiply, slices.Min(corners), slices.Max(corners), a, b)
}

func extreme(op svl.Op, a, b *term) *term {
	switch ordered := compare(svl.AtMost, a, b); {
	case ordered.isNumber() && (ordered.constant == 1) == (op == svl.Min):
		return a
	case ordered.isNumber():
		return b
	case op == svl.Min:
		return operate(op, min(a.low, b.low), min(a.high, b.high), a, b)
	}
	return operate(op, max(a.low, b.low), max(a.high, b.high), a, b)
}

// connect joins two terms that are 0 or 1.
func connect(op svl.Op, a, b *term) *term {
	for _, sides := range [][2]*term{{a, b}, {b, a}} {
		if sides[0].isNumber() && (sides[0].constant == 1) == (op == svl.Or) {
			return sides[0]
		} else if sides[0].isNumber() || a.same(b) {
			return sides[1]
		}
	}
	return operate(op, 0, 1, a, b)
}

func compare(op svl.Op, a, b *term) *term {
	gap := apply(svl.Subtract, a, b)
	// The test is settled if it gives the same for each sign that the gap can have.
	var holds []int64
	signs := 0
	for sign, possible := range []bool{gap.low < 0, gap.low <= 0 && 0 <= gap.high, gap.high > 0} {
		if value, _ := op.Apply(int64(sign-1), 0); possible { // a test cannot fail
			if signs++; value == 1 {
				holds = append(holds, int64(sign-1))
			}
		}
	}
	switch {
	case len(holds) == 0:
		return number(0)
	case len(holds) == signs:
		return number(1)
	case slices.Equal(holds, []int64{0}):
		op = svl.Equal
	}
	return operate(op, 0, 1, a, b)
}

func truth(t *term) *term {
	if t.within(svl.Range{High: 1}) {
		return t
	}
	return compare(svl.Unequal, t, number(0))
}

var opposites = map[svl.Op]svl.Op{
	svl.Equal: svl.Unequal, svl.Unequal: svl.Equal, svl.Less: svl.AtLeast, svl.AtLeast: svl.Less, svl.Greater: svl.AtMost, svl.AtMost: svl.Greater,
}

func not(t *term) *term {
	if opposite, ok := opposites[t.op]; ok {
		return compare(opposite, t.args[0], t.args[1])
	}
	return compare(svl.Equal, t, number(0))
}

func choose(test, yes, no *term) *term {
	test = truth(test)
	if yes.shape == conditional && yes.args[0].same(test) {
		yes = yes.args[1]
	}
	if no.shape == conditional && no.args[0].same(test) {
		no = no.args[2]
	}
	switch {
	case test.text == "1" || yes.same(no):
		return yes
	case test.text == "0":
		return no
	case yes.text == "1" && no.text == "0":
		return test
	case yes.text == "0" && no.text == "1":
		return not(test)
	}
	return finish(&term{shape: conditional, args: []*term{test, yes, no}, low: min(yes.low, no.low), high: max(yes.high, no.high)})
}

// modulo gives a simpler term that differs from t by a multiple of size.
func modulo(t *term, size int64) *term {
	switch {
	case t.shape == sum:
		parts := make([]multiple, len(t.args))
		for i, arg := range t.args {
			parts[i] = multiple{t.factors[i] % size, modulo(arg, size)}
		}
		if t = total(t.constant, parts...); t.shape != sum {
			return t
		}
		parts = parts[:0]
		for i, arg := range t.args {
			parts = append(parts, multiple{t.factors[i] % size, arg})
		}
		return total(t.constant%size, parts...)
	case t.shape == conditional:
		return choose(t.args[0], modulo(t.args[1], size), modulo(t.args[2], size))
	case t.op == svl.Multiply:
		return product(modulo(t.args[0], size), modulo(t.args[1], size))
	case t.op == svl.Remainder && t.args[1].isNumber() && t.args[1].constant%size == 0:
		return modulo(t.args[0], size)
	}
	return t
}

// wrap brings a term into a range.
func wrap(t *term, r svl.Range) *term {
	if t.within(r) {
		return t
	}
	offset := modulo(total(-r.Low, multiple{1, t}), r.Size())
	if offset.isNumber() {
		return number(r.Wrap(offset.constant + r.Low))
	} else if !offset.within(svl.Range{High: r.Size() - 1}) {
		offset = operate(svl.Remainder, 0, float64(r.Size()-1), offset, number(r.Size()))
	}
	return total(r.Low, multiple{1, offset})
}
