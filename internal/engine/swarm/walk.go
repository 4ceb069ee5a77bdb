package swarm

// One random walk. A step is drawn by the weight of its prefix. For a handshake that is the output, and a partner
// is then drawn by the weights of the inputs. Multiplying the two would make handshakes rare beside a plain tau.

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// A weight is one of some levels. Each is below the last by a factor that is drawn for each walk: 2, 4, 16 or 256.
const levels, spreads = 4, 4

type chooser struct {
	random *rand.Rand
	// prefixes numbers the prefixes that have been met, by their shapes.
	prefixes map[uint32]int32
	weights  []float64
	// spread is the number of halvings between one level of weight and the next, in this walk.
	spread int

	candidates []candidate
	partners   []listener
}

// A candidate is a move alone, or an output that may have a partner.
type candidate struct {
	move   *move
	weight float64
	slot   int32
	alone  bool
}

func (c *chooser) prefixNumber(p *program.Prefix) int32 {
	number, isKnown := c.prefixes[p.Shape]
	if !isKnown {
		number = int32(len(c.weights))
		c.prefixes[p.Shape], c.weights = number, append(c.weights, c.drawWeight())
	}
	return number
}

func (c *chooser) drawWeight() float64 { return math.Ldexp(1, -c.spread*c.random.IntN(levels)) }

func (w *walker) drawWeights() {
	w.spread = 1 << w.random.IntN(spreads)
	for i := range w.weights {
		w.weights[i] = w.drawWeight()
	}
	w.work += len(w.weights)
}

// drawLength gives a bound on steps. Twice the length comes half as often, so each length gets about the same work.
func (w *walker) drawLength() int {
	const least, perSlot, mostDoublings = 64, 4, 20
	return (least + perSlot*len(w.slots)) << bits.TrailingZeros32(w.random.Uint32()|1<<mostDoublings)
}

// askEvery is the work between two questions of whether a walk may go on.
const askEvery = 1 << 12

// walk takes random steps from the first state, until the formula is settled or there is a reason to stop.
func (w *walker) walk(mayGoOn func() bool) (settled bool, err error) {
	w.drawWeights()
	w.restart()
	length, asked := w.drawLength(), w.spent()
	for {
		if settled, err := w.look(); settled || err != nil || len(w.steps) >= length {
			return settled, err
		}
		if w.spent() > asked+askEvery {
			if asked = w.spent(); !mayGoOn() {
				return false, nil
			}
		}
		c, err := w.choose()
		if err != nil || c.move == nil {
			return false, err
		}
		if err := w.take(c); err != nil {
			return false, err
		}
	}
}

// choose picks a step that may be of use. If there is none, it has no move.
func (w *walker) choose() (choice, error) {
	w.findCandidates()
	for len(w.candidates) > 0 {
		c := draw(w, &w.candidates, func(c *candidate) float64 { return c.weight })
		chosen := choice{slot: int(c.slot), move: c.move}
		if c.alone {
			return chosen, nil
		}
		for w.findPartners(chosen.slot, c.move); len(w.partners) > 0; {
			chosen.partner = draw(w, &w.partners, func(l *listener) float64 { return w.weights[l.input.prefix] })
			accepted, err := w.accepts(delivery{chosen.partner.input, c.move.message})
			if err != nil {
				w.record(chosen)
			}
			if accepted || err != nil {
				return chosen, err
			}
		}
	}
	return choice{}, nil
}

// findCandidates leaves out the steps after which nothing can settle the formula, and those that are known to change nothing.
func (w *walker) findCandidates() {
	found, moves, mayBeSilent := w.candidates[:0], 0, w.tracker.After(lts.Tau) != 0
	for i := range w.slots {
		l := w.slots[i].local
		moves += len(l.alone) + len(l.outputs)
		for j := range l.alone {
			m := &l.alone[j]
			if marks := w.tracker.After(m.label); marks != 0 && (m.to != l || marks != w.marks) {
				found = append(found, candidate{m, w.weights[m.prefix], int32(i), true})
			}
		}
		for j := 0; mayBeSilent && j < len(l.outputs); j++ {
			if m := &l.outputs[j]; m.route.hasListeners() {
				found = append(found, candidate{m, w.weights[m.prefix], int32(i), false})
			}
		}
	}
	w.candidates = found
	w.work += (len(w.slots) + moves) / 4
}

func (r *route) hasListeners() bool {
	for _, at := range r.stops {
		if len(at.port.listeners) > 0 {
			return true
		}
	}
	return false
}

// findPartners gives the listeners that an output can meet, whether or not they accept its message.
func (w *walker) findPartners(slot int, output *move) []listener {
	w.partners = w.partners[:0]
	for _, at := range output.route.stops {
		for i := range at.port.listeners {
			if l := &at.port.listeners[i]; l.meets(slot, at) {
				w.partners = append(w.partners, *l)
			}
		}
		w.work += len(at.port.listeners) / 4
	}
	return w.partners
}

// draw takes an item out of a list, with a chance in proportion to its weight.
func draw[T any](w *walker, list *[]T, weight func(*T) float64) T {
	items, at := *list, 0
	last := len(items) - 1
	if last > 0 {
		total := 0.0
		for i := range items {
			total += weight(&items[i])
		}
		for left := float64(total * w.random.Float64()); at < last; at++ {
			if left -= weight(&items[at]); left < 0 {
				break
			}
		}
		w.work += 1 + last/4
	}
	item := items[at]
	items[at] = items[last]
	*list = items[:last]
	return item
}
