package mucalc

// A formula is stored as equations. Each is one conjunction or disjunction over
// other equations, perhaps behind a modality of its own kind. Merging nodes in
// this way keeps the game small: `nu X . P and [-]X` has one vertex for each state.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/graph"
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

	preservedBy string
}

// PreservedBy gives [Builder.PreservedBy].
func (f *Formula) PreservedBy() string { return f.preservedBy }

// Patterns lists the patterns of the formula's modalities.
func (f *Formula) Patterns() (patterns []Pattern) {
	for _, set := range f.actions {
		patterns = append(patterns, set.Patterns...)
	}
	return patterns
}

// Ignores is [Formula.IgnoresAction] for a label that came as text.
func (f *Formula) Ignores(label string) bool { return f.IgnoresAction(label, lts.ParseAction(label)) }

// IgnoresAction reports whether no modality tells a label from tau, so that hiding it cannot change the verdict.
func (f *Formula) IgnoresAction(label string, action lts.Action) bool {
	matched := make([]bool, len(f.actions))
	m := newMatcher(func(set int32, _ lts.Label) { matched[set] = true })
	for i, set := range f.actions {
		m.addPatterns(int32(i), set.Patterns)
	}
	m.match(0, label, &action)
	for i, set := range f.actions {
		if member := matched[i] != set.Except; member != set.HasTau() {
			return false
		}
	}
	return true
}

type equation struct {
	parity.Class // the Refuter owns a conjunction
	operands     []operand
	// local says that each operand is a step to a constant, so one look at a state decides the equation.
	local bool
}

// sameState marks an operand without a modality.
const sameState = -1

type operand struct {
	actions  int32
	equation int32
	notes    *noteList // on the way to it
}

// A noteList holds the last note first.
type noteList struct {
	note   func() Note
	before *noteList
}

// Build gives the formula with this root.
func (b *Builder) Build(ctx context.Context, root Node) (*Formula, error) {
	m := merger{Builder: b, uses: make([]int32, len(b.nodes)), equationOf: map[Node]int32{}}
	for _, n := range b.nodes {
		if n.op == opFixpoint && n.parts == nil {
			return nil, errors.New("mucalc: a fixpoint has no body")
		}
		for _, part := range n.parts {
			if n.op != opNote {
				m.uses[b.Plain(part)]++
			}
		}
	}
	m.equation(True)
	m.equation(False)
	f := &Formula{root: m.operand(sameState, noted{node: root}), actions: b.actions, preservedBy: b.PreservedBy}
	dependencies := graph.Graph{First: []uint32{0}}
	for i := 0; i < len(m.pending); i++ {
		e := m.merge(m.pending[i])
		for _, o := range e.operands {
			dependencies.Targets = append(dependencies.Targets, uint32(o.equation))
		}
		f.equations, dependencies.First = append(f.equations, e), append(dependencies.First, uint32(len(dependencies.Targets)))
	}
	blocks, _, err := dependencies.Components(ctx)
	for i, block := range blocks {
		f.equations[i].Block = block
	}
	return f, err
}

type merger struct {
	*Builder
	uses       []int32
	equationOf map[Node]int32
	pending    []Node // by equation
}

func (m *merger) equation(n Node) int32 {
	e, ok := m.equationOf[n]
	if !ok {
		e = int32(len(m.pending))
		m.pending, m.equationOf[n] = append(m.pending, n), e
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
		n = noted{m.nodes[n.node].parts[0], &noteList{m.nodes[n.node].note, n.notes}}
	}
	return n
}

func (m *merger) operand(actions int32, to noted) operand {
	to = m.strip(to)
	return operand{actions, m.equation(to.node), to.notes}
}

func (m *merger) merge(top Node) equation {
	e := equation{Class: parity.Class{Owner: parity.Refuter, Priority: parity.Neutral}}
	body := top
	if n := m.nodes[top]; n.op == opFixpoint {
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
