package mucalc

// A formula is stored as equations. Each is one conjunction or disjunction over
// other equations, perhaps behind a modality of its own kind. Merging nodes in
// this way keeps the game small: `nu X . P and [-]X` has one vertex for each state.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A Formula is a closed formula of the modal mu-calculus without data.
// It does not change once built, so goroutines may share it.
type Formula struct {
	// The first equations are True and False, with no operands.
	equations []equation
	root      operand
	actions   []Actions
	// names holds those that equations were given.
	names map[int32]string

	preservedBy string
	observer    Observer
	named       map[string]bool
	hasWide     bool
	hider       *hider
	// fused means the same, and is cheaper to decide. It is nil if the formula is expanded on demand.
	fused *Formula
	// start is set if the formula is expanded on demand. It then has no equations to speak
	// of, and only the action sets of its first bodies.
	start func(context.Context) (*Builder, Node, error)
	// checkWhole is set by [Builder.ForWholeSystems].
	checkWhole func(context.Context, *lts.LTS, Options) (Result, error)
}

// Patterns lists the patterns of the formula's modalities. If it is expanded on demand, they are those of its first instances.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) Patterns() (patterns []Pattern) {
	for _, set := range f.actions {
		patterns = append(patterns, set.Patterns...)
	}
	return slices.DeleteFunc(patterns, Pattern.isProbe)
}

// Names reports whether the formula has a step that is written as this label, which has no data.
func (f *Formula) Names(label string) bool {
	return f.named[label] || slices.ContainsFunc(f.Patterns(), func(p Pattern) bool {
		return p.Literal && p.Text == label || !p.Literal && p.structure().String() == label
	})
}

type equation struct {
	parity.Class // the Refuter owns a conjunction
	operands     []operand
	// local says that each operand is a step to a constant, so one look at a state decides the equation.
	local bool
	// shallow says the same of a boolean combination of local equations.
	shallow bool
	// pending marks a fixpoint whose deferred body has not been built.
	pending bool
	watch   *watchList // if it is wide
}

func constantEquation(n Node) equation {
	e := equation{Class: parity.Class{Owner: parity.Refuter, Priority: parity.Neutral}, local: true, shallow: true}
	if n == False {
		e.Owner = parity.Prover
	}
	return e
}

func pendingEquation(priority uint32) equation {
	return equation{Class: parity.Class{Owner: parity.Refuter, Priority: priority}, pending: true}
}

// sameState marks an operand without a modality.
const sameState = -1

type operand struct {
	actions  int32
	equation int32
	// lacks, unless 0, says that the owner wins exactly where there is no step in the set lacks-1.
	lacks int32
	notes *noteList // on the way to it
}

// A noteList holds the last note first.
type noteList struct {
	note     func() Note
	isReason bool
	before   *noteList
}

// Build gives the formula with this root. It builds every deferred body.
func (b *Builder) Build(ctx context.Context, root Node) (*Formula, error) {
	for ; len(b.deferred) > 0; b.deferred = b.deferred[1:] {
		if err := b.force(b.deferred[0]); err != nil {
			return nil, err
		}
	}
	m, err := newMerger(b, root)
	if err != nil {
		return nil, err
	}
	f := m.formula
	if err := f.findBlocks(ctx); err != nil {
		return nil, err
	}
	f.fused, err = f.fuse(ctx)
	return f, err
}

// findBlocks gives the equations that depend on each other one block.
func (f *Formula) findBlocks(ctx context.Context) error {
	dependencies := graph.Graph{First: []uint32{0}}
	for _, e := range f.equations {
		for _, o := range e.operands {
			dependencies.Targets = append(dependencies.Targets, uint32(o.equation))
		}
		dependencies.First = append(dependencies.First, uint32(len(dependencies.Targets)))
	}
	blocks, _, err := dependencies.Components(ctx)
	for i, block := range blocks {
		f.equations[i].Block = block
	}
	return err
}

// A merger turns the nodes of a builder into equations, and keeps up as the builder grows.
type merger struct {
	*Builder
	formula    *Formula
	surveyor   surveyor
	uses       []int32 // by node
	equationOf map[Node]int32
	nodeOf     []Node // by equation
}

