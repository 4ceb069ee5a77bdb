package certify

// A relation is proved in two steps. A partition shows that both sides are
// bisimilar to their classes, in a way that implies the relation. The rest is shown
// on the classes: by a coarser partition, by a simulation, or by covers.

import (
	"context"
	"maps"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A Relation is the claim that two systems are related, with its proof.
type Relation struct {
	Left, Right *lts.LTS
	// Name is the relation's name in the language. Unless Refines is set, both directions must hold.
	Name    string
	Refines bool
	// Class partitions the states of Left, and then those of Right.
	Class []uint32

	// The rest speaks of classes. Equal classes are always related.

	// WeakClass is a weak bisimulation. It may be nil.
	WeakClass []uint32
	Pairs     []Pair
	Covers    []Cover
}

// A Pair says that its first class is simulated by its second.
type Pair [2]uint32

// A Cover says that all the behaviour of a class is among that of some others, which are sorted.
type Cover struct {
	State lts.State
	By    []lts.State
}

type checker struct {
	Relation
	classes system
	weak    bool
	poll    *limit.Poller
	pairs   map[Pair]bool
	covers  map[lts.State][]Cover
}

// Check validates the proof.
func (r Relation) Check(ctx context.Context) (err error) {
	is := func(names ...string) bool { return slices.Contains(names, r.Name) }
	if !r.Left.Complete() || !r.Refines && !r.Right.Complete() {
		return reject("a side that has to be matched is not fully explored")
	}
	c := checker{Relation: r, poll: limit.NewPoller(ctx), weak: !is("strong", "simulation", "ready-simulation", "trace")}
	both, err := sideBySide(ctx, r.Left, r.Right)
	if err != nil {
		return err
	}
	if c.classes, err = both.quotient(c.poll, r.Class, c.weak, is("div-branching", "failures", "failures-divergences")); err != nil {
		return err
	}
	var related func(s, t lts.State) bool
	switch {
	case is("weak", "congruence"):
		related, err = c.weaklyEqual, c.checkWeak()
	case is("simulation", "ready-simulation", "weak-simulation"):
		related, err = c.simulated, c.checkSimulation()
	case is("trace", "weak-trace", "failures", "failures-divergences"):
		related, err = func(s, t lts.State) bool { return c.covered(s, c.silently([]lts.State{t})) }, c.checkCovers()
	default:
		related = func(s, t lts.State) bool { return s == t }
	}
	initial := []lts.State{r.Left.Initial(), lts.State(r.Left.States()) + r.Right.Initial()}
	for i := 0; i < 2 && err == nil && (i == 0 || !r.Refines); i++ {
		if s, t := initial[i], initial[1-i]; !related(lts.State(r.Class[s]), lts.State(r.Class[t])) {
			err = reject("the proof does not relate the initial states")
		} else if is("congruence") {
			err = c.checkRoot(both[s], both[t])
		}
	}
	return err
}

// silently closes a set of classes under silent steps, if the relation ignores them, and sorts it.
func (c *checker) silently(from []lts.State) []lts.State {
	reached := map[lts.State]bool{}
	for from = slices.Clone(from); len(from) > 0; from = from[1:] {
		if s := from[0]; !reached[s] {
			reached[s] = true
			for _, st := range c.classes[s] {
				if c.weak && st.label == tau {
					from = append(from, st.to)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(reached))
}

// after gives where a set that is closed under silent steps can be after a label.
func (c *checker) after(from []lts.State, label string) []lts.State {
	if c.weak && label == tau {
		return from
	}
	var targets []lts.State
	for _, s := range from {
		for _, st := range c.classes[s] {
			if st.label == label {
				targets = append(targets, st.to)
			}
		}
	}
	return c.silently(targets)
}

// answered checks that t has an answer to each of some steps.
func (c *checker) answered(steps []step, t lts.State, related func(s, t lts.State) bool) error {
	start := c.silently([]lts.State{t})
	for _, st := range steps {
		if !slices.ContainsFunc(c.after(start, st.label), func(to lts.State) bool { return related(st.to, to) }) {
			return reject("class %d has no answer to %s", t, st.label)
		}
		if err := c.poll.Spend(8 * len(start)); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) weaklyEqual(s, t lts.State) bool {
	return s == t || c.WeakClass != nil && c.WeakClass[s] == c.WeakClass[t]
}

func (c *checker) checkWeak() error {
	if c.WeakClass != nil && len(c.WeakClass) != len(c.classes) {
		return reject("the weak partition does not fit the classes")
	}
	steps, sizes := map[uint32][]step{}, map[uint32]int{}
	for s, weak := range c.WeakClass {
		sizes[weak]++
		for _, st := range c.classes[s] {
			if !slices.ContainsFunc(steps[weak], func(other step) bool { return other.label == st.label && c.weaklyEqual(other.to, st.to) }) {
				steps[weak] = append(steps[weak], st)
			}
		}
	}
	for t, weak := range c.WeakClass {
		if sizes[weak] > 1 {
			if err := c.answered(steps[weak], lts.State(t), c.weaklyEqual); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkRoot requires that each silent first step is answered by at least one silent step.
func (c *checker) checkRoot(steps, answers []step) error {
	var first []lts.State
	for _, st := range answers {
		if st.label == tau {
			first = append(first, lts.State(c.Class[st.to]))
		}
	}
	reached := c.silently(first)
	for _, st := range steps {
		if st.label == tau && !slices.ContainsFunc(reached, func(t lts.State) bool { return c.weaklyEqual(lts.State(c.Class[st.to]), t) }) {
			return reject("a silent first step has no answer")
		}
	}
	return nil
}

func (c *checker) simulated(s, t lts.State) bool {
	return s == t || c.pairs[Pair{uint32(s), uint32(t)}]
}

// offersOnly reports whether every label of t is one of s.
func (c *checker) offersOnly(t, s lts.State) bool {
	return !slices.ContainsFunc(c.classes[t], func(offered step) bool {
		return !slices.ContainsFunc(c.classes[s], func(st step) bool { return st.label == offered.label })
	})
}

func (c *checker) checkSimulation() error {
	c.pairs = map[Pair]bool{}
	for _, p := range c.Pairs {
		c.pairs[p] = true
	}
	for _, p := range c.Pairs {
		s, t := lts.State(p[0]), lts.State(p[1])
		if c.Name == "ready-simulation" && !c.offersOnly(t, s) {
			return reject("classes %d and %d offer different actions", s, t)
		}
		if err := c.answered(c.classes[s], t, c.simulated); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) loops(s lts.State) bool { return slices.Contains(c.classes[s], step{tau, s}) }

func (c *checker) stable(s lts.State) bool {
	return !slices.ContainsFunc(c.classes[s], func(st step) bool { return st.label == tau })
}

func (c *checker) covered(s lts.State, by []lts.State) bool {
	lacks := func(t lts.State) bool { _, found := slices.BinarySearch(by, t); return !found }
	return !lacks(s) || c.Name == "failures-divergences" && slices.ContainsFunc(by, c.loops) ||
		slices.ContainsFunc(c.covers[s], func(cover Cover) bool { return !slices.ContainsFunc(cover.By, lacks) })
}

func (c *checker) checkCovers() error {
	c.covers = map[lts.State][]Cover{}
	for _, cover := range c.Covers {
		c.covers[cover.State] = append(c.covers[cover.State], cover)
	}
	for _, cover := range c.Covers {
		s, by := cover.State, c.silently(cover.By)
		refusesAsMuch := func(t lts.State) bool { return c.stable(t) && c.offersOnly(t, s) }
		switch {
		case len(by) == 0:
			return reject("class %d has a trace that the other side lacks", s)
		case c.Name == "failures-divergences" && c.loops(s):
			return reject("class %d diverges", s)
		case (c.Name == "failures" || c.Name == "failures-divergences") && c.stable(s) && !slices.ContainsFunc(by, refusesAsMuch):
			return reject("class %d refuses more than the other side can", s)
		}
		for _, st := range c.classes[s] {
			if !c.covered(st.to, c.after(by, st.label)) {
				return reject("the step %s of class %d is not covered", st.label, s)
			}
			if err := c.poll.Spend(8 * len(by)); err != nil {
				return err
			}
		}
	}
	return nil
}
