package swarm

// A random run wanders. It is shortened by trying it again without some of its steps: first the loops,
// then each component's, then stretches of half its length, of a quarter, and so on down to single steps
// (delta debugging: Zeller and Hildebrandt, 2002). A step that can no longer be taken is left out too, so
// what needed a dropped step goes with it. Only a try that ends as the run did is kept. A pass
// is quadratic in the length, so all this stops when it has used its budget.

import (
	"context"
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// shorteningWork is the budget, which takes about a third of a second.
const shorteningWork = 1 << 24

type shortener struct {
	*walker
	best []step
	// mostWork and mostBytes end the budget. Err is a bound.
	mostWork, mostBytes int
	err                 error
}

// shortRun shortens the run that the walker has found. It changes nothing if a bound stops it.
func (w *walker) shortRun(ctx context.Context) (*Run, error) {
	w.store.Within(ctx)
	if w.judge != nil {
		w.judge.Within(ctx)
	}
	s := shortener{walker: w, best: slices.Clone(w.steps), mostWork: w.spent() + shorteningWork, mostBytes: w.bytes() + batchBytes}
	for before := len(s.best) + 1; len(s.best) < before && s.mayGoOn(); {
		before = len(s.best)
		s.cutLoops()
		s.dropLanes()
		s.dropStretches()
	}
	s.tidy()
	run := &Run{Store: w.store, Start: w.start}
	if s.err == nil {
		_, s.err = w.replay(s.best, func() { run.States = append(run.States, w.state()) })
	}
	w.steps = s.best
	if limit.Reached(s.err) {
		return nil, s.err
	}
	for _, taken := range s.best[:len(run.States)-1] {
		run.Labels = append(run.Labels, w.texts[taken.move.label])
	}
	return run, nil
}

func (s *shortener) mayGoOn() bool {
	return s.err == nil && s.spent() < s.mostWork && s.bytes() < s.mostBytes
}

// try reports whether some steps give a shorter run that ends in the same way, which is then the best.
func (s *shortener) try(steps []step) bool { return s.tryWithin(steps, len(s.best)-1) }

func (s *shortener) tryWithin(steps []step, length int) bool {
	settled, err := s.replay(steps, nil)
	if limit.Reached(err) {
		s.err = err
		return false
	}
	isGood := settled
	if s.wantsFault {
		isGood = err != nil
	}
	if !isGood || len(s.steps) > length {
		return false
	}
	s.best = append(s.best[:0], s.steps...)
	return true
}

// cutLoops leaves out what lies between two visits of a state with the same marks. Equal hashes only propose that.
func (s *shortener) cutLoops() {
	var hashes []uint64
	last := map[uint64]int{}
	_, err := s.replay(s.best, func() {
		hash := uint64(s.marks)
		for _, slot := range s.slots {
			hash = intern.Mix(hash, uint64(slot.term), uint64(slot.lane))
		}
		last[hash], hashes = len(hashes), append(hashes, hash)
	})
	if limit.Reached(err) {
		s.err = err
		return
	}
	var kept []step
	for at := 0; at < len(hashes); at++ {
		if at = last[hashes[at]]; at < len(s.best) {
			kept = append(kept, s.best[at])
		}
	}
	s.try(kept)
}

func (s *shortener) dropLanes() {
	tried := map[lane]bool{}
	for _, taken := range slices.Clone(s.best) {
		if !tried[taken.by] && s.mayGoOn() {
			tried[taken.by] = true
			s.try(slices.DeleteFunc(slices.Clone(s.best), func(other step) bool { return other.by == taken.by || other.with == taken.by }))
		}
	}
}

func (s *shortener) dropStretches() {
	for size := (len(s.best) + 1) / 2; size > 0; size /= 2 {
		for from := 0; from < len(s.best) && s.mayGoOn(); {
			if !s.try(slices.Concat(s.best[:from], s.best[min(from+size, len(s.best)):])) {
				from += size
			}
		}
	}
}

// tidy lets the components go from left to right, where they need not wait for each other. Such a run
// is easier to read. It is also far cheaper to replay by the plain rules, which try moves in that order.
func (s *shortener) tidy() {
	if s.err != nil {
		return
	}
	// A step's turn is the place of its rightmost component, or the turn of a step that it must follow if that is later.
	turnOf := map[lane]int{}
	s.restart()
	for i, slot := range s.slots {
		turnOf[slot.lane] = i
	}
	type timed struct {
		step
		turn int
	}
	var order []timed
	latest, latestVisible := 0, 0
	for _, taken := range s.best {
		turn, isKnown := turnOf[taken.by]
		if taken.input != nil {
			other, isKnownToo := turnOf[taken.with]
			turn, isKnown = max(turn, other), isKnown && isKnownToo
		}
		if !isKnown { // any earlier step may have started it
			turn = max(turn, latest)
		}
		if taken.move.label != lts.Tau {
			turn = max(turn, latestVisible)
			latestVisible = turn
		}
		turnOf[taken.by], turnOf[taken.with], latest = turn, turn, max(latest, turn)
		order = append(order, timed{taken, turn})
	}
	slices.SortStableFunc(order, func(a, b timed) int { return a.turn - b.turn })
	steps := make([]step, len(order))
	for i, t := range order {
		steps[i] = t.step
	}
	s.tryWithin(steps, len(steps))
}

// replay takes those of some steps that can be taken, until the formula is settled. It visits each state, unless visit is nil.
func (w *walker) replay(steps []step, visit func()) (settled bool, err error) {
	for w.restart(); ; {
		if visit != nil {
			visit()
		}
		if settled, err := w.look(); settled || err != nil {
			return settled, err
		}
		var c choice
		for ; c.move == nil && len(steps) > 0; steps = steps[1:] {
			if c, err = w.match(steps[0]); err != nil {
				w.record(c)
				return false, err
			}
		}
		if c.move == nil {
			return false, nil
		}
		if err := w.take(c); err != nil || w.marks == 0 {
			return false, err
		}
	}
}

// match gives the step of the present state that is most like one of another run: of the same components, at the same prefixes.
func (w *walker) match(s step) (best choice, err error) {
	i := slices.IndexFunc(w.slots, func(slot slot) bool { return slot.lane == s.by })
	w.work += 1 + len(w.slots)/16
	if i < 0 {
		return best, nil
	}
	if s.input == nil {
		return choice{slot: i, move: w.mostAlike(w.slots[i].alone, s.move)}, nil
	}
	output := w.mostAlike(w.slots[i].outputs, s.move)
	if output == nil || w.tracker.After(lts.Tau) == 0 {
		return best, nil
	}
	most := 0
	for _, l := range w.findPartners(i, output) {
		likeness := w.likeness(l.input, s.input)
		if w.slots[l.slot].lane != s.with || likeness <= most {
			continue
		}
		accepted, err := w.accepts(delivery{l.input, output.message})
		if err != nil {
			return choice{i, output, l}, err
		}
		if accepted {
			best, most = choice{i, output, l}, likeness
		}
	}
	return best, nil
}

func (w *walker) mostAlike(moves []move, wanted *move) (best *move) {
	most := 0
	for i := range moves {
		if likeness := w.likeness(&moves[i], wanted); likeness > most {
			best, most = &moves[i], likeness
		}
	}
	return best
}

// likeness ranks a move by its being the one that is wanted, by its action, and by its data. It is 0 for another prefix.
func (w *walker) likeness(m, wanted *move) int {
	const same, sameChannel, sameMessage = 1 << 30, 1 << 29, 1 << 28
	w.work++
	switch {
	case m == wanted:
		return same
	case m.prefix != wanted.prefix:
		return 0
	case m.from == wanted.from:
		return 1
	}
	rank := 1
	if m.from.offers.List[m.offer].Name == wanted.from.offers.List[wanted.offer].Name {
		rank += sameChannel
	}
	if m.message == wanted.message {
		rank += sameMessage
	}
	_, mine := w.store.Origin(&m.from.offers, int(m.offer))
	_, theirs := w.store.Origin(&wanted.from.offers, int(wanted.offer))
	for i := range min(len(mine), len(theirs)) {
		if mine[i] == theirs[i] {
			rank++
		}
	}
	return rank
}
