package program

// Scopes do closure conversion. What follows a prefix is a body of its own that
// captures just the variables it uses, so a state keeps only its live variables.
// While a body is resolved, its structure is written to a string with variables
// as slot numbers. Bodies with equal strings share a shape, and so their states.

import (
	"encoding/binary"
	"iter"
	"maps"

	"ccscheck/internal/lang/syntax"
)

// maxCaptures bounds the captures of a model. A chain of n inputs whose values are all used at its end has n²/2.
const maxCaptures = 2_000_000

type variable struct {
	name        string
	home        *scope
	slot        int
	age         int // how many variables its definition bound before it
	shadows     *variable
	used        bool
	isParameter bool
	offset      int // of the name that binds it
}

type scope struct {
	parent *scope
	slots  int
	shape  []byte
	// bound lists the variables in scope at the present point that are neither given nor captured.
	bound *slotList
	body  *Body

	captures []*variable
	outer    []int // the slots of the captures in the parent
	inner    []int // and here
	captured map[*variable]int
}

// slotOf gives the slot of v in s, capturing it in each scope on the way from its home.
// It adds the new captures to a count.
func (s *scope) slotOf(v *variable, count *int) int {
	if v.home == s {
		return v.slot
	}
	slot, ok := s.captured[v]
	if !ok {
		if s.captured == nil {
			s.captured = map[*variable]int{}
		}
		slot = s.slots
		s.slots++
		*count++
		s.captured[v] = slot
		s.captures, s.inner = append(s.captures, v), append(s.inner, slot)
		s.outer = append(s.outer, s.parent.slotOf(v, count))
	}
	return slot
}

// A walker resolves one definition.
type walker struct {
	*Program
	unit      *unit
	scope     *scope
	variables map[string]*variable
	formulas  formulaScope
	prefixes  int // the length of the chain of prefixes around this point
	bound     int // the variables so far
	signs     int // and the number of `not`, `-` and `=>`
	// agent is the one that is being defined, or nil. A variable may hide its params.
	agent  *agentDefinition
	params []*variable
	// bags is nil outside val. It holds the slot for the calls of each agent that @ has named there.
	bags map[*Agent]int
}

func (p *Program) newWalker(u *unit) *walker {
	return &walker{Program: p, unit: u, scope: &scope{body: new(Body)}, variables: map[string]*variable{}}
}

// note adds a form, with the numbers that complete it, to the shape of the current body.
func (w *walker) note(form string, numbers ...int) {
	if w.surveying != nil {
		return // a survey has no states
	}
	s := w.scope
	s.shape = append(binary.AppendUvarint(s.shape, uint64(len(form))), form...)
	s.shape = binary.AppendUvarint(s.shape, uint64(len(numbers)))
	for _, n := range numbers {
		s.shape = binary.AppendUvarint(s.shape, uint64(n))
	}
}

// bind gives a new variable the next slot.
func (w *walker) bind(name *syntax.Ident, isParameter bool) *variable {
	v := &variable{name: name.Text, home: w.scope, slot: w.scope.slots, isParameter: isParameter, offset: name.Pos.Offset}
	w.scope.slots++
	w.refer(name.Pos, v)
	w.show(v)
	return v
}

func (w *walker) show(v *variable) {
	v.age = w.bound
	w.bound++
	w.reveal([]*variable{v})
}

// reveal brings variables into scope, perhaps once more.
func (w *walker) reveal(variables []*variable) {
	for _, v := range variables {
		v.shadows = w.variables[v.name]
		w.variables[v.name] = v
	}
}

// keep makes variables part of the state at each point that is marked until the function that it gives is called.
func (w *walker) keep(variables []*variable) (end func()) {
	s, outside := w.scope, w.scope.bound
	for _, v := range variables {
		s.bound = &slotList{v.slot, s.bound}
	}
	return func() { s.bound = outside }
}

func (w *walker) unbind(variables []*variable) {
	for i := len(variables) - 1; i >= 0; i-- {
		if v := variables[i]; v.shadows != nil {
			w.variables[v.name] = v.shadows
		} else {
			delete(w.variables, v.name)
		}
	}
}

// bindAll binds the parameters of a definition.
func (w *walker) bindAll(names []*syntax.Ident) []*variable {
	w.distinct(names)
	variables := make([]*variable, len(names))
	for i, name := range names {
		variables[i] = w.bind(name, true)
	}
	return variables
}

func (w *walker) distinct(names []*syntax.Ident) {
	seen := make(map[string]*syntax.Ident, len(names))
	for _, name := range names {
		if first := seen[name.Text]; first != nil && name.Text != "_" {
			w.twice("variable", name.Text, w.unit.Pos(first.Pos), w.unit.Pos(name.Pos))
		}
		seen[name.Text] = name
	}
}

// closeBody makes a body of the current scope, which starts with some parameters or received values.
func (w *walker) closeBody(proc Proc, given, from, to int) *Body {
	s := w.scope
	*s.body = Body{
		Proc: proc, Slots: s.slots, Captured: s.inner, Shape: w.shapeNumber(s.shape),
		given: given, text: span{w.unit, from, to}, captures: s.captures,
	}
	return s.body
}

func (p *Program) shapeNumber(shape []byte) int {
	number, ok := p.shapes[string(shape)]
	if !ok {
		number = len(p.shapes)
		p.shapes[string(shape)] = number
	}
	return number
}

// keysOf chains the names of two tables.
func keysOf[A, B any](a map[string]A, b map[string]B) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, names := range []iter.Seq[string]{maps.Keys(a), maps.Keys(b)} {
			for name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
}
