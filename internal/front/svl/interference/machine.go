package interference

// Running units on numbers, in their topological order. A loop that comes back to a state is caught by
// Brent's method (1980): compare with one saved state, and save anew after 1, 2, 4, … rounds.

import (
	"errors"
	"iter"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

// capacity bounds the states when the caller does not.
const capacity = math.MaxUint32 - 8

type machine struct {
	*analysis
	values []int64
}

// A halt is a unit that stops for a reason, or diverges. If the analysis has an error, it means only that.
type halt struct {
	unit   *unit
	reason string
}

func (a *analysis) newMachine() *machine {
	m := &machine{a, make([]int64, len(a.cells))}
	m.reset()
	return m
}

// reset gives the shared variables their declared values.
func (m *machine) reset() {
	for _, v := range m.program.Variables {
		copy(m.values[m.first[v]:], v.Initial)
	}
}

// fits reports whether there is room for some more states.
func (a *analysis) fits(states float64) bool {
	switch total := float64(a.states) + states; {
	case a.err != nil:
	case a.maxStates > 0 && total > float64(a.maxStates):
		a.err = limit.ErrStates
	case total > capacity:
		a.err = limit.ErrCapacity
	}
	return a.err == nil
}

// visit counts a state, and reports whether to go on.
func (a *analysis) visit() bool {
	fits := a.fits(1)
	a.states++
	return fits && a.spend(8)
}

func (m *machine) load(c svl.Cell) (int64, error) { return m.values[m.cell(c)], nil }

func (m *machine) eval(u *unit, e *svl.Expr) (int64, *halt) {
	value, err := e.Eval(m.load)
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, svl.ErrDivision):
		return 0, &halt{u, "a division by zero"}
	case errors.Is(err, svl.ErrIndex):
		return 0, &halt{u, "an index outside its array"}
	}
	return 0, &halt{u, "a number beyond 64 bits"}
}

func (m *machine) run(units []*unit) *halt {
	for _, u := range units {
		if !m.spend(8) {
			return &halt{unit: u}
		} else if h := m.step(u); h != nil {
			return h
		}
	}
	return nil
}

func (m *machine) step(u *unit) *halt {
	switch s := u.stmt; s.Kind {
	case svl.Declare:
		copy(m.values[m.first[s.Target.Variable]:], s.Target.Variable.Initial)
		return nil
	case svl.Assign:
		return m.assign(u)
	case svl.Atomic:
		return m.run(u.bodies[0].units)
	case svl.While:
		return m.loop(u)
	default:
	}
	switch test, h := m.eval(u, u.stmt.Expr); {
	case h != nil:
		return h
	case u.stmt.Kind == svl.If && test != 0:
		return m.run(u.bodies[0].units)
	case u.stmt.Kind == svl.If:
		return m.run(u.bodies[1].units)
	case test == 0:
		return &halt{u, "a failed assertion"}
	}
	return nil
}

func (m *machine) assign(u *unit) (h *halt) {
	v, index := u.stmt.Target.Variable, int64(0)
	if v.Indices != nil {
		if index, h = m.eval(u, u.stmt.Target.Args[0]); h != nil {
			return h
		} else if !v.Indices.Has(index) {
			return &halt{u, "an index outside its array"}
		}
	}
	value, h := m.eval(u, u.stmt.Expr)
	switch {
	case h != nil:
		return h
	case v.Wraps:
		value = v.Values.Wrap(value)
	case v.Values != nil && !v.Values.Has(value):
		return &halt{u, "an overflow of " + v.Text}
	}
	m.values[m.cell(svl.Cell{Variable: v, Index: index})] = value
	return nil
}

// round runs the body of a loop once, unless the loop has ended.
func (m *machine) round(u *unit) (ended bool, h *halt) {
	test, h := m.eval(u, u.stmt.Expr)
	switch {
	case h != nil || test == 0:
		return true, h
	case !m.spend(len(u.writes)):
		return true, &halt{unit: u}
	}
	h = m.run(u.bodies[0].units)
	return h != nil, h
}

func (m *machine) loop(u *unit) *halt {
	saved := make([]int64, len(u.writes))
	for rounds := 1; ; rounds++ {
		if ended, h := m.round(u); ended {
			return h
		}
		same := rounds > 1
		for i, c := range u.writes {
			if same = same && saved[i] == m.values[c]; rounds&(rounds-1) == 0 {
				saved[i] = m.values[c]
			}
		}
		if same || !m.visit() {
			return &halt{unit: u}
		}
	}
}

// A space is the valuations of some cells with ranges. They are numbered so that the last cell changes fastest.
type space struct {
	cells  set
	ranges []svl.Range
	size   float64
}

func (a *analysis) spaceOf(cells set) space {
	s := space{cells: cells, size: 1}
	for _, c := range cells {
		r := *a.cells[c].Variable.Values
		s.ranges, s.size = append(s.ranges, r), s.size*float64(r.Size())
	}
	return s
}

func (s space) put(index int64, values []int64) {
	for i, r := range slices.Backward(s.ranges) {
		values[s.cells[i]], index = r.Low+index%r.Size(), index/r.Size()
	}
}

func (s space) index(values []int64) (index int64) {
	for i, r := range s.ranges {
		index = index*r.Size() + values[s.cells[i]] - r.Low
	}
	return index
}

// each puts the machine in each valuation in turn, up to some number of them.
func (m *machine) each(s space, most float64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for i := int64(0); float64(i) < min(s.size, most) && m.spend(1+len(s.cells)); i++ {
			if s.put(i, m.values); !yield(i) {
				return
			}
		}
	}
}

func (m *machine) valuation(cells set) Valuation {
	v := make(Valuation, len(cells))
	for i, c := range cells {
		v[i] = Binding{m.cells[c].String(), m.values[c]}
	}
	return v
}
