package swarm

// Walks that look for prefixes which lie too deep for a breadth-first search. Each walk gives each prefix a random weight, over
// several orders of magnitude, so that some walks all but leave out what others prefer (Groce et al., "Swarm testing", 2012).
// A prefix that has not fired yet is always taken. The work is counted, so the walks are the same in every run.

import (
	"errors"
	"math"
	"math/rand/v2"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

type prefixHunt struct {
	store  *term.Store
	fired  map[uint32]int
	random *rand.Rand
	work   int

	// Of the present walk:
	weights  map[uint32]float64
	offers   term.Offers
	messages []term.Message
}

// A pick is an offer of the present state, with a message.
type pick struct {
	offer    int
	message  term.Message
	prefixes [2]uint32
}

// Fire walks from a term of a store that covers, until isDone or for at most about a second; for less if maxStates is small. It adds
// each new prefix to fired, by its point, and gives the runs that fired one, up to the last that each did.
func Fire(store *term.Store, start term.Term, fired map[uint32]int, maxStates int, isDone func() bool) (runs [][]lts.Action, err error) {
	const mostWork, workForAState = 1 << 24, 1 << 11
	h := &prefixHunt{store: store, fired: fired, random: rand.New(rand.NewPCG(0, 0)), work: mostWork}
	if maxStates > 0 {
		h.work = workForAState * min(maxStates, mostWork/workForAState)
	}
	for walks := 0; h.hasBudget(); walks++ {
		const shortest, lengths = 64, 9
		run, err := h.walk(start, shortest<<(walks%lengths))
		if err != nil {
			return nil, err
		}
		if run == nil {
			continue
		}
		if runs = append(runs, run); isDone() {
			break
		}
	}
	return runs, nil
}

func (h *prefixHunt) hasBudget() bool {
	const mostBytes = 128 << 20
	return h.store.Spent() < h.work && h.store.Bytes() < mostBytes
}

func (h *prefixHunt) walk(t term.Term, length int) (run []lts.Action, err error) {
	h.weights = map[uint32]float64{}
	var steps []term.Action
	useful := 0
	for err == nil && len(steps) < length && h.hasBudget() {
		var d *pick
		if d, err = h.draw(t); d == nil {
			break
		}
		steps = append(steps, h.offers.List[d.offer].Receiving(d.message))
		if h.isNew(d.prefixes) {
			useful = len(steps)
			h.fired[d.prefixes[0]]++
			h.fired[d.prefixes[1]]++
		}
		t, err = h.store.Take(&h.offers, d.offer, d.message)
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Trace = []string{}
		for _, step := range steps {
			fault.Trace = append(fault.Trace, h.store.Label(step))
		}
	}
	for _, step := range steps[:useful] {
		run = append(run, step.Structure(h.store.Heap()))
	}
	return run, err
}

func (h *prefixHunt) isNew(prefixes [2]uint32) bool {
	return h.fired[prefixes[0]] == 0 || h.fired[prefixes[1]] == 0
}

func (h *prefixHunt) weight(prefix uint32) float64 {
	if h.weights[prefix] == 0 {
		h.weights[prefix] = math.Ldexp(1, -4*h.random.IntN(4))
	}
	return h.weights[prefix]
}

// draw picks a step of t, or gives nil.
func (h *prefixHunt) draw(t term.Term) (drawn *pick, err error) {
	if err := h.store.Offers(t, &h.offers); err != nil {
		return nil, err
	}
	total := 0.0
	for at := range h.offers.List {
		if h.messages, err = h.store.AppendMessages(h.messages[:0], &h.offers, at); err != nil {
			return nil, err
		}
		if len(h.messages) == 0 {
			continue
		}
		d := pick{at, h.messages[h.random.IntN(len(h.messages))], h.store.Prefixes(&h.offers, at)}
		if h.isNew(d.prefixes) {
			return &d, nil
		}
		weight := h.weight(d.prefixes[0]) * h.weight(d.prefixes[1])
		if total += weight; h.random.Float64()*total < weight {
			drawn = &d
		}
	}
	return drawn, h.store.Spend(16)
}
