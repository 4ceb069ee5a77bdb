package mucalc

// A glance decides what it can of an equation from one state's own steps. It follows the
// operands that stay in the state, and stops at fixpoints and at steps that lead to more
// than a constant. A shallow equation has neither, so a glance always decides it.
//
// Whatever a formula can say of one state is decided here, and the game, the sweeps and
// the monitor all ask for it in this way.

import (
	"slices"

	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

// A glance looks at one state at a time.
type glance struct {
	view
	formula *Formula
	// memo holds, by equation, a winner in its two low bits and the look that found it above them.
	memo   []uint64
	look   uint64
	labels []lts.Label
	// stack holds the stirred operands of the wide equations that are being decided.
	stack []int32
	// work counts the operands and the named steps that have been looked at.
	work int
}

func newGlance(f *Formula, members *membership) glance {
	return glance{view: view{membership: members}, formula: f}
}

// turnTo takes a state, as [view.show] does.
func (g *glance) turnTo(low uint64, labels []lts.Label) {
	g.show(low, labels)
	g.memo = lengthen(g.memo, len(g.formula.equations))
	g.look++
	g.work += len(g.links)
}

// spent gives the work since it was last called.
func (g *glance) spent() int {
	work := g.work
	g.work = 0
	return work
}

// read gives what turnTo needs of a state with these edges.
func (g *glance) read(edges []lts.Edge) (low uint64, labels []lts.Label) {
	for _, e := range edges {
		low |= g.low[e.Label]
	}
	g.labels = g.labels[:0]
	if g.sets > lowSets {
		for _, e := range edges {
			g.labels = append(g.labels, e.Label)
		}
	}
	return low, g.labels
}

// winner gives who wins an equation whatever the other states do, or nobody.
func (g *glance) winner(index int32) parity.Player {
	if known := g.memo[index]; known>>2 == g.look {
		return parity.Player(known & 3)
	}
	e := &g.formula.equations[index]
	var found parity.Player
	if e.watch == nil {
		found = g.bestOf(e, firstIndices[:len(e.operands)])
	} else {
		found = g.wideWinner(e)
	}
	g.memo[index] = g.look<<2 | uint64(found)
	return found
}

func (g *glance) wideWinner(e *equation) parity.Player {
	always := g.bestOf(e, e.watch.always)
	if always == e.Owner {
		return always
	}
	below := len(g.stack)
	g.stack = e.watch.appendStirred(g.stack, &g.view)
	stirred := g.bestOf(e, g.stack[below:])
	g.stack = g.stack[:below]
	if stirred == e.Owner.Opponent() {
		return always
	}
	return stirred
}

// bestOf gives the winner of an equation if it had only some of its operands.
func (g *glance) bestOf(e *equation, operands []int32) parity.Player {
	winner := e.Owner.Opponent()
	g.work += len(operands)
	for _, i := range operands {
		switch g.operandWinner(e, &e.operands[i]) {
		case e.Owner:
			return e.Owner
		case parity.Nobody:
			winner = parity.Nobody
		}
	}
	return winner
}

func (g *glance) operandWinner(e *equation, o *operand) parity.Player {
	switch {
	case o.lacks != 0 && hasBit(g.enabled, o.lacks-1):
		return e.Owner.Opponent()
	case o.lacks != 0:
		return e.Owner
	case o.actions == sameState && g.formula.equations[o.equation].glanceable():
		return g.winner(o.equation)
	case o.actions == sameState:
		return parity.Nobody
	case !hasBit(g.enabled, o.actions):
		return e.Owner.Opponent()
	case o.equation < constants:
		return e.Owner
	default:
		return parity.Nobody
	}
}

// appendOpen appends, in order, the operands of a wide equation that its owner is not seen to lose.
func (g *glance) appendOpen(open []int32, e *equation) []int32 {
	open = append(open, e.watch.always...)
	open = e.watch.appendStirred(open, &g.view)
	open = slices.DeleteFunc(open, func(i int32) bool { return g.operandWinner(e, &e.operands[i]) == e.Owner.Opponent() })
	slices.Sort(open)
	return slices.Compact(open)
}

// A judge says which of up to 64 equations their owners win at a glance.
// Where there are only low sets, it remembers its latest answers.
type judge struct {
	glance
	equations []int32 // by bit
	// asked has a bit for each of them with a shallow operand. The others are never said to be won.
	asked  uint64
	recent [1 << recentBits]struct{ low, wins uint64 }
}

const (
	recentBits = 10
	// spread is 2^64 over the golden ratio, for Fibonacci hashing.
	spread = 0x9e3779b97f4a7c15
)

func newJudge(f *Formula, members *membership, equations []int32) *judge {
	j := &judge{glance: newGlance(f, members), equations: equations}
	for bit, index := range equations {
		for i := range f.equations[index].operands {
			if f.isShallow(&f.equations[index].operands[i]) {
				j.asked |= 1 << bit
			}
		}
	}
	inDeadlock := j.decide(0, nil)
	for i := range j.recent {
		j.recent[i].wins = inDeadlock
	}
	return j
}

// wins takes a state, as [view.show] does.
func (j *judge) wins(low uint64, labels []lts.Label) uint64 {
	recent := &j.recent[low*spread>>(64-recentBits)]
	if recent.low != low || j.sets > lowSets {
		recent.low, recent.wins = low, j.decide(low, labels)
	}
	return recent.wins
}

func (j *judge) decide(low uint64, labels []lts.Label) (wins uint64) {
	j.turnTo(low, labels)
	for bit, index := range j.equations {
		if j.asked>>bit&1 == 1 && j.winner(index) == j.formula.equations[index].Owner {
			wins |= 1 << bit
		}
	}
	return wins
}
