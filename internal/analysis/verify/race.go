package verify

// Auto explores directly. Once that has done some work without an answer, the other methods join it as rivals,
// and take turns with it until one decides. Turns are measured in work and not in time, so a run can be repeated.
//
// The rivals together get a sixth of the direct search's work, which is all that is lost if none helps. But a
// reduction that reaches some depth in a fraction of the work that the direct search needed leads, and gets most.
//
// A small model is always decided directly. But one can be seen to be large early on: its levels are
// still nearly doubling, while a reduction has shown that there are several times as many to come.

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Amounts of work, in the units of a [limit.Stride].
const (
	// A model is large once its direct search has done smallWork. It may be seen to be so from leastWork on.
	smallWork, leastWork = 16 << 20, 1 << 20
	turnWork             = smallWork / 64
	// A reduction that shows no gain in trialWork rests. Minimising part by part shows none until it ends, and slows down after partsWork.
	trialWork, partsWork = smallWork / 4, smallWork / 2
	// evidenceWork is how long the direct search may look for the evidence that a rival's verdict lacks.
	evidenceWork = 16 * smallWork
)

const (
	rivalsShare, partsShare = 6, 32 // one in
	leadFactor              = 8
	// A reduction leads from leadingGain on, and is worth going on with from someGain on.
	leadingGain, someGain = 4, 1.5
	// A search explodes if its work grows so much in a level, and is far from its end if a reduction is so many times as deep.
	explosiveGrowth, farDeeper = 1.8, 3
)

// progress is what an attempt has done.
type progress struct {
	work int
	// levels holds the work that its largest search had done at the end of each level.
	levels  []int
	largest int
}

func (p *progress) add(s limit.Stride) {
	p.work += s.Work
	if s.Total > p.largest {
		p.levels, p.largest = s.Levels, s.Total
	}
}

func (p *progress) explodes() bool {
	last := len(p.levels) - 1
	return last > 0 && float64(p.levels[last]) >= explosiveGrowth*float64(p.levels[last-1])
}

// A rival is an attempt that runs as a coroutine.
type rival struct {
	progress
	method Method
	// headStart is work that it may do whatever it shows.
	headStart int
	pauseAt   int
	resume    func() (struct{}, bool)
	stop      func()
	ended     bool
	outcome   Outcome
	err       error
}

// A memory is what earlier claims have shown of the methods on one agent.
type memory struct {
	winner     Method
	winnerWork int
	// lost lists the methods that the direct search has beaten.
	lost []Method
	// refusal is why the agent cannot be minimised part by part, whatever the claim.
	refusal error
}

func (r *runner) memoryOf(i int) *memory {
	agent := cmp.Or(r.written[i].Left.Agent, r.written[i].Right.Agent)
	if r.memories[agent] == nil {
		r.memories[agent] = new(memory)
	}
	return r.memories[agent]
}

type race struct {
	*runner
	claim  int
	memory *memory
	direct progress
	rivals []*rival
	// directEnded says that a bound has stopped the direct search.
	directEnded bool
	isLarge     bool
	winner      *rival
}

func (r *runner) byAnyMethod(ctx context.Context, i int, o *Outcome) error {
	x := &race{runner: r, claim: i, memory: r.memoryOf(i)}
	defer x.stopRivals()
	own, overtake := context.WithCancel(ctx)
	defer overtake()
	err := r.directly(limit.WithPacer(own, func(s limit.Stride) error {
		if x.direct.add(s); limit.Report(ctx, s) == nil && x.giveTurns(ctx) {
			overtake()
		}
		return own.Err()
	}), i, o)
	if own.Err() != nil {
		r.closeClaim(i)
	}
	// A small model has its direct answer, unless a bound has taken that.
	if !x.isLarge && (x.winner == nil || o.Verdict != lts.Undecided || !limit.Reached(err)) {
		return err
	}
	if !x.isWon() && (o.Verdict != lts.Undecided || !limit.Reached(err)) {
		x.noteLosers()
		if o.Verdict != lts.Undecided {
			o.Method = "explored directly"
		}
		return err
	}
	if x.winner == nil && ctx.Err() == nil {
		r.closeClaim(i)
		x.directEnded = true
		x.giveTurns(ctx)
	}
	if x.winner == nil {
		o.Advice = x.advice()
		return x.firstFault(err)
	}
	x.memory.winner, x.memory.winnerWork = x.winner.method, x.winner.work
	r.adopt(o, x.winner.outcome)
	return x.winner.err
}

// giveTurns lets the rivals catch up with their shares. It reports whether the direct search should stop.
func (x *race) giveTurns(ctx context.Context) bool {
	if x.direct.work < leastWork {
		return false
	}
	x.isLarge = x.isLarge || x.direct.work >= smallWork || x.memory.winner != ""
	if !x.isLarge && !x.direct.explodes() {
		return false
	}
	if x.rivals == nil {
		x.startRivals(ctx)
	}
	for ctx.Err() == nil && !x.isWon() {
		var next *rival
		for _, v := range x.rivals {
			if !v.ended && v.work < x.allowance(v) && (next == nil || v.work < next.work) {
				next = v
			}
		}
		if next == nil {
			break
		}
		x.advance(next)
		x.isLarge = x.isLarge || len(next.levels) >= farDeeper*len(x.direct.levels)
	}
	return x.isWon()
}

