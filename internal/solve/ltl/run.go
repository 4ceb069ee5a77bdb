package ltl

// A formula read along one run. An "until" is a least fixpoint, which two passes backwards
// settle, since the second starts with the truth at the head of the loop. The time is the
// size of the formula times the length of the run.

import (
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A Run breaks a formula. It takes the steps of Stem, and then those of Loop for ever, or Stays in a deadlock.
// With neither, it breaks the formula however it goes on, and it can always go on fairly.
type Run struct {
	Stem, Loop []lts.Edge
	Stays      bool
}

func (r *Run) shorter(other *Run) bool {
	mine, theirs := len(r.Stem)+len(r.Loop), len(other.Stem)+len(other.Loop)
	return mine < theirs || mine == theirs && len(r.Loop) < len(other.Loop)
}

// A moment is a state and the step that is taken there. Either may be unknown.
type moment struct {
	letter
	at                        lts.State
	stateUnknown, stepUnknown bool
}

// A reading has the moments of a run. After the last comes the one at back.
type reading struct {
	poll    *limit.Poller
	moments []moment
	back    int
}

func read(poll *limit.Poller, s *System, run *Run) *reading {
	r, state := &reading{poll: poll, back: len(run.Stem)}, s.Initial()
	at := func(step []int32) moment {
		m := moment{letter: letter{step: step}, at: state, stateUnknown: int(state) >= s.Explored()}
		for _, e := range s.Out(state) {
			if s.Meanings[e.Label].Probe {
				m.state = union(m.state, s.Meanings[e.Label].Atoms)
			}
		}
		return m
	}
	for _, e := range slices.Concat(run.Stem, run.Loop) {
		r.moments = append(r.moments, at(s.Meanings[e.Label].Atoms))
		state = e.To
	}
	switch {
	case run.Stays:
		r.moments = append(r.moments, at(nil))
	case len(run.Loop) == 0:
		last := at(nil)
		last.stepUnknown = true
		r.moments = append(r.moments, last, moment{at: state, stateUnknown: true, stepUnknown: true})
		r.back++
	}
	return r
}

func (r *reading) after(i int) int {
	if i+1 == len(r.moments) {
		return r.back
	}
	return i + 1
}

// truth gives the value of f at each moment. What is unknown counts for f if hopeful, and otherwise against it.
func (r *reading) truth(f *Formula, hopeful bool) ([]bool, error) {
	if err := r.poll.Spend(1 + len(r.moments)/8); err != nil {
		return nil, err
	}
	values := make([]bool, len(r.moments))
	switch f.Op {
	case Step, State:
		for i, m := range r.moments {
			atoms, unknown := m.state, m.stateUnknown
			if f.Op == Step {
				atoms, unknown = m.step, m.stepUnknown
			}
			values[i] = unknown && hopeful || has(atoms, f.Atom)
		}
		return values, nil
	case And, Or:
		return r.junction(f, hopeful)
	}
	body, err := r.truth(f.Parts[len(f.Parts)-1], hopeful != (f.Op == Not))
	if err != nil {
		return nil, err
	}
	switch f.Op {
	case Not:
		return flip(body), nil
	case Next:
		return append(body[1:], body[r.back]), nil
	case Always:
		return flip(r.until(flip(values), flip(body))), nil
	case Eventually:
		return r.until(flip(values), body), nil
	}
	before, err := r.truth(f.Parts[0], hopeful)
	if err != nil {
		return nil, err
	}
	return r.until(before, body), nil
}

func (r *reading) junction(f *Formula, hopeful bool) ([]bool, error) {
	neutral := f.Op == And
	values := slices.Repeat([]bool{neutral}, len(r.moments))
	for _, part := range f.Parts {
		more, err := r.truth(part, hopeful)
		if err != nil {
			return nil, err
		}
		for i, value := range more {
			if value != neutral {
				values[i] = value
			}
		}
	}
	return values, nil
}

func flip(values []bool) []bool {
	for i := range values {
		values[i] = !values[i]
	}
	return values
}

// until changes goal in place.
func (r *reading) until(before, goal []bool) []bool {
	for range 2 {
		for i := len(goal) - 1; i >= 0; i-- {
			goal[i] = goal[i] || before[i] && goal[r.after(i)]
		}
	}
	return goal
}

// blame follows a formula that is false at the start down to where it fails, and gives the parts on the way and the state there.
// Of a disjunction it takes the last part, which is what an implication asks for.
func (r *reading) blame(f *Formula) (parts []*Formula, state lts.State, err error) {
	for at := 0; ; {
		parts = append(parts, f)
		if len(f.Parts) == 0 {
			return parts, r.moments[at].at, nil
		}
		switch f.Op {
		case Or:
			f = f.Parts[len(f.Parts)-1]
		case Next:
			f, at = f.Parts[0], r.after(at)
		case Always:
			f = f.Parts[0]
			values, err := r.truth(f, true)
			if err != nil {
				return nil, 0, err
			}
			for values[at] {
				at = r.after(at)
			}
		case And:
			if f, err = r.firstFalse(f.Parts, at); err != nil {
				return nil, 0, err
			}
		default:
			return parts, r.moments[at].at, nil
		}
	}
}

// firstFalse takes the parts of a conjunction that is false at a moment.
func (r *reading) firstFalse(parts []*Formula, at int) (*Formula, error) {
	for _, part := range parts[:len(parts)-1] {
		values, err := r.truth(part, true)
		if err != nil || !values[at] {
			return part, err
		}
	}
	return parts[len(parts)-1], nil
}
