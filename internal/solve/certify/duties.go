package certify

// What a run must do to break a formula, moment by moment. This is the plain tableau, with no law to shorten the formula.

import (
	"fmt"
	"slices"

	"ccscheck/internal/base/limit"
)

// A duty is a part of the formula, and the truth that it must have.
type duty struct {
	formula *Formula
	holds   bool
}

// A way meets some duties at one moment. It leaves others for the next, and some of those are put off:
// they wait for something, which must come in the end. Both lists are ascending numbers of duties.
type way struct{ next, putOff []int }

// mostWays bounds the ways of one moment, and the sets of duties. Past it the certificate is given up.
const mostWays = 100_000

type tableau struct {
	poll    *limit.Poller
	duties  []duty
	numbers map[duty]int
}

func (t *tableau) number(d duty) int {
	if _, ok := t.numbers[d]; !ok {
		t.numbers[d], t.duties = len(t.duties), append(t.duties, d)
	}
	return t.numbers[d]
}

// waysOfAll gives the ways to meet some duties together.
func (t *tableau) waysOfAll(duties []int, m moment) ([]way, error) {
	all := []way{{}}
	for _, d := range duties {
		ways, err := t.ways(t.duties[d], m)
		if err != nil {
			return nil, err
		}
		if all, err = t.join(true, all, ways); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (t *tableau) ways(d duty, m moment) ([]way, error) {
	f := d.formula
	switch f.Op {
	case Step:
		return wayIf(slices.Contains(m.step, f.Atom) == d.holds), nil
	case State:
		return wayIf(slices.Contains(m.state, f.Atom) == d.holds), nil
	case Not:
		return t.ways(duty{f.Parts[0], !d.holds}, m)
	case Next:
		return []way{{next: []int{t.number(duty{f.Parts[0], d.holds})}}}, nil
	}
	// Each other operator joins its parts, one after another, to something. Where it must be false, "and" and "or" trade places.
	all := wayIf((f.Op == And) == d.holds)
	if f.Op != And && f.Op != Or {
		again := way{next: []int{t.number(d)}}
		if waits := (f.Op != Always) == d.holds; waits {
			again.putOff = again.next
		}
		all = []way{again}
	}
	for i, part := range f.Parts {
		ways, err := t.ways(duty{part, d.holds}, m)
		if err != nil {
			return nil, err
		}
		and := f.Op == And || f.Op == Always || f.Op == Until && i == 0
		if all, err = t.join(and == d.holds, all, ways); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func wayIf(possible bool) []way {
	if possible {
		return []way{{}}
	}
	return nil
}

// join gives the ways to do both of two things, or else either. One that leaves nothing to do is as good as any.
func (t *tableau) join(both bool, a, b []way) (ways []way, err error) {
	if int64(len(a))*int64(len(b)) > mostWays {
		return nil, limit.ErrCapacity
	}
	if !both {
		ways = slices.Concat(a, b)
		if slices.ContainsFunc(ways, func(w way) bool { return len(w.next) == 0 }) {
			ways = wayIf(true)
		}
		return ways, t.poll.Spend(len(ways))
	}
	met := map[string]bool{}
	for _, x := range a {
		for _, y := range b {
			w := way{union(x.next, y.next), union(x.putOff, y.putOff)}
			if key := fmt.Sprint(w); !met[key] {
				met[key], ways = true, append(ways, w)
			}
		}
	}
	return ways, t.poll.Spend(16 * len(a) * len(b))
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// conceivable reports whether a duty could be met if every atom were always as the duty needs it.
func (d duty) conceivable() bool {
	f := d.formula
	part := func(p *Formula) bool { return duty{p, d.holds != (f.Op == Not)}.conceivable() }
	switch {
	case f.Op == Step || f.Op == State:
		return true
	case f.Op != And && f.Op != Or:
		return part(f.Parts[len(f.Parts)-1])
	case (f.Op == And) == d.holds:
		return !slices.ContainsFunc(f.Parts, func(p *Formula) bool { return !part(p) })
	}
	return slices.ContainsFunc(f.Parts, part)
}
