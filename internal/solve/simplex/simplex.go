// Package simplex decides systems of linear constraints in exact arithmetic.
//
// It is the general simplex of Dutertre and de Moura ("A fast linear-arithmetic solver for DPLL(T)", 2006). Each sum
// is a variable of its own, and every constraint is a bound on a variable, so a search can tighten and loosen bounds and
// go on from the last solution. The tableau gives each basic variable in terms of the others, in sparse rows.
// Pivots are chosen to keep it sparse, until many have not helped; then by Bland's rule, which cannot cycle.
// The worst case is exponential.
package simplex

import (
	"context"
	"math"
	"slices"

	"ccscheck/internal/base/limit"
)

// A Var is a variable of one system.
type Var int32

// A Term is a multiple of a variable.
type Term struct {
	Var    Var
	Factor int64
}

// Bounds are the least and the greatest value of a variable.
type Bounds struct{ Low, High int64 }

// The bounds that bound nothing.
const (
	NoLow  = math.MinInt64
	NoHigh = math.MaxInt64
)

type entry struct {
	of     Var
	factor Rational
}

type variable struct {
	Bounds
	value Rational
	// fixed says that its bounds are equal for good. Once it is not basic, the tableau can forget it.
	fixed, basic bool
	// row says, if it is basic, how it changes with the others. It is sorted.
	row []entry
	// rows lists the basic variables whose rows hold it, and perhaps others and repeats. uses counts them exactly.
	rows []Var
	uses int
	// queued is one more than the length of row under which it is among the pressing, or 0.
	queued int
}

// A System is some variables, with values that fit all its sums. The zero System has none.
type System struct {
	vars []variable
	// Each basic variable that is out of its bounds is among the pressing, or has changed since and is a suspect.
	suspects []Var
	pressing pressingHeap
	spare    []entry
	// Work counts the entries that pivots have touched.
	Work int
}

// New adds a variable.
func (s *System) New(b Bounds) Var {
	s.vars = append(s.vars, variable{Bounds: Bounds{NoLow, NoHigh}})
	v := Var(len(s.vars) - 1)
	s.Bound(v, b)
	return v
}

// Sum adds a variable that always equals a sum.
func (s *System) Sum(terms []Term, b Bounds) Var {
	factors := map[Var]Rational{}
	sum := variable{Bounds: b, basic: true}
	for _, t := range terms {
		of, factor := &s.vars[t.Var], Int(t.Factor)
		if sum.value = sum.value.Add(of.value.mul(factor)); !of.basic && !of.fixed {
			factors[t.Var] = factors[t.Var].Add(factor)
		}
		for _, e := range of.row {
			factors[e.of] = factors[e.of].Add(e.factor.mul(factor))
		}
	}
	v := Var(len(s.vars))
	for of, factor := range factors {
		if factor.Sign() != 0 {
			sum.row = append(sum.row, entry{of, factor})
			s.use(of, v)
		}
	}
	slices.SortFunc(sum.row, func(a, b entry) int { return int(a.of - b.of) })
	s.vars, s.suspects = append(s.vars, sum), append(s.suspects, v)
	return v
}

// Equate requires for good that a sum has a value.
func (s *System) Equate(terms []Term, value int64) {
	s.vars[s.Sum(terms, Bounds{value, value})].fixed = true
}

// Value gives the value of a variable in the latest solution.
func (s *System) Value(v Var) Rational { return s.vars[v].value }

// Bounds gives the bounds of a variable.
func (s *System) Bounds(v Var) Bounds { return s.vars[v].Bounds }

// Bound replaces the bounds of a variable. Low must not be above High.
func (s *System) Bound(v Var, b Bounds) {
	x := &s.vars[v]
	if x.Bounds = b; x.basic {
		s.suspects = append(s.suspects, v)
	} else if target, outside := x.broken(); outside {
		s.move(v, target.sub(x.value))
	}
}

// broken gives the bound that a variable is beyond, if there is one.
func (x *variable) broken() (Rational, bool) {
	if x.Low != NoLow && x.value.Compare(Int(x.Low)) < 0 {
		return Int(x.Low), true
	}
	if x.High != NoHigh && x.value.Compare(Int(x.High)) > 0 {
		return Int(x.High), true
	}
	return Rational{}, false
}

// room gives how far a variable can go in a direction, unless that has no end.
func (x *variable) room(direction int) (room Rational, ends bool) {
	switch {
	case direction > 0 && x.High != NoHigh:
		return Int(x.High).sub(x.value), true
	case direction < 0 && x.Low != NoLow:
		return x.value.sub(Int(x.Low)), true
	}
	return room, false
}

func (x *variable) canMove(direction int) bool {
	room, ends := x.room(direction)
	return !ends || room.Sign() > 0
}

// Solve finds values within all bounds, or reports that there are none.
func (s *System) Solve(ctx context.Context) (feasible bool, err error) {
	poll := limit.NewPoller(ctx)
	for steps := 0; ; steps++ {
		bland := steps > s.patience()
		work := len(s.suspects)
		if bland {
			work += len(s.pressing)
		}
		leaving := s.mostPressing(bland)
		if leaving < 0 {
			return true, nil
		}
		x := &s.vars[leaving]
		target, _ := x.broken()
		gap := target.sub(x.value)
		best := s.mover(x.row, gap.Sign(), bland)
		if best == nil {
			return false, nil
		}
		entering := best.of
		s.move(entering, gap.mul(best.factor.inverse()))
		if err := poll.Spend(work + s.pivot(leaving, entering)); err != nil {
			return false, err
		}
	}
}

func (s *System) patience() int { return 2 * len(s.vars) }

// mover gives an entry of a row whose variable can move the row's own in a direction, or nil.
func (s *System) mover(row []entry, direction int, bland bool) (best *entry) {
	for i, e := range row {
		if x := &s.vars[e.of]; (best == nil || !bland && x.uses < s.vars[best.of].uses) && x.canMove(direction*e.factor.Sign()) {
			best = &row[i]
		}
	}
	return best
}

// Minimise goes from a solution to one in which a sum without bounds is least. There must be such a one.
func (s *System) Minimise(ctx context.Context, sum Var) error {
	poll := limit.NewPoller(ctx)
	for steps := 0; ; steps++ {
		best := s.mover(s.vars[sum].row, -1, steps > s.patience())
		if best == nil {
			return nil
		}
		entering, direction := best.of, -best.factor.Sign()
		// The first variable to meet a bound stops the move. Of several, the lowest does.
		leaving := entering
		step, ends := s.vars[entering].room(direction)
		for _, v := range s.column(entering) {
			factor := s.factor(v, entering).mul(Int(int64(direction)))
			room, bounded := s.vars[v].room(factor.Sign())
			room = room.mul(factor.inverse()).mul(Int(int64(factor.Sign())))
			if order := room.Compare(step); bounded && (!ends || order < 0 || order == 0 && v < leaving) {
				leaving, step, ends = v, room, true
			}
		}
		s.move(entering, step.mul(Int(int64(direction))))
		work := len(s.vars[sum].row)
		if leaving != entering {
			work += s.pivot(leaving, entering)
		}
		if err := poll.Spend(work); err != nil || !ends {
			return err
		}
	}
}
