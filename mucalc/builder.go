package mucalc

import (
	"slices"

	"ccscheck/internal/base/limit"
)

// A Node is a subformula within one [Builder].
type Node int32

// The constant formulas, which every builder has.
const (
	True Node = iota
	False
)

// constants is how many nodes, and equations, every formula starts with.
const constants = 2

type operator uint8

const (
	opAnd operator = iota
	opOr
	opBox
	opDiamond
	opFixpoint
	opNote
)

type node struct {
	op       operator
	isReason bool   // of a note
	actions  int32  // of a modality
	priority uint32 // of a fixpoint
	parts    []Node
	body     func() (Node, error) // of a fixpoint, while it is deferred
	// A note stands for its one part. Plain is the first node below it that is not a note.
	note  func() Note
	plain Node
}

// A Builder puts together a formula without negation or data, as a graph that may share its parts.
// Most programs get formulas from package ccs instead.
type Builder struct {
	// PreservedBy names a bisimilarity under which the formula's verdict is known not to change.
	// It starts as "strong", which preserves every formula. See [Formula.PreservedBy].
	PreservedBy string
	// Observer is set, before the first modality is made, if the formula has probes. It cannot then be expanded on demand.
	Observer Observer
	// Named may hold labels that the formula's text names, for [Formula.Names]. It must not change afterwards.
	Named map[string]bool

	nodes    []node
	actions  []Actions
	index    map[string]int32 // of the action sets
	key      []byte
	deferred []Node
	names    map[Node]string // of fixpoints
}

// NewBuilder returns a builder that holds just the constants.
func NewBuilder() *Builder {
	return &Builder{PreservedBy: "strong", nodes: []node{True: {op: opAnd}, False: {op: opOr}}, index: map[string]int32{}, names: map[Node]string{}}
}

// Len gives the number of nodes so far.
func (b *Builder) Len() int { return len(b.nodes) }

func (b *Builder) add(n node) Node {
	b.nodes = limit.Append(b.nodes, n)
	return Node(len(b.nodes) - 1)
}

// And gives the conjunction of parts.
func (b *Builder) And(parts ...Node) Node { return b.junction(opAnd, True, False, parts) }

// Or gives the disjunction of parts.
func (b *Builder) Or(parts ...Node) Node { return b.junction(opOr, False, True, parts) }

func (b *Builder) junction(op operator, neutral, deciding Node, parts []Node) Node {
	if i := slices.IndexFunc(parts, func(n Node) bool { return b.Plain(n) == deciding }); i >= 0 {
		return parts[i]
	}
	switch parts = slices.DeleteFunc(slices.Clone(parts), func(n Node) bool { return b.Plain(n) == neutral }); len(parts) {
	case 0:
		return neutral
	case 1:
		return parts[0]
	}
	return b.add(node{op: op, parts: parts})
}

// Box gives the formula that body holds after every step in actions.
func (b *Builder) Box(actions Actions, body Node) Node { return b.modality(opBox, True, actions, body) }

// Diamond gives the formula that body holds after some step in actions.
func (b *Builder) Diamond(actions Actions, body Node) Node {
	return b.modality(opDiamond, False, actions, body)
}

func (b *Builder) modality(op operator, trivial Node, actions Actions, body Node) Node {
	b.key = actions.appendKey(b.key[:0])
	index, ok := b.index[string(b.key)]
	if !ok {
		if actions.Except && b.Observer != nil {
			actions = actions.withoutProbes()
		}
		index = int32(len(b.actions))
		b.actions, b.index[string(b.key)] = append(b.actions, actions), index
	}
	if b.Plain(body) == trivial {
		return trivial
	}
	return b.add(node{op: op, actions: index, parts: []Node{body}})
}

// Fixpoint gives a node that is both a fixpoint and its variable. [Builder.Define]
// must give it a body. Depth is the number of binders around it: of two fixpoints
// that depend on each other, the one with less depth is the outer one.
func (b *Builder) Fixpoint(greatest bool, depth int) Node {
	priority := 2 * uint32(depth)
	if !greatest {
		priority++
	}
	return b.add(node{op: opFixpoint, priority: priority})
}

// Define gives a fixpoint its body.
func (b *Builder) Define(fixpoint, body Node) { b.nodes[fixpoint].parts = []Node{body} }

// Name gives a fixpoint the name that its author knows it by, for [Equation.Name].
func (b *Builder) Name(fixpoint Node, name string) { b.names[fixpoint] = name }

// A Note names a part of a formula in its author's terms.
type Note struct {
	// Text is the part as it was written, and Position is its file:line:column.
	Text, Position string
	// Values holds the variables of the quantifiers around the part, outermost first.
	Values []Binding
}

// A Binding is a variable with its value.
type Binding struct{ Name, Value string }

// Note gives a node that means the same as n. Evidence that passes through it carries the note.
func (b *Builder) Note(n Node, note func() Note) Node {
	return b.add(node{op: opNote, parts: []Node{n}, note: note, plain: b.Plain(n)})
}

// Because is like [Builder.Note] for a constant. The note names the condition that the constant stands for, and is an [Operand.Reason].
func (b *Builder) Because(constant Node, reason func() Note) Node {
	return b.add(node{op: opNote, isReason: true, parts: []Node{constant}, note: reason, plain: b.Plain(constant)})
}

// Plain gives n without the notes at its top.
func (b *Builder) Plain(n Node) Node {
	if b.nodes[n].op == opNote {
		return b.nodes[n].plain
	}
	return n
}
