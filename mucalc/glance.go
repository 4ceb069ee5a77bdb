package mucalc

// A glance decides what it can of an equation from one state's own steps. It follows the
// operands that stay in the state, and stops at fixpoints and at steps that lead to more
// than a constant. A shallow equation has neither, so a glance always decides it.
//
// A quantifier makes a wide equation, such as the conjunction of <a[i]>tt => <b[i]>tt for
// 10,000 values of i. Few of its operands matter in any one state. An operand is quiet if
// the owner loses it at rest, that is in a state none of whose steps any set names. It stays
// lost until one of a few sets is stirred, here a[i], and is filed under those, much as a SAT
// solver files a clause under a watched literal. So a state costs what its own steps stir.
//
// Whatever a formula can say of one state is decided here, and the game, the sweeps and
// the monitor all ask for it in this way.

import (
	"slices"

	"ccscheck/lts"
	"ccscheck/mucalc/internal/parity"
)

const (
	// An equation with more operands than this is wide.
	mostNarrow = 16
	// An operand that would be filed under more sets than this does not count as quiet.
	mostWatched = 64
)

// A watchList sorts the operands of a wide equation, by their indices.
type watchList struct {
	always []int32
	quiet  map[int32][]int32 // by set
}

// glanceable reports whether a glance goes into e. No cycle consists of such equations alone.
func (e *equation) glanceable() bool { return e.local || e.Priority == parity.Neutral }

// A surveyor works out, once for each equation, what glances need to know of it.
type surveyor struct {
	*Formula
	surveyed []bool
	rests    map[int32]rest
}

// A rest says who wins an equation, if anybody, as long as none of some sets is stirred.
type rest struct {
	winner parity.Player
	sets   []int32
}

func (s *surveyor) survey(index int32) {
	s.surveyed = lengthen(s.surveyed, len(s.equations))
	if s.surveyed[index] {
		return
	}
	s.surveyed[index] = true
	e := &s.equations[index]
	e.shallow = e.glanceable()
	for i := range e.operands {
		o := &e.operands[i]
		to := &s.equations[o.equation]
		if o.actions == sameState && to.glanceable() {
			s.survey(o.equation)
		}
		if o.actions == sameState && to.local && len(to.operands) == 1 && to.Owner != e.Owner {
			o.lacks = to.operands[0].actions + 1
		}
		e.shallow = e.shallow && s.isShallow(o)
	}
	if len(e.operands) > mostNarrow {
		e.watch, s.hasWide = s.watchList(e), true
	}
}

// isShallow reports whether a glance always decides an operand.
func (f *Formula) isShallow(o *operand) bool {
	return o.equation < constants || o.actions == sameState && f.equations[o.equation].shallow
}

func (s *surveyor) watchList(e *equation) *watchList {
	list := &watchList{quiet: map[int32][]int32{}}
	for i := range e.operands {
		r := s.operandAtRest(e, &e.operands[i])
		if r.winner != e.Owner.Opponent() {
			list.always = append(list.always, int32(i))
			continue
		}
		for _, set := range r.sets {
			list.quiet[set] = append(list.quiet[set], int32(i))
		}
	}
	return list
}

func (s *surveyor) operandAtRest(e *equation, o *operand) rest {
	switch {
	case o.actions == sameState && s.equations[o.equation].glanceable():
		r, known := s.rests[o.equation]
		if !known {
			r = s.atRest(&s.equations[o.equation])
			s.rests[o.equation] = r
		}
		return r
	case o.actions == sameState:
		return rest{}
	case !s.actions[o.actions].Except:
		return rest{e.Owner.Opponent(), []int32{o.actions}}
	case o.equation < constants:
		return rest{e.Owner, []int32{o.actions}}
	default:
		return rest{}
	}
}

// atRest needs one operand to stay won for the owner to win, and all to stay lost for the opponent.
func (s *surveyor) atRest(e *equation) rest {
	var won rest
	lost := rest{winner: e.Owner.Opponent()}
	for i := range e.operands {
		r := s.operandAtRest(e, &e.operands[i])
		if r.winner == e.Owner && (won.winner == parity.Nobody || len(r.sets) < len(won.sets)) {
			won = r
		}
		if r.winner == lost.winner && len(lost.sets)+len(r.sets) <= mostWatched {
			lost.sets = append(lost.sets, r.sets...)
		} else {
			lost = rest{}
		}
	}
	if won.winner != parity.Nobody {
		return won
	}
	return lost
}

// A glance looks at one state at a time.
type glance struct {
	view
	formula *Formula
	// memo holds, by equation, a winner in its two low bits and the look that found it above them.
	memo   []uint64
	look   uint64
	labels []lts.Label
}

func newGlance(f *Formula, members *membership) glance {
	return glance{view: view{membership: members}, formula: f}
}

// turnTo takes a state, as [view.show] does.
func (g *glance) turnTo(low uint64, labels []lts.Label) {
	g.show(low, labels)
	g.memo = lengthen(g.memo, len(g.formula.equations))
	g.look++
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
		found = g.narrowWinner(e)
	} else {
		found = g.wideWinner(e)
	}
	g.memo[index] = g.look<<2 | uint64(found)
	return found
}

func (g *glance) narrowWinner(e *equation) parity.Player {
	winner := e.Owner.Opponent()
	for i := range e.operands {
		o := &e.operands[i]
		if o.lacks != 0 {
			if !hasBit(g.enabled, o.lacks-1) {
				return e.Owner
			}
			continue
		}
		switch g.operandWinner(e, o) {
		case e.Owner:
			return e.Owner
		case parity.Nobody:
			winner = parity.Nobody
		}
	}
	return winner
}

func (g *glance) wideWinner(e *equation) parity.Player {
	winner := e.Owner.Opponent()
	ownerWins := func(operands []int32) bool {
		for _, i := range operands {
			switch g.operandWinner(e, &e.operands[i]) {
			case e.Owner:
				return true
			case parity.Nobody:
				winner = parity.Nobody
			}
		}
		return false
	}
	if ownerWins(e.watch.always) {
		return e.Owner
	}
	for _, set := range g.stirred {
		if ownerWins(e.watch.quiet[set]) {
			return e.Owner
		}
	}
	return winner
}

func (g *glance) operandWinner(e *equation, o *operand) parity.Player {
	switch {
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
	for _, set := range g.stirred {
		open = append(open, e.watch.quiet[set]...)
	}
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
