package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// A pattern is a primitive, ready to be matched.
type pattern struct {
	source *syntax.Primitive
	// What is under the nots, and whether their number is odd.
	op       linda.Kind // 0 for *
	fields   []field    // nil for op(*) and *
	inverted bool

	shape    *shape
	computed bool // some field has an expression
	fallible bool // some field has arithmetic
	counts   bool // some field has a CNT

	test  bool // of an if
	binds []binding
	class int // in a random; see classify
	tally int // in a CNT
}

// A field matches what equals value, unless it is open or has an expression. Then value gives only its type.
type field struct {
	value linda.Field
	open  bool
	expr  *syntax.Expr
}

type binding struct {
	variable uint
	field    int
}

// A shape is all that decides which of two primitives beats the other. Equal shapes are one.
type shape struct {
	rank  int            // 2 for a tuple, 1 for op(*), 0 for * and not
	given *bitset.BitSet // the fields that have values
}

func (s *shape) beats(other *shape) bool {
	return s.rank > other.rank || s != other && s.rank == other.rank && s.given.IsSuperSet(other.given)
}

func (c *compiler) pattern(source *syntax.Primitive, test bool) *pattern {
	p := &pattern{source: source, test: test}
	inner := source
	for ; inner.Form == syntax.Not; inner = inner.Negated {
		p.inverted = !p.inverted
	}
	p.op = inner.Op
	for _, f := range inner.Fields {
		p.fields = append(p.fields, p.field(f))
	}
	for v, i := range source.Binds(test) {
		p.binds = append(p.binds, binding{uint(v.Index), i})
	}

	s := &shape{given: &bitset.BitSet{}}
	switch source.Form {
	case syntax.Tuple:
		s.rank = 2
	case syntax.AnyTuple:
		s.rank = 1
	}
	for i, f := range source.Fields {
		if f.Kind == syntax.Value {
			s.given.Set(uint(i))
		}
	}
	key := fmt.Sprint(s.rank, s.given.Words())
	if c.shapes[key] == nil {
		c.shapes[key] = s
	}
	p.shape = c.shapes[key]
	return p
}

func (p *pattern) field(source syntax.Field) field {
	switch {
	case source.IsFormal() && source.Type == syntax.Str:
		return field{value: linda.AnyStr}
	case source.IsFormal():
		return field{value: linda.AnyInt}
	}
	f := field{open: source.Kind == syntax.Actual, expr: source.Expr}
	if source.Type == syntax.Str {
		f.value = linda.Str("")
	}
	if f.open {
		return f
	}
	constant, fallible := true, false
	f.expr.Walk(func(e *syntax.Expr) {
		constant = constant && e.Op != syntax.Variable && e.Op != syntax.Count
		fallible = fallible || e.X != nil
		p.counts = p.counts || e.Op == syntax.Count
	})
	if constant {
		var scope scope
		if value := scope.value(f.expr); !scope.failed() {
			return field{value: value}
		}
	}
	p.computed, p.fallible = true, p.fallible || fallible
	return f
}

// fits reports whether a request matches what is under the nots, in all but the fields that have expressions.
func (p *pattern) fits(op linda.Kind, tuple linda.Tuple) bool {
	if p.op != op || p.fields == nil {
		return p.op == op || p.op == 0
	}
	if len(p.fields) != len(tuple) {
		return false
	}
	for i := range p.fields {
		if f := &p.fields[i]; !f.open && f.expr == nil {
			if f.value != tuple[i] {
				return false
			}
		} else if tuple[i].IsFormal() || tuple[i].IsStr() != f.value.IsStr() {
			return false
		}
	}
	return true
}

// matches reports whether a request matches p. If p has a fault, it says so in the scope, whatever the request.
func (p *pattern) matches(s *scope, op linda.Kind, tuple linda.Tuple) bool {
	same := p.fits(op, tuple)
	if p.fallible || same && p.computed {
		for i := range p.fields {
			if e := p.fields[i].expr; e != nil {
				value := s.value(e)
				same = same && value == tuple[i]
			}
		}
	}
	return same != p.inverted
}

// overlaps is false only if no request can match both patterns.
func (p *pattern) overlaps(q *pattern) bool {
	switch {
	case p.inverted || q.inverted || p.op == 0 || q.op == 0:
		return true
	case p.op != q.op || p.fields == nil || q.fields == nil:
		return p.op == q.op
	}
	return slices.EqualFunc(p.fields, q.fields, func(f, g field) bool {
		if f.open || g.open || f.expr != nil || g.expr != nil {
			return f.value.IsStr() == g.value.IsStr() && f.value.IsFormal() == g.value.IsFormal()
		}
		return f.value == g.value
	})
}

// text writes p with a formal for each ?X, and its expressions as show gives them.
func (p *pattern) text(show func(*syntax.Expr) string) string {
	var nots strings.Builder
	for inner := p.source; inner.Form == syntax.Not; inner = inner.Negated {
		nots.WriteString("not ")
	}
	if p.op == 0 {
		return nots.String() + "*"
	}
	var fields []string
	for _, f := range p.fields {
		switch {
		case f.expr != nil:
			fields = append(fields, show(f.expr))
		case f.open && f.value.IsStr():
			fields = append(fields, "str")
		case f.open:
			fields = append(fields, "int")
		default:
			fields = append(fields, f.value.String())
		}
	}
	if p.fields == nil {
		fields = []string{"*"}
	}
	return nots.String() + p.op.String() + "(" + strings.Join(fields, ", ") + ")"
}

// classify numbers the primitives of a random, and gives the number of classes. If two of one class
// match a request, it makes no difference which is done and which stays owed.
//
// No sibling binds what a primitive uses, so without a CNT its values stay the same while it is owed.
// Two such tuples with values in the same fields, which match one request, have the same values.
func classify(patterns []*pattern) int {
	type key struct {
		shape       *shape
		binds, text string
	}
	classes := map[key]int{}
	for _, p := range patterns {
		k := key{shape: p.shape, binds: fmt.Sprint(p.binds)}
		if p.counts || p.source.Form == syntax.Not {
			var text strings.Builder
			spell(&text, p.source)
			k.text = text.String()
		}
		if _, known := classes[k]; !known {
			classes[k] = len(classes)
		}
		p.class = classes[k]
	}
	return len(classes)
}

// spell writes a text that two primitives share only if they mean the same.
func spell(text *strings.Builder, p *syntax.Primitive) {
	fmt.Fprintf(text, "(%d %d", p.Form, p.Op)
	if p.Form == syntax.Not {
		spell(text, p.Negated)
	}
	for _, f := range p.Fields {
		fmt.Fprintf(text, ",%t %d", f.IsFormal(), f.Type)
		spellExpr(text, f.Expr)
	}
	text.WriteString(")")
}

func spellExpr(text *strings.Builder, e *syntax.Expr) {
	if e == nil {
		return
	}
	fmt.Fprintf(text, "(%d %d %q %q", e.Op, e.Value.Int64(), e.Value.Str(), e.Name)
	if e.Op == syntax.Count {
		spell(text, e.Counted)
	}
	spellExpr(text, e.X)
	spellExpr(text, e.Y)
	text.WriteString(")")
}