// isWon reports whether a rival has decided the claim, and no better evidence is to be waited for.
func (x *race) isWon() bool {
	switch {
	case !x.isLarge || x.winner == nil:
		return false
	case x.lacksEvidence(x.winner):
		return x.direct.work > evidenceWork
	}
	return x.winner.outcome.Evidence == nil || x.direct.work >= smallWork // a shortest trace is worth that much
}

func (x *race) lacksEvidence(v *rival) bool {
	c, o := x.written[x.claim], &v.outcome
	canExplain := c.Formula != nil && !o.Runs || o.Verdict == lts.False
	return canExplain && o.Evidence == nil && slices.Contains(x.explained(c), o.Verdict)
}

func (x *race) startRivals(ctx context.Context) {
	x.rivals = []*rival{}
	for _, m := range []Method{Symmetry, PartialOrder, BothReductions, Compositional, Random} {
		if slices.Contains(x.memory.lost, m) {
			continue
		}
		v, run := &rival{method: m}, x.attempt(ctx, x.claim, m)
		if m == x.memory.winner && m != Random {
			v.headStart = 2*x.memory.winnerWork + turnWork
		}
		v.resume, v.stop = iter.Pull(func(pause func(struct{}) bool) {
			own, cancel := context.WithCancel(ctx)
			defer cancel()
			v.err = run(limit.WithPacer(own, func(s limit.Stride) error {
				if v.add(s); limit.Report(ctx, s) == nil && v.work >= v.pauseAt && !pause(struct{}{}) {
					cancel()
				}
				return own.Err()
			}), &v.outcome)
		})
		x.rivals = append(x.rivals, v)
	}
}

func (x *race) stopRivals() {
	for _, v := range x.rivals {
		v.stop()
	}
}

func (x *race) advance(v *rival) {
	v.pauseAt = v.work + min(turnWork, x.direct.work/16)
	if _, paused := v.resume(); paused {
		return
	}
	v.ended = true
	// A fault on a walk is on a run of the model, which the direct search might never reach.
	isFaulty := v.method == Random && isFault(v.err)
	if v.outcome.Verdict != lts.Undecided && !isFault(v.err) && (x.winner == nil || !x.lacksEvidence(v)) || isFaulty && x.winner == nil {
		x.winner = v
	}
}

func isFault(err error) bool {
	_, isUnfit := errors.AsType[*ccs.UnfitError](err)
	return err != nil && !isUnfit && !limit.Reached(err)
}

// gain compares the work of the direct search and of a reduction, at the deepest level that both have finished.
func (x *race) gain(v *rival) float64 {
	depth := min(len(x.direct.levels), len(v.levels))
	if depth == 0 || !v.method.isReduction() {
		return 1
	}
	return float64(x.direct.levels[depth-1]) / float64(max(1, v.levels[depth-1]))
}

func (x *race) leader() (best *rival) {
	for _, v := range x.rivals {
		if !v.ended && x.gain(v) >= leadingGain && (best == nil || x.gain(v) > x.gain(best)) {
			best = v
		}
	}
	return best
}

func (x *race) rests(v *rival) bool {
	if v.method == Compositional {
		return v.work >= max(partsWork, x.direct.work/partsShare) && !x.directEnded
	}
	return v.method.isReduction() && v.work >= trialWork && x.gain(v) < someGain
}

// allowance gives the work that a rival may have done by now.
func (x *race) allowance(v *rival) int {
	leader := x.leader()
	switch {
	case !x.isLarge && v.method.isReduction() && x.winner == nil:
		return x.direct.work / rivalsShare / 2
	case !x.isLarge:
		return 0
	case x.directEnded && (v == leader || leader == nil && x.gain(v) >= someGain):
		return math.MaxInt
	case v == leader:
		return max(v.headStart, leadFactor*x.direct.work)
	case x.rests(v):
		return v.headStart
	}
	most, sharers := x.direct.work, 0
	for _, other := range x.rivals {
		switch {
		case other == leader:
			most = max(most, leader.work/2)
		case !other.ended && !x.rests(other):
			sharers++
		}
	}
	return max(v.headStart, most/rivalsShare/sharers)
}

// noteLosers takes a race that the direct search has won.
func (x *race) noteLosers() {
	for _, v := range x.rivals {
		if v.method != Random && v.work > 0 && v.outcome.Verdict == lts.Undecided && x.gain(v) < someGain {
			x.memory.lost = append(x.memory.lost, v.method)
		}
	}
}

// firstFault gives a fault that a reduction has met, or else the bound of the direct search.
func (x *race) firstFault(bound error) error {
	for _, v := range x.rivals {
		if v.ended && isFault(v.err) {
			return v.err
		}
	}
	return bound
}
