package program

// The resolved form of data expressions.

import (
	"math"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

type opcode uint8

const (
	opLiteral opcode = iota // an inline value
	opConstant
	opVariable
	opNot
	opNegate
	opAnd
	opOr
	opImplies
	opIs
	opIn // @A(e): its parts are the bag of the calls, and the arguments
	opQuantifier
	opLet
	opEnum
	opConstruct
	opField
	opWith
	opBinary // any other operator, by its name
	opIndex
	opIf
	opCall
	opBuiltin
	opCollection
	// The parts of a comprehension are its element, or its key and its value.
	opComprehension
)

// A node is one operation. Its op says which of the last fields it has.
type node struct {
	op opcode
	// mayBuild says that it may make a collection, as any + or - may.
	mayBuild bool
	// wild says that its value may have a wildcard.
	wild bool
	// observes says that it has @.
	observes bool
	// cost is a guess at its work, in operations.
	cost int
	// pos is where its text starts, and at is where its own fault would be shown.
	pos, at diag.Pos
	// from and to bound its text, if it is a whole expression or the operand of an operator.
	from, to int
	parts    []*node
	// oldest is the least age of its free variables.
	oldest int
	// bound lists the variables that have values if it is true, as b in `m is prepare(b) and b > 0`.
	bound []*variable

	value       value.Value
	slot        int
	name        string
	kind        value.Kind
	constant    *constant
	function    *function
	binders     []binderNode
	test        *node
	match       matcher
	binding     *binding
	enum        *enum
	constructor *constructor
	fields      []fieldName
	agent       *Agent // of the variable that is the bag of its calls
}

const (
	noVariable = math.MaxInt
	// A call counts as having a free variable, since whether it meets a limit depends on how deep it starts.
	neverClosed = -1
)

// The costs of making a collection, of a call, and of the rounds of a comprehension.
const buildCost, callCost, loopCost = 8, 16, 64

func newNode(op opcode, pos diag.Pos, parts ...*node) *node {
	n := &node{op: op, pos: pos, at: pos, parts: parts, oldest: noVariable, cost: 1, mayBuild: op == opCollection || op == opComprehension}
	for _, part := range parts {
		n.include(part)
	}
	return n
}

func (n *node) include(part *node) {
	n.oldest = min(n.oldest, part.oldest)
	if !part.isClosed() {
		n.cost = min(n.cost+part.cost, math.MaxInt32)
	}
	n.mayBuild = n.mayBuild || part.mayBuild
	n.wild = n.wild || part.wild
	n.observes = n.observes || part.observes
}

// bind gives n its binders, whose variables have the ages from firstOwn on.
func (n *node) bind(binders []binderNode, firstOwn int) {
	n.binders = binders
	for _, b := range binders {
		n.include(b.over)
		for _, pinned := range b.binding.pinned {
			n.include(pinned)
		}
	}
	if n.oldest >= firstOwn {
		n.oldest = noVariable
	}
}

// isClosed reports whether n has the same value wherever it is evaluated.
func (n *node) isClosed() bool { return n.oldest == noVariable }

func (n *node) isWildcard() bool { return n.op == opLiteral && n.value == value.Wildcard }

func (n *node) isSmallInteger() bool { return n.op == opLiteral && n.value.IsSmall() }

func constantNode(pos diag.Pos, c *constant) *node {
	n := newNode(opConstant, pos)
	n.constant = c
	if c.inline {
		n.op, n.value = opLiteral, c.value
	}
	return n
}

// faulty stands for an expression that has a fault, and so is never evaluated.
func faulty() *node { return newNode(opLiteral, diag.Pos{}) }
