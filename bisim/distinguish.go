package bisim

// A formula that tells a pair apart follows a winning attack: "there is such a
// move, and after it ...", with one conjunct for each answer that the conjuncts so
// far do not exclude. Formulas are shared between pairs, so there are at most as
// many as pairs. A conjunct too many does no harm, so an answer is only tried against a
// few narrow ones: a wide fan then costs time in proportion to its width.

import (
	"cmp"
	"math"
	"slices"

	"ccscheck/lts"
)

// related is the rank of a pair that has not been told apart.
const related = math.MaxInt32

// A strategy tells pairs apart. Each answer to a pair's attack leads to a pair of lower rank.
type strategy interface {
	rank(pair) int
	// attack may take either side's, if they are equally good.
	attack(p pair, preferRight bool) attack
}

// A diamond says that some move has a label, a middle and an end that satisfy all of some formulas.
type diamond struct {
	label       lts.Label
	middle, end []literal
	// wide says that it, or a part of it, has more than fewConjuncts.
	wide bool
}

// fewConjuncts is how many conjuncts an answer is tried against.
const fewConjuncts = 16

// A literal is a diamond or its negation.
type literal struct {
	*diamond
	negated bool
}

type evaluation struct {
	*diamond
	state lts.State
}

type distinguisher struct {
	*system
	strategy strategy
	formulas map[pair]literal
	values   map[evaluation]lts.Verdict
	texts    map[literal]*text
	err      error
}

func newDistinguisher(y *system, s strategy) *distinguisher {
	return &distinguisher{system: y, strategy: s, formulas: map[pair]literal{}, values: map[evaluation]lts.Verdict{}, texts: map[literal]*text{}}
}

// formula gives one that holds of the left state and not of the right. After an error it means nothing.
// If it can, it says what the preferred side does, which tells that state from many others too.
func (d *distinguisher) formula(p pair, preferRight bool) literal {
	if f, ok := d.formulas[p]; ok {
		return f
	}
	a, rank, defender := d.strategy.attack(p, preferRight), d.strategy.rank(p), p.right
	if a.byRight {
		defender = p.left
	}
	type refutation struct {
		answer   landing
		pair     pair
		rank     int
		atMiddle bool
	}
	answers, _ := d.answers(defender, a.label)
	refutations := make([]refutation, len(answers))
	for i, answer := range answers {
		next := a.outcomes(answer)
		refutations[i] = refutation{answer, next[1], d.strategy.rank(next[1]), false}
		if refutations[i].rank >= rank {
			refutations[i] = refutation{answer, next[0], d.strategy.rank(next[0]), true}
		}
	}
	// The answers that are hardest to tell apart go first, since their formulas often exclude the rest.
	slices.SortStableFunc(refutations, func(a, b refutation) int { return cmp.Compare(b.rank, a.rank) })
	f := literal{&diamond{label: a.label}, a.byRight}
	tried := &diamond{} // the latest narrow conjuncts
	for _, r := range refutations {
		d.err = cmp.Or(d.err, d.spend(1))
		if d.err != nil || d.fits(tried, r.answer) == lts.False {
			continue
		}
		conjunct := d.formula(r.pair, a.byRight && len(answers) > fewConjuncts)
		conjunct.negated = conjunct.negated != a.byRight
		f.add(conjunct, r.atMiddle)
		if !conjunct.wide {
			tried.add(conjunct, r.atMiddle)
			tried.middle, tried.end = latest(tried.middle), latest(tried.end)
		}
	}
	if !d.strong() && !d.branching() && f.label == lts.Tau && len(f.end) == 1 && !f.end[0].negated {
		f.diamond = f.end[0].diamond // a weak step starts with silent ones anyway
	}
	d.formulas[p] = f
	return f
}

func (f *diamond) add(conjunct literal, atMiddle bool) {
	if atMiddle {
		f.middle = append(f.middle, conjunct)
	} else {
		f.end = append(f.end, conjunct)
	}
	f.wide = f.wide || conjunct.wide || len(f.middle)+len(f.end) > fewConjuncts
}

func latest(conjuncts []literal) []literal { return conjuncts[max(0, len(conjuncts)-fewConjuncts):] }

// fits says whether a move satisfies the parts of a diamond.
func (d *distinguisher) fits(f *diamond, m landing) lts.Verdict {
	verdict := lts.True
	for i, parts := range [][]literal{f.end, f.middle} {
		for _, part := range parts {
			switch d.holds(part, []lts.State{m.end, m.middle}[i]) {
			case lts.False:
				return lts.False
			case lts.Undecided:
				verdict = lts.Undecided
			case lts.True:
			}
		}
	}
	return verdict
}

// holds evaluates a formula in three values.
func (d *distinguisher) holds(f literal, s lts.State) lts.Verdict {
	verdict, ok := d.values[evaluation{f.diamond, s}]
	if !ok && d.err == nil {
		answers, open := d.answers(s, f.label)
		for i := 0; i < len(answers) && verdict != lts.True; i++ {
			verdict = d.fits(f.diamond, answers[i])
			open = open || verdict == lts.Undecided
		}
		switch {
		case verdict == lts.True:
		case open:
			verdict = lts.Undecided
		default:
			verdict = lts.False
		}
		if len(answers) > 0 {
			d.values[evaluation{f.diamond, s}] = verdict
		}
		d.err = cmp.Or(d.err, d.spend(1+len(answers)))
	}
	if f.negated && verdict != lts.Undecided {
		return lts.True + lts.False - verdict
	}
	return verdict
}

// traceOf gives the labels of a formula that says only that a trace can happen, or that it cannot. Otherwise it gives nil.
func (d *distinguisher) traceOf(f literal) []string {
	trace := []string{}
	for step := f.diamond; ; step = step.end[0].diamond {
		if step.middle != nil || len(step.end) > 1 || len(step.end) == 1 && step.end[0].negated {
			return nil
		}
		switch {
		case step.label == rooted:
			trace = append(trace, d.Labels[lts.Tau])
		case step.label == diverges:
			return nil
		case step.label != lts.Tau || d.strong():
			trace = append(trace, d.Labels[step.label])
		}
		if step.end == nil {
			return trace
		}
	}
}

// write gives the text of a formula, with negations pushed inwards.
func (d *distinguisher) write(w *writer, f literal) *text {
	if t := d.texts[f]; t != nil {
		return t
	}
	box := f.negated
	all := func(parts []literal) (texts []*text) {
		for _, part := range parts {
			texts = append(texts, d.write(w, literal{part.diamond, part.negated != box}))
		}
		return texts
	}
	middle, end := all(f.middle), all(f.end)
	t := w.junction(!box, end...)
	switch {
	case d.strong():
		t = w.step(box, f.label, t)
	case f.label == rooted:
		t = w.step(box, lts.Tau, w.weakStep(box, lts.Tau, t))
	case !d.branching():
		t = w.weakStep(box, f.label, t)
	case f.label == diverges:
		t = w.weakStep(box, lts.Tau, w.divergence(box, append(middle, end...)))
	case f.label == lts.Tau && middle == nil:
		t = w.weakStep(box, lts.Tau, t)
	case f.label == lts.Tau && end == nil:
		t = w.weakStep(box, lts.Tau, w.junction(!box, middle...))
	default:
		step := w.step(box, f.label, t)
		if f.label == lts.Tau {
			step = w.junction(box, t, step)
		}
		t = w.weakStep(box, lts.Tau, w.junction(!box, append(middle, step)...))
	}
	d.texts[f] = t
	return t
}
