package mucalc

// A quantifier makes a wide equation, such as the conjunction of <a[i]>tt => <b[i]>tt for
// 10,000 values of i. Few of its operands matter in any one state. An operand is quiet if
// the owner loses it at rest, that is in a state none of whose steps any set names. It stays
// lost until one of a few sets is stirred, here a[i], and is filed under those, much as a SAT
// solver files a clause under a watched literal. So a state costs what its own steps stir.

import "ccscheck/mucalc/internal/parity"

const (
	// An equation with more operands than this is wide.
	mostNarrow = 16
	// An operand that would be filed under more sets than this does not count as quiet.
	mostWatched = 64
)

// A watchList sorts the operands of a wide equation, by their indices.
type watchList struct {
	always []int32
	// The quiet ones are filed by set.
	low  [][]watcher
	high map[int32][]watcher
}

// A watcher is a quiet operand. Most stay lost when they are stirred, which two
// words of low sets often show: by a step in one of has, or by none in one of lacks.
type watcher struct {
	operand    int32
	has, lacks uint64
}

func (w *watcher) staysLost(low uint64) bool { return low&w.has|w.lacks&^low != 0 }

func (l *watchList) file(set int32, w watcher) {
	if set >= lowSets {
		l.high[set] = append(l.high[set], w)
		return
	}
	l.low = lengthen(l.low, int(set)+1)
	l.low[set] = append(l.low[set], w)
}

// appendStirred appends the quiet operands that may not be lost in a state. Some may come twice.
func (l *watchList) appendStirred(operands []int32, v *view) []int32 {
	low := v.enabled[0]
	for _, set := range v.stirred {
		var watchers []watcher
		if set >= lowSets {
			watchers = l.high[set]
		} else if int(set) < len(l.low) {
			watchers = l.low[set]
		}
		for i := range watchers {
			if !watchers[i].staysLost(low) {
				operands = append(operands, watchers[i].operand)
			}
		}
	}
	return operands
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
	list := &watchList{high: map[int32][]watcher{}}
	for i := range e.operands {
		r := s.operandAtRest(e, &e.operands[i])
		if r.winner != e.Owner.Opponent() {
			list.always = append(list.always, int32(i))
			continue
		}
		w := s.watcher(e, i)
		for _, set := range r.sets {
			list.file(set, w)
		}
	}
	return list
}

func (s *surveyor) watcher(e *equation, index int) watcher {
	w := watcher{operand: int32(index)}
	to := &s.equations[e.operands[index].equation]
	if e.operands[index].actions != sameState || to.Owner == e.Owner || to.watch != nil {
		return w
	}
	for _, o := range to.operands {
		if o.lacks != 0 && o.lacks <= lowSets {
			w.lacks |= 1 << (o.lacks - 1)
		} else if o.actions != sameState && o.actions < lowSets && o.equation < constants {
			w.has |= 1 << o.actions
		}
	}
	return w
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

// firstIndices lists the operands of an equation that is not wide.
var firstIndices = [mostNarrow]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
