package translate

// Tests of shared variables, as formulas about states. A test sees what another thread could: nothing while
// some thread excludes the others, and any value of a dirty variable that is being written.

import (
	"fmt"
	"slices"

	"ccscheck/internal/front/svl"
)

// neverSeenFalse holds in a state in which a test cannot be seen to be false.
func (s *system) neverSeenFalse(test *svl.Expr) string { return s.sight(test, "%s.held or (%s)") }

// seenTrue holds in a state in which a test can be seen, and only to be true.
func (s *system) seenTrue(test *svl.Expr) string { return s.sight(test, "not %s.held and (%s)") }

// sight takes the format that joins the call of the memory, if there is one, and the test.
func (s *system) sight(test *svl.Expr, withMemory string) string {
	v := viewer{system: s}
	body := s.test(v.seen(test))
	for _, binder := range slices.Backward(v.binders) {
		body = "forall " + binder + " . " + body
	}
	switch memory := s.nameOf(s.memoryCall); {
	case s.locks:
		body = "forall " + memory + " in @Memory . " + fmt.Sprintf(withMemory, memory, body)
	case v.readsCells:
		body = fmt.Sprintf("let %s = map{%s.x: %[2]s.v for %[2]s in @Cell} . %s", s.nameOf(s.allCells), memory, body)
	}
	return "val(" + body + ")"
}

// A viewer rewrites one test. Each dirty cell in it gets a binder, for the values that a read could give.
type viewer struct {
	*system
	readsCells bool
	dirty      map[svl.Cell]*svl.Expr
	binders    []string
}

func (v *viewer) seen(e *svl.Expr) *svl.Expr {
	v.spend(e.Pos)
	seen := *e
	seen.Args = nil
	for _, arg := range e.Args {
		seen.Args = append(seen.Args, v.seen(arg))
	}
	if e.Op != svl.Ref {
		return &seen
	}
	index := number(0)
	if len(seen.Args) > 0 {
		index = seen.Args[0]
	}
	switch of := e.Variable; {
	case of.Dirty:
		return v.dirtyValue(svl.Cell{Variable: of, Index: index.Value})
	case index.Op == svl.Number:
		return v.cleanValue(of, index)
	default:
		// In a map of its own, an index that is outside the array is reported as its author knows it.
		each := ref(v.rowPlace)
		return element(text(fmt.Sprintf("map{%s: %s for %[1]s in %[3]s}", v.expr(each), v.expr(v.cleanValue(of, each)), of.Indices)), index)
	}
}

func (v *viewer) cleanValue(of *svl.Variable, index *svl.Expr) *svl.Expr {
	if v.locks {
		return element(v.rowOf("vs", of), placeInRow(of, index))
	}
	v.readsCells = true
	return element(ref(v.allCells), v.key(of, index))
}

func element(of, at *svl.Expr) *svl.Expr { return &svl.Expr{Op: elementOf, Args: []*svl.Expr{of, at}} }

// rowOf gives a variable's part of a parameter of the memory.
func (v *viewer) rowOf(parameter string, of *svl.Variable) *svl.Expr {
	return text(fmt.Sprintf("%s.%s[%d]", v.nameOf(v.memoryCall), parameter, slices.Index(v.variables, of)))
}

func (v *viewer) dirtyValue(cell svl.Cell) *svl.Expr {
	if known := v.dirty[cell]; known != nil {
		return known
	}
	of, index := cell.Variable, number(cell.Index)
	value := ref(&svl.Variable{Name: of.Name})
	if v.locks {
		place := placeInRow(of, index)
		v.binders = append(v.binders, fmt.Sprintf("%s in (if %s in %s then %s else {%s})",
			v.expr(value), v.expr(place), v.expr(v.rowOf("writers", of)), of.Values, v.expr(element(v.rowOf("vs", of), place))))
	} else {
		v.binders = append(v.binders, fmt.Sprintf("%s in map{%s.x: (if %[2]s.writers > 0 then %[2]s.values else {%[2]s.v}) for %[2]s in @Dirty}[%s]",
			v.expr(value), v.nameOf(v.memoryCall), v.expr(v.key(of, index))))
	}
	if v.dirty == nil {
		v.dirty = map[svl.Cell]*svl.Expr{}
	}
	v.dirty[cell] = value
	return value
}