func newMerger(b *Builder, root Node) (*merger, error) {
	f := &Formula{preservedBy: b.PreservedBy, observer: b.Observer, named: b.Named, hider: &hider{}, names: map[int32]string{}}
	m := &merger{Builder: b, formula: f, surveyor: surveyor{Formula: f, rests: map[int32]rest{}}, equationOf: map[Node]int32{}}
	m.equation(True)
	m.equation(False)
	f.root = m.operand(sameState, noted{node: root})
	if err := m.countUses(); err != nil {
		return nil, err
	}
	m.mergeNew()
	return m, nil
}

// countUses takes in the nodes that are new.
func (m *merger) countUses() error {
	counted := len(m.uses)
	m.uses = lengthen(m.uses, len(m.nodes))
	for _, n := range m.nodes[counted:] {
		if n.op == opFixpoint && n.parts == nil && n.body == nil {
			return errors.New("mucalc: a fixpoint has no body")
		}
		for _, part := range n.parts {
			if n.op != opNote {
				m.uses[m.Plain(part)]++
			}
		}
	}
	return nil
}

// mergeNew makes the equations that have been asked for, and all that they need.
func (m *merger) mergeNew() {
	f := m.formula
	first := len(f.equations)
	for len(f.equations) < len(m.nodeOf) {
		f.equations = limit.Append(f.equations, m.merge(m.nodeOf[len(f.equations)]))
	}
	f.actions = m.actions
	for index := first; index < len(f.equations); index++ {
		m.surveyor.survey(int32(index))
	}
}

// fill builds a pending equation. It never counts as local, so that what glances have found stays so.
func (m *merger) fill(index int32) error {
	fixpoint := m.nodeOf[index]
	if err := m.force(fixpoint); err != nil {
		return err
	}
	if err := m.countUses(); err != nil {
		return err
	}
	m.uses[m.Plain(m.nodes[fixpoint].parts[0])]++
	e := m.merge(fixpoint)
	e.local = false
	m.formula.equations[index] = e
	m.mergeNew()
	m.surveyor.surveyed[index] = false
	m.surveyor.survey(index)
	return nil
}

func (m *merger) equation(n Node) int32 {
	e, ok := m.equationOf[n]
	if !ok {
		e = int32(len(m.nodeOf))
		m.nodeOf, m.equationOf[n] = append(m.nodeOf, n), e
		if name := m.names[n]; name != "" {
			m.formula.names[e] = name
		}
	}
	return e
}

// A noted node has the notes that lead to it.
type noted struct {
	node  Node
	notes *noteList
}

// strip moves the notes at the top of a node to its list.
func (m *merger) strip(n noted) noted {
	for m.nodes[n.node].op == opNote {
		top := &m.nodes[n.node]
		n = noted{top.parts[0], &noteList{top.note, top.isReason, n.notes}}
	}
	return n
}

func (m *merger) operand(actions int32, to noted) operand {
	to = m.strip(to)
	return operand{actions: actions, equation: m.equation(to.node), notes: to.notes}
}

func (m *merger) merge(top Node) equation {
	e := equation{Class: parity.Class{Owner: parity.Refuter, Priority: parity.Neutral}}
	body := top
	if n := m.nodes[top]; n.body != nil {
		return pendingEquation(n.priority)
	} else if n.op == opFixpoint {
		e.Priority, body = n.priority, n.parts[0]
	}
	junction, modality := opAnd, opBox
	if op := m.nodes[m.Plain(body)].op; op == opOr || op == opDiamond {
		e.Owner, junction, modality = parity.Prover, opOr, opDiamond
	}
	for stack := []noted{{node: body}}; len(stack) > 0; {
		next := m.strip(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		switch n := m.nodes[next.node]; {
		case n.op == modality:
			e.operands = append(e.operands, m.operand(n.actions, noted{n.parts[0], next.notes}))
		case n.op == junction && (next.node == top || next.node >= constants && m.uses[next.node] == 1):
			for _, part := range slices.Backward(n.parts) {
				stack = append(stack, noted{part, next.notes})
			}
		default:
			e.operands = append(e.operands, m.operand(sameState, next))
		}
	}
	e.local = !slices.ContainsFunc(e.operands, func(o operand) bool { return o.actions == sameState || o.equation >= constants })
	return e
}
