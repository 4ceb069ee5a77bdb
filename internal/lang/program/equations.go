package program

// An equation `X max= f` or `X min= f` is a prop that may use itself and others.
//
// Equations that depend on each other form a block, which must have one sign.
// Nesting a binder for each would copy them exponentially often. So a block is
// one fixpoint with a data parameter k, the number of the equation:
//
//	nu B[k] . val(k < 1) and f0 or val(k >= 1) and f1
//
// The tests form a balanced tree, so expanding a block of n equations takes n log n.

import (
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/graph"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

type equation struct {
	*syntax.Equation
	unit *unit
	prop *Property
}

func (e equation) greatest() bool { return strings.EqualFold(e.Sign, "max") }

func (l *loader) declareEquation(u *unit, e *syntax.Equation) {
	prop := &Property{Name: e.Name, Pos: u.Pos(e.Pos), equation: true}
	l.addProp(u, prop)
	l.equations = append(l.equations, equation{e, u, prop})
}

// formBlocks groups the equations that have been declared, and says how each is defined.
func (l *loader) formBlocks() error {
	equations := l.equations
	l.equations = nil
	number := make(map[*Property]uint32, len(equations))
	for i, e := range equations {
		number[e.prop] = uint32(i)
	}
	uses, recursive := graph.Graph{First: []uint32{0}}, make([]bool, len(equations))
	for i, e := range equations {
		e.Body.FreeNames(func(name string) {
			if used, ok := number[l.prop(e.unit, name)]; ok {
				uses.Targets, recursive[i] = append(uses.Targets, used), recursive[i] || int(used) == i
			}
		})
		uses.First = append(uses.First, uint32(len(uses.Targets)))
	}
	component, count, err := uses.Components(l.ctx)
	if err != nil {
		return err
	}
	blocks := make([][]equation, count)
	for i, e := range equations {
		blocks[component[i]] = append(blocks[component[i]], e)
	}
	for _, block := range blocks {
		define := func() {
			for _, e := range block {
				e.prop.define, e.prop.busy = nil, true
			}
			if e := block[0]; len(block) > 1 || recursive[number[e.prop]] {
				l.defineBlock(block)
			} else {
				l.newWalker(e.unit).property(e.prop, e.Body)
			}
			for _, e := range block {
				e.prop.busy = false
			}
		}
		for _, e := range block {
			e.prop.define = define
		}
	}
	return nil
}

// The slots of a block: the equation that a use asks for, and the fixpoint's parameter.
const (
	entrySlot = iota
	memberSlot
	blockSlots
)

func (l *loader) defineBlock(block []equation) {
	first := block[0]
	whole, pos := first.prop, first.prop.Pos
	fix := &Fixpoint{Pos: pos, Name: first.Name, Greatest: first.greatest()}
	w := l.newWalker(first.unit)
	w.formulas.fixpoints = map[string]*boundFixpoint{}
	if len(block) > 1 {
		whole = &Property{Name: first.Name, Pos: pos}
		w.scope.slots = blockSlots
		fix.Params = []Name{{Slot: memberSlot}}
		fix.Initial = []Expr{{Pos: pos, operand: operand{slot: entrySlot}}}
	}
	for i, e := range block {
		if e.greatest() != fix.Greatest {
			l.fault(diag.Errorf(e.prop.Pos, "%s and %s depend on each other through both max= and min=, which has no agreed meaning; "+
				"nest nu and mu to say which is the outer one", first.Name, e.Name).Also(pos, "this is the equation of "+first.Name))
			return
		}
		bound := &boundFixpoint{Fixpoint: fix, isEquation: true}
		if len(block) > 1 {
			fix.Members = append(fix.Members, e.Name)
			bound.member = []Expr{Literal(e.prop.Pos, value.Small(int64(i)))}
			e.prop.Body = &Use{Pos: e.prop.Pos, Prop: whole, Data: bound.member}
		}
		w.formulas.fixpoints[e.Name], e.prop.modal = bound, true
	}
	w.formulas.property = whole
	bodies := make([]Part, len(block))
	for i, e := range block {
		w.unit = e.unit
		bodies[i] = Part{w.formula(e.Body), span{e.unit, e.Body.Pos.Offset, e.Body.EndPos.Offset}}
	}
	fix.Body = choose(bodies, 0).Formula
	whole.Body, whole.Slots = fix, w.scope.slots
	for _, e := range block {
		e.prop.Observes = whole.Observes
	}
}

// choose gives the formula that is the body whose number is in memberSlot. The bodies are numbered from first.
func choose(bodies []Part, first int) Part {
	if len(bodies) == 1 {
		return bodies[0]
	}
	half, text := len(bodies)/2, bodies[0].text
	middle := value.Small(int64(first + half))
	inLower := &Val{Test: Expr{Pos: bodies[0].Pos(), operand: operand{code: func(m *Machine, env Env) value.Value {
		return value.Bool(m.Heap.Compare(env[memberSlot], middle) < 0)
	}}}}
	when := func(test Formula, then Part) Part {
		return Part{&Junction{And: true, Parts: []Part{{test, then.text}, then}}, then.text}
	}
	return Part{&Junction{Parts: []Part{when(inLower, choose(bodies[:half], first)), when(&Not{inLower}, choose(bodies[half:], first+half))}}, text}
}
