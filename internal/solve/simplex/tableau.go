package simplex

// The sparse tableau.

import "slices"

func (s *System) use(of, row Var) {
	s.vars[of].rows = append(s.vars[of].rows, row)
	s.vars[of].uses++
}

// factor gives how a basic variable changes with another variable.
func (s *System) factor(basic, of Var) Rational {
	row := s.vars[basic].row
	if at, found := slices.BinarySearchFunc(row, of, func(e entry, of Var) int { return int(e.of - of) }); found {
		return row[at].factor
	}
	return Rational{}
}

// column gives the basic variables whose rows hold a variable, in order.
func (s *System) column(of Var) []Var {
	x := &s.vars[of]
	slices.Sort(x.rows)
	x.rows = slices.DeleteFunc(slices.Compact(x.rows), func(v Var) bool { return s.factor(v, of).Sign() == 0 })
	return x.rows
}

// move changes a variable that is not basic, and with it those that are.
func (s *System) move(of Var, by Rational) {
	if by.Sign() == 0 {
		return
	}
	s.vars[of].value = s.vars[of].value.Add(by)
	for _, v := range s.column(of) {
		s.vars[v].value, s.suspects = s.vars[v].value.Add(s.factor(v, of).mul(by)), append(s.suspects, v)
	}
}

// pivot makes a variable basic in place of one whose row holds it, and gives the work that it took.
func (s *System) pivot(leaving, entering Var) (work int) {
	inverse := s.factor(leaving, entering).inverse()
	var solved []entry
	for _, e := range s.vars[leaving].row {
		if s.vars[e.of].uses--; e.of != entering {
			solved = append(solved, entry{e.of, e.factor.mul(inverse).negated()})
		}
	}
	if s.vars[leaving].row, s.vars[leaving].basic = nil, false; !s.vars[leaving].fixed {
		at, _ := slices.BinarySearchFunc(solved, leaving, func(e entry, of Var) int { return int(e.of - of) })
		solved = slices.Insert(solved, at, entry{leaving, inverse})
	}
	for _, v := range s.column(entering) {
		work += s.substitute(v, entering, solved)
		s.suspects = append(s.suspects, v)
	}
	for _, e := range solved {
		s.use(e.of, entering)
	}
	x := &s.vars[entering]
	x.row, x.basic, x.rows, x.uses, s.suspects = solved, true, nil, 0, append(s.suspects, entering)
	s.Work += work + len(solved)
	return work + len(solved)
}

// substitute replaces a variable in the row of another.
func (s *System) substitute(basic, of Var, by []entry) (work int) {
	row, factor, merged := s.vars[basic].row, s.factor(basic, of), s.spare[:0]
	for len(row) > 0 || len(by) > 0 {
		switch {
		case len(by) == 0 || len(row) > 0 && row[0].of < by[0].of:
			if row[0].of != of {
				merged = append(merged, row[0])
			}
			row = row[1:]
		case len(row) == 0 || by[0].of < row[0].of:
			s.use(by[0].of, basic)
			merged, by = append(merged, entry{by[0].of, by[0].factor.mul(factor)}), by[1:]
		default:
			if sum := row[0].factor.Add(by[0].factor.mul(factor)); sum.Sign() != 0 {
				merged = append(merged, entry{row[0].of, sum})
			} else {
				s.vars[row[0].of].uses--
			}
			row, by = row[1:], by[1:]
		}
	}
	s.vars[basic].row, s.spare = append(s.vars[basic].row[:0], merged...), merged
	return len(merged) + 1
}
