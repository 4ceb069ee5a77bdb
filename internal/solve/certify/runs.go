package certify

// That no run breaks a claim has no short proof, so it is decided again. A place is a state with a set of duties.
// A run breaks the claim if it is fair and can be followed through places for ever, without putting off one duty
// all the time. In the end it stays among places that all reach each other. Places are struck out while it is
// plain that no such run can keep coming back to them, and none may be left.

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

type place struct {
	state  lts.State
	duties int32
}

// An exit is a way to leave a place, by the number of its next duties.
type exit struct {
	duties int32
	putOff []int
	groups []int32
}

// A maze is all the places that a run can come to. Those of priority 0 are struck out.
type maze struct {
	Runs
	plays
	tableau
	places []place
	// by holds, for each of plays.next, the number of its exit.
	by    [][]int32
	exits []exit

	sets       [][]int
	setNumbers map[string]int32
	// exitsOf lists the exits for some duties, the atoms of a state, and a label.
	exitsOf map[occasion][]int32
}

type occasion struct {
	duties int32
	atoms  string
	label  int
}

// staying stands for the label by which a deadlock stays.
const staying = -1

// CheckHolds validates that no fair run breaks the claim.
func (r Runs) CheckHolds(ctx context.Context) error {
	m := &maze{Runs: r, tableau: tableau{poll: limit.NewPoller(ctx), numbers: map[duty]int{}}, setNumbers: map[string]int32{}, exitsOf: map[occasion][]int32{}}
	if err := m.explore(); err != nil {
		return err
	}
	if err := m.reverse(m.poll); err != nil {
		return err
	}
	for slices.Contains(m.priority, 1) {
		if err := limit.Reserve(ctx, bytesEach*uint64(len(m.places))); err != nil {
			return err
		}
		component, members := m.components(1), map[int32][]int32{}
		for v, c := range component {
			if c != 0 && slices.ContainsFunc(m.next[v], func(to int32) bool { return component[to] == c }) {
				members[c] = append(members[c], int32(v))
			} else {
				m.priority[v] = 0
			}
		}
		for _, inside := range members {
			if err := m.strikeOut(inside, component); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *maze) setNumber(duties []int) int32 {
	key := fmt.Sprint(duties)
	if _, ok := m.setNumbers[key]; !ok {
		m.setNumbers[key], m.sets = int32(len(m.sets)), append(m.sets, duties)
	}
	return m.setNumbers[key]
}

func (m *maze) explore() error {
	m.places = []place{{m.System.Initial(), m.setNumber([]int{m.number(duty{m.Formula, false})})}}
	numbers := map[place]int32{m.places[0]: 0}
	for i := 0; i < len(m.places); i++ {
		targets, by, err := m.leave(m.places[i])
		if err == nil {
			err = m.poll.Spend(4 + 4*len(targets))
		}
		if err != nil {
			return err
		}
		next := make([]int32, len(targets))
		for j, p := range targets {
			if _, ok := numbers[p]; !ok {
				numbers[p], m.places = int32(len(m.places)), append(m.places, p)
			}
			next[j] = numbers[p]
		}
		if m.next, err = limit.Extend(m.poll.Context(), m.next, 1); err != nil {
			return err
		}
		if m.by, err = limit.Extend(m.poll.Context(), m.by, 1); err != nil {
			return err
		}
		m.next, m.by, m.priority = append(m.next, next), append(m.by, by), append(m.priority, 1)
	}
	return nil
}

// leave gives the places that follow one, and the exit to each.
func (m *maze) leave(p place) (targets []place, by []int32, err error) {
	if !m.explored(p.state) {
		if slices.ContainsFunc(m.sets[p.duties], func(d int) bool { return !m.duties[d].conceivable() }) {
			return nil, nil, nil
		}
		return nil, nil, reject("a run that may break the formula comes to state %d, which is unexplored", p.state)
	}
	atoms := m.atoms(p.state)
	key := fmt.Sprint(atoms)
	take := func(label int, to lts.State) error {
		exits, err := m.exitsFor(occasion{p.duties, key, label}, atoms)
		for _, x := range exits {
			targets, by = append(targets, place{to, m.exits[x].duties}), append(by, x)
		}
		return err
	}
	steps := m.steps(p.state)
	if len(steps) == 0 {
		err = take(staying, p.state)
	}
	for i := 0; i < len(steps) && err == nil; i++ {
		err = take(int(steps[i].Label), steps[i].To)
	}
	return targets, by, err
}

func (m *maze) exitsFor(o occasion, atoms []int32) ([]int32, error) {
	exits, ok := m.exitsOf[o]
	if ok {
		return exits, nil
	}
	var label Label
	if o.label != staying {
		label = m.Labels[o.label]
	}
	ways, err := m.waysOfAll(m.sets[o.duties], moment{state: atoms, step: label.Atoms})
	for _, w := range ways {
		exits, m.exits = append(exits, int32(len(m.exits))), append(m.exits, exit{m.setNumber(w.next), w.putOff, label.Groups})
	}
	if len(m.sets) > mostWays {
		return nil, limit.ErrCapacity
	}
	m.exitsOf[o] = exits
	return exits, err
}

// strikeOut takes the places of one component, and strikes out at least one, or rejects the claim.
func (m *maze) strikeOut(inside, component []int32) error {
	var states []lts.State
	taken, putOff, moves := map[int32]bool{}, map[int]int{}, 0
	for _, v := range inside {
		states = append(states, m.places[v].state)
		for i, to := range m.next[v] {
			if component[to] != component[v] {
				continue
			}
			moves++
			for _, g := range m.exits[m.by[v][i]].groups {
				taken[g] = true
			}
			for _, d := range m.exits[m.by[v][i]].putOff {
				putOff[d]++
			}
		}
	}
	hopeless := slices.Contains(slices.Collect(maps.Values(putOff)), moves)
	// A weak group that is neglected is enabled in every place, so all of those go too.
	neglected := m.neglected(states, taken)
	if !hopeless && len(neglected) == 0 {
		return reject("a fair run through state %d breaks the formula", states[0])
	}
	for i, v := range inside {
		if hopeless || slices.ContainsFunc(m.enabled(states[i]), func(g int32) bool { return slices.Contains(neglected, g) }) {
			m.priority[v] = 0
		}
	}
	return m.poll.Spend(4 * moves)
}
