package diagnose

// A distinguishing sequence for s is a word in L(s) and in no other state's language. The search is breadth-first over
// pairs (p, O): where s has got to, and the set of places of the others that have kept up. It drops a pair once
// L(p) is contained in the language of a member of O. There can be exponentially many pairs.
//
// Nanavati's tree also stops where two of the others merge, and where the same states recur in another order.
// Both lose sequences, so neither is done.

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/analysis/diagnose/numbering"
	"ccscheck/internal/base/limit"
)

// A Candidate is a state that the system may have started in.
type Candidate struct {
	State      string `json:"state"`
	Identified Answer `json:"identified"`
	// Sequence is the alphabetically first of its shortest distinguishing sequences.
	Sequence []string `json:"sequence,omitzero"`
	// Within, if there is no sequence, names a state that can do all that this one can. Without it, only several together can.
	Within *string `json:"within,omitempty"`
}

// An Analysis holds the answers about an automaton.
type Analysis struct {
	Diagnosable     Answer      `json:"-"`
	Minimal         Property    `json:"minimal"`
	StronglyMinimal Property    `json:"stronglyMinimal"`
	FiniteTellTale  Property    `json:"finiteTellTale"`
	Candidates      []Candidate `json:"candidates"`
}

// Analyse takes each state of an automaton as a candidate.
func (q *Inquiry) Analyse(a *ioa.Automaton) *Analysis {
	contain := func(out [][]ioa.Edge) *containment {
		c, err := q.containment(out)
		if err != nil {
			q.stopped(err)
		}
		return c
	}
	c := contain(a.Out)
	r := &Analysis{Minimal: q.noneCovered(a, c, true), FiniteTellTale: q.noneCovered(a, c, false)}
	if r.StronglyMinimal = r.Minimal; slices.ContainsFunc(a.Actions, func(a ioa.Action) bool { return a.Kind == ioa.Input }) {
		r.StronglyMinimal = q.noneCovered(a, contain(withoutInputs(a)), true)
	}
	r.Candidates, r.Diagnosable = q.candidates(a, c, false)
	return r
}

// diagnosable gives the verdict alone, and ends at the first state that has no sequence.
func (q *Inquiry) diagnosable(a *ioa.Automaton) Answer {
	c, _ := q.containment(a.Out) // the searches can do without it
	_, verdict := q.candidates(a, c, true)
	return verdict
}

// candidates searches in rounds of growing budgets, so that one hard state does not take the time of the others.
// Each round tries all states at once, backwards, and then each that is left.
func (q *Inquiry) candidates(a *ioa.Automaton, c *containment, hasty bool) ([]Candidate, Answer) {
	all := make([]Candidate, len(a.States))
	var open []int32
	for s := range int32(len(all)) {
		all[s] = Candidate{State: a.States[s], Identified: Undecided}
		t := int32(-1)
		if c != nil && q.ctx.Err() == nil {
			t = c.cover(s, false)
		}
		if t < 0 {
			open = append(open, s)
		} else if all[s].Identified, all[s].Within = No, &a.States[t]; hasty {
			return nil, No
		}
	}
	var stop, backwardStop error
	for budget := 1 << 10; len(open) > 0; budget *= 16 {
		last := q.maxStates > 0 && budget >= q.maxStates
		if last {
			budget = q.maxStates
		}
		if backwardStop == nil || errors.Is(backwardStop, limit.ErrStates) {
			open, backwardStop = q.backward(a, all, open, min(budget*len(open), cmp.Or(q.maxStates, math.MaxInt32)))
		}
		var again []int32
		for _, s := range open {
			switch word, err := q.distinguish(a, c, s, budget); {
			case errors.Is(err, limit.ErrStates) && !last:
				again = append(again, s)
			case err != nil:
				stop = err
			case word != nil:
				all[s].Identified, all[s].Sequence = Yes, word
			case hasty:
				return nil, No
			default:
				all[s].Identified = No
			}
		}
		open = again
	}
	verdict := Yes
	if slices.ContainsFunc(all, func(c Candidate) bool { return c.Identified == No }) {
		verdict = No
	}
	if stop != nil {
		if q.stopped(stop); verdict == Yes {
			verdict = Undecided
		}
	}
	return all, verdict
}

// distinguish gives a shortest sequence for s, or nil if there is none. The containment may be nil.
func (q *Inquiry) distinguish(a *ioa.Automaton, c *containment, s int32, budget int) ([]string, error) {
	if err := q.ctx.Err(); err != nil || len(a.States) == 1 {
		return []string{}, err
	}
	others := allStates(len(a.States))
	next := slices.Concat([]int32{s}, others[:s], others[s+1:]) // a pair is p and then O in order
	pairs, parents := numbering.New(q.poll, budget), []ioa.Edge{{}}
	if _, _, err := pairs.Add(next); err != nil {
		return nil, err
	}
	// A full table still has pairs to expand, and a sequence among them is a shortest: all that were refused come later.
	var full error
	for n := int32(0); int(n) < pairs.Len(); n++ {
		pair := pairs.At(n)
	actions:
		for _, e := range a.Out[pair[0]] {
			if err := q.poll.Spend(len(pair)); err != nil {
				return nil, err
			}
			next = append(next[:0], e.To)
			for _, other := range pair[1:] {
				if to := a.Next(other, e.Action); to == e.To || to >= 0 && c != nil && c.within(e.To, to) {
					continue actions
				} else if to >= 0 {
					next = append(next, to)
				}
			}
			if len(next) == 1 {
				word := []string{a.Actions[e.Action].Name}
				for ; n > 0; n = parents[n].To {
					word = append(word, a.Actions[parents[n].Action].Name)
				}
				slices.Reverse(word)
				return word, nil
			}
			slices.Sort(next[1:])
			switch _, fresh, err := pairs.Add(slices.Compact(next)); {
			case errors.Is(err, limit.ErrStates):
				full = err
			case err != nil:
				return nil, err
			case fresh:
				parents = append(parents, ioa.Edge{Action: e.Action, To: n})
			}
		}
	}
	return nil, full
}
