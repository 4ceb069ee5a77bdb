package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Predicate is a formula about one state of the agents A(id, x, y), B(id) and C, whose arguments are small numbers.
type Predicate struct {
	// Text has @. Plain says the same with the bags As, Bs and Cs, whose elements have the agents' parameters as fields.
	Text, Plain string
}

// spell fills each %s of a format with a part, in both texts.
func spell(format string, parts ...Predicate) Predicate {
	whole := Predicate{format, format}
	for _, part := range parts {
		whole = Predicate{strings.Replace(whole.Text, "%s", part.Text, 1), strings.Replace(whole.Plain, "%s", part.Plain, 1)}
	}
	return whole
}

var observedParams = map[string][]string{"A": {"id", "x", "y"}, "B": {"id"}, "C": nil}

type predicateMaker struct {
	*rand.Rand
	// numbers has the expressions in scope that give one, and calls the variables that hold a call.
	numbers, calls []string
	names          *int
}

// NewPredicate gives a closed predicate. It may divide by zero in some states.
func NewPredicate(r *rand.Rand, depth int) Predicate {
	return predicateMaker{Rand: r, numbers: []string{"0", "1", "2"}, names: new(int)}.formula(depth)
}

func (m predicateMaker) fresh() string {
	*m.names++
	return fmt.Sprint("v", *m.names)
}

func (m predicateMaker) bag() (agent string, bag Predicate) {
	agent = Pick(m.Rand, "A", "A", "A", "B", "C")
	return agent, Predicate{"@" + agent, agent + "s"}
}

// binder gives one, and the maker for its scope.
func (m predicateMaker) binder(overCalls bool) (Predicate, predicateMaker) {
	name := m.fresh()
	m.numbers, m.calls = slices.Clip(m.numbers), slices.Clip(m.calls)
	if !overCalls {
		m.numbers = append(m.numbers, name, name)
		return spell(name + " in 0..2"), m
	}
	agent, bag := m.bag()
	m.calls = append(m.calls, name)
	for _, param := range observedParams[agent] {
		m.numbers = append(m.numbers, name+"."+param, name+"."+param)
	}
	return spell(name+" in %s", bag), m
}

func (m predicateMaker) formula(depth int) Predicate {
	switch choice := m.IntN(6); {
	case depth == 0 && choice < 2:
		in := m.in()
		return Predicate{in.Text, "val(" + in.Plain + ")"}
	case depth == 0 || choice == 0:
		return spell("val(%s)", m.condition(m.IntN(4)))
	case choice == 1:
		return spell("not %s", m.formula(depth-1))
	case choice == 2:
		binder, inner := m.binder(false)
		return spell("("+Pick(m.Rand, "forall", "exists")+" %s . %s)", binder, inner.formula(depth-1))
	}
	return spell("(%s "+Pick(m.Rand, "and", "or", "=>")+" %s)", m.formula(depth-1), m.formula(m.IntN(depth)))
}

func (m predicateMaker) in() Predicate {
	agent, name := Pick(m.Rand, "A", "A", "B"), m.fresh()
	var args []string
	tests := []string{"true"}
	for _, param := range observedParams[agent] {
		arg := Pick(m.Rand, "_", Pick(m.Rand, m.numbers...))
		args = append(args, arg)
		if arg != "_" {
			tests = append(tests, name+"."+param+" == "+arg)
		}
	}
	return Predicate{"@" + agent + "(" + strings.Join(args, ", ") + ")", fmt.Sprintf("(exists %s in %ss . %s)", name, agent, strings.Join(tests, " and "))}
}

func (m predicateMaker) condition(depth int) Predicate {
	choice := m.IntN(8)
	switch {
	case depth == 0 && choice == 0:
		return m.in()
	case depth == 0 && choice == 1 && len(m.calls) > 0:
		return spell(Pick(m.Rand, m.calls...) + Pick(m.Rand, " == ", " != ") + Pick(m.Rand, m.calls...))
	case depth == 0:
		return spell("%s "+Pick(m.Rand, "==", "!=", "<=", ">=")+" %s", m.number(), m.number())
	case choice == 0:
		return spell("(not %s)", m.condition(depth-1))
	case choice < 4:
		return spell("(%s "+Pick(m.Rand, "and", "or", "=>")+" %s)", m.condition(depth-1), m.condition(m.IntN(depth)))
	}
	binders, inner := m.binder(m.IntN(4) > 0)
	for m.IntN(5) < 2 {
		var next Predicate
		next, inner = inner.binder(m.IntN(4) > 0)
		binders = spell("%s, %s", binders, next)
	}
	return spell("("+Pick(m.Rand, "forall", "exists")+" %s . %s)", binders, inner.condition(depth-1))
}

func (m predicateMaker) number() Predicate {
	switch m.IntN(16) {
	case 0:
		_, bag := m.bag()
		return spell("size(%s)", bag)
	case 1:
		return spell("2 / " + Pick(m.Rand, m.numbers...))
	case 2, 3:
		binder, inner := m.binder(true)
		format := Pick(m.Rand, "size([%s for %s if %s])", "size(bag{%s for %s if %s})", "size({%s for %s if %s})")
		element := inner.calls[len(inner.calls)-1]
		if m.IntN(3) > 0 {
			format = Pick(m.Rand, format, "total([%s for %s if %s])", "head([%s for %s if %s] + [0])")
			element = Pick(m.Rand, inner.numbers...)
		}
		return spell(format, spell(element), binder, spell(Pick(m.Rand, inner.numbers...)+" < 2"))
	}
	return spell(Pick(m.Rand, m.numbers...))
}
