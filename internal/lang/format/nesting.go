package format

// Finds, for each token, the earlier one that it is indented from if it starts a line. One pass keeps a stack of
// what is open. Each frame is pushed and popped once, so the cost is linear.

import "ccscheck/internal/lang/syntax"

// A stance is how a line stands to an earlier token.
type stance uint8

const (
	// The first four line up the signs of a chain that starts with that token, from the loosest chain to the tightest.
	inChoice stance = iota
	inComposition
	inConnectives
	inConditional
	chains // how many kinds there are

	under   // one step further in
	level   // as far in
	afterIt // the body of a let: as far in if the let starts its line, and else one step further
	margin  // the start of a statement
)

// A place is what the nesting says of one token.
type place struct {
	stance stance
	from   int
	// starts marks the chains that start here, and have a sign at the start of a line.
	starts [chains]bool
}

// A frame is a statement, a bracket, a conditional or a binder that is open.
type frame struct {
	// last is the latest of its own signs, such as if and later then. A statement has PartEnd, and a bracket PartOpen.
	last   syntax.Part
	opener int
	// chain is the first if of `if … else if …`.
	chain int
	// item is where the present item of a list starts.
	item int
	// The body is what follows the frame's latest sign. It is indented from head.
	// It has summands, and a summand has operands; these are where the present ones start.
	head, body, summand, operand int
}

func (f *frame) startBody(head, at int) { f.head, f.body, f.summand, f.operand = head, at, at, at }

type nesting struct {
	tokens []token
	places []place
	stack  []frame
}

func nest(tokens []token) []place {
	n := &nesting{tokens: tokens, places: make([]place, len(tokens))}
	for i := range tokens {
		if len(n.stack) == 0 {
			n.places[i].stance = margin
			n.push(syntax.PartEnd, i).item = i
			continue
		}
		n.continueOperand(i)
		n.sign(i)
	}
	return n.places
}

func (n *nesting) top() *frame { return &n.stack[len(n.stack)-1] }

func (n *nesting) push(last syntax.Part, at int) *frame {
	n.stack = append(n.stack, frame{last: last, opener: at, chain: at, item: at + 1})
	n.top().startBody(at, at+1)
	return n.top()
}

// popTo ends conditionals and binders, down to one whose latest sign is last, or to a bracket or the statement.
func (n *nesting) popTo(last syntax.Part) *frame {
	for f := n.top(); f.last != last && f.last != syntax.PartOpen && f.last != syntax.PartEnd; f = n.top() {
		n.stack = n.stack[:len(n.stack)-1]
	}
	return n.top()
}

func (n *nesting) put(i int, s stance, from int) {
	n.places[i].stance, n.places[i].from = s, from
	if s < chains && n.tokens[i].before.broken() {
		n.places[from].starts[s] = true
	}
}

// continueOperand places a token that is no sign of a frame.
func (n *nesting) continueOperand(i int) {
	switch f := n.top(); {
	case i > f.operand:
		n.put(i, under, f.operand)
	case i > f.body:
		n.put(i, under, f.body)
	case f.last == syntax.PartBinderDot && n.tokens[f.opener].Text == "let":
		n.put(i, afterIt, f.head)
	default:
		n.put(i, under, f.head)
	}
}

// sign does what a token does to the frames, and places it anew if it belongs to one.
func (n *nesting) sign(i int) {
	switch part := n.tokens[i].Plays; part {
	case syntax.PartOpen, syntax.PartAttached:
		n.push(syntax.PartOpen, i)
	case syntax.PartClose, syntax.PartModalClose, syntax.PartEnd:
		n.put(i, level, n.popTo(syntax.PartOpen).opener)
		n.stack = n.stack[:len(n.stack)-1]
	case syntax.PartIf, syntax.PartThen, syntax.PartElse:
		n.conditional(i)
	case syntax.PartBinder:
		n.push(part, i)
	case syntax.PartBinderDot:
		f := n.popTo(syntax.PartBinder)
		f.last = part
		f.startBody(f.opener, i+1)
	case syntax.PartComma, syntax.PartClause:
		f := n.popTo(syntax.PartBinder)
		n.put(i, under, f.opener)
		f.item = i + 1
		f.startBody(f.opener, i+1)
	case syntax.PartEquals:
		f := n.top()
		f.startBody(f.item, i+1)
	case syntax.PartColon:
		f := n.popTo(syntax.PartOpen)
		f.startBody(f.item, i+1)
	case syntax.PartRelation:
		f := n.popTo(syntax.PartEnd)
		n.put(i, under, f.opener)
		f.startBody(f.body, i+1)
	case syntax.PartChoice:
		f := n.popTo(syntax.PartOpen)
		n.put(i, inChoice, f.body)
		f.summand, f.operand = i+1, i+1
	case syntax.PartComposition:
		f := n.popTo(syntax.PartOpen)
		n.put(i, inComposition, f.summand)
		f.operand = i + 1
	case syntax.PartConnective:
		f := n.top()
		n.put(i, inConnectives, f.body)
		f.operand = i + 1
	}
}

func (n *nesting) conditional(i int) {
	switch part := n.tokens[i].Plays; part {
	case syntax.PartIf:
		outer := *n.top()
		f := n.push(part, i)
		if outer.last == syntax.PartElse && outer.body == i && !n.tokens[i].before.broken() {
			f.chain = outer.chain
		}
	case syntax.PartThen:
		n.branch(i, n.popTo(syntax.PartIf))
	case syntax.PartElse:
		n.branch(i, n.popTo(syntax.PartThen))
	}
}

// branch places a then or an else, and starts what follows it.
func (n *nesting) branch(i int, f *frame) {
	n.put(i, inConditional, f.chain)
	f.last = n.tokens[i].Plays
	if n.tokens[i].before.broken() {
		f.startBody(i, i+1)
	} else {
		f.startBody(f.opener, i+1)
	}
}
