package certify

// A run breaks a claim if it is a run of the system, meets each assumption of fairness, and makes the formula false.
// A finite path will do if the formula is false whatever follows, since every path goes on to a fair run: always
// serve the enabled group that has waited longest. What follows is then one moment, repeated, of which nothing is known.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Runs is the claim that every fair run of a system satisfies a formula of linear temporal logic.
type Runs struct {
	System *lts.LTS
	Labels []Label
	// Strong says, for each group of steps, that it is assumed to be strongly fair, and not weakly.
	Strong  []bool
	Formula *Formula
}

// A Label is a step with some atoms, in some groups. Or it is a Probe, which only says that its state has some atoms.
type Label struct {
	Probe         bool
	Atoms, Groups []int32
}

// A Formula is an operator on its parts, or an atom.
type Formula struct {
	Op    Op
	Atom  int32
	Parts []*Formula
}

// An Op is an operator of linear temporal logic.
type Op uint8

// The operators. Step and State are the two kinds of atom.
const (
	And Op = iota
	Or
	Not
	Step
	State
	Next
	Always
	Eventually
	Until
)

// A Run takes the steps of Stem, and then those of Loop for ever, or Stays in a deadlock. With neither, it is a finite path.
type Run struct {
	Stem, Loop []lts.Edge
	Stays      bool
}

func (r Runs) steps(s lts.State) []lts.Edge {
	return slices.DeleteFunc(slices.Clone(r.System.Out(s)), func(e lts.Edge) bool { return r.Labels[e.Label].Probe })
}

func (r Runs) atoms(s lts.State) (atoms []int32) {
	for _, e := range r.System.Out(s) {
		if r.Labels[e.Label].Probe {
			atoms = append(atoms, r.Labels[e.Label].Atoms...)
		}
	}
	return atoms
}

func (r Runs) explored(s lts.State) bool { return int(s) < r.System.Explored() }

// enabled lists each group that has a step in a state, once.
func (r Runs) enabled(s lts.State) (groups []int32) {
	for _, e := range r.steps(s) {
		groups = append(groups, r.Labels[e.Label].Groups...)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// neglected gives the groups whose assumption a loop breaks, given the states that it visits and the groups that it takes.
func (r Runs) neglected(states []lts.State, taken map[int32]bool) (groups []int32) {
	times := map[int32]int{}
	for _, s := range states {
		for _, g := range r.enabled(s) {
			times[g]++
		}
	}
	for g, n := range times {
		if !taken[g] && (r.Strong[g] || n == len(states)) {
			groups = append(groups, g)
		}
	}
	return groups
}

// A moment has the atoms of a state, and those of the step that is taken there.
type moment struct {
	state, step           []int32
	stateKnown, stepKnown bool
}

// CheckBroken validates a run that is said to break the claim.
func (r Runs) CheckBroken(ctx context.Context, run Run) error {
	states, taken := []lts.State{r.System.Initial()}, map[int32]bool{}
	w := word{poll: limit.NewPoller(ctx), back: len(run.Stem)}
	for i, e := range slices.Concat(run.Stem, run.Loop) {
		if !slices.Contains(r.steps(states[i]), e) {
			return reject("step %d of the run is not one of the system's", i+1)
		}
		w.moments = append(w.moments, moment{r.atoms(states[i]), r.Labels[e.Label].Atoms, true, true})
		states = append(states, e.To)
	}
	for _, e := range run.Loop {
		for _, g := range r.Labels[e.Label].Groups {
			taken[g] = true
		}
	}
	switch last := states[len(states)-1]; {
	case len(run.Loop) > 0 && last != states[w.back]:
		return reject("the loop does not come back")
	case len(run.Loop) > 0 && len(r.neglected(states[w.back+1:], taken)) > 0:
		return reject("the loop is not fair")
	case len(run.Loop) > 0:
	case run.Stays && (!r.explored(last) || len(r.steps(last)) > 0):
		return reject("the run stays in state %d, which is no deadlock", last)
	case run.Stays:
		w.moments = append(w.moments, moment{r.atoms(last), nil, true, true})
	default:
		w.moments = append(w.moments, moment{state: r.atoms(last), stateKnown: r.explored(last)}, moment{})
		w.back++
	}
	values, err := w.values(r.Formula)
	if err == nil && values[0] != no {
		return reject("the run does not make the formula false")
	}
	return err
}

// A truth is one of Kleene's three. "And" is the least of two, and "or" the greatest.
type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

// A word is endless: after its last moment comes the one at back.
type word struct {
	poll    *limit.Poller
	moments []moment
	back    int
}

// values gives the truth of a formula at each moment.
func (w word) values(f *Formula) ([]truth, error) {
	var parts [][]truth
	for _, part := range f.Parts {
		values, err := w.values(part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, values)
	}
	// Always is a greatest fixpoint. Eventually and Until are least ones.
	values := slices.Repeat([]truth{no}, len(w.moments))
	if f.Op == Always {
		values = slices.Repeat([]truth{yes}, len(w.moments))
	}
	for changed := true; changed; {
		changed = false
		for i := len(values) - 1; i >= 0; i-- {
			value := w.value(f, parts, values, i)
			changed = changed || value != values[i]
			values[i] = value
		}
		if err := w.poll.Spend(len(values)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (w word) value(f *Formula, parts [][]truth, own []truth, i int) truth {
	m, next := w.moments[i], i+1
	if next == len(w.moments) {
		next = w.back
	}
	switch f.Op {
	case Step:
		return atomValue(f.Atom, m.step, m.stepKnown)
	case State:
		return atomValue(f.Atom, m.state, m.stateKnown)
	case Not:
		return -parts[0][i]
	case Next:
		return parts[0][next]
	case Always:
		return min(parts[0][i], own[next])
	case Eventually:
		return max(parts[0][i], own[next])
	case Until:
		return max(parts[1][i], min(parts[0][i], own[next]))
	}
	least, greatest := yes, no
	for _, part := range parts {
		least, greatest = min(least, part[i]), max(greatest, part[i])
	}
	if f.Op == And {
		return least
	}
	return greatest
}

func atomValue(atom int32, atoms []int32, known bool) truth {
	switch {
	case !known:
		return maybe
	case slices.Contains(atoms, atom):
		return yes
	}
	return no
}
