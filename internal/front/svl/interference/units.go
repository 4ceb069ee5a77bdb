package interference

// Units, with the cells that they read and write.

import (
	"fmt"
	"slices"
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/svl"
)

// A set is the numbers of some cells, ascending.
type set []int

func setOf(cells []int) set {
	slices.Sort(cells)
	return slices.Clone(slices.Compact(cells))
}

func (s set) has(cell int) bool {
	_, found := slices.BinarySearch(s, cell)
	return found
}

// A unit is what takes part in the order. A declaration is one too, but it precedes every use of its local.
type unit struct {
	stmt          *svl.Stmt
	label         string
	node          int
	reads, writes set
	bodies        []*level

	// doubted says that it may stop or diverge. Of a loop, total says that it ends from every state.
	doubted, total bool
	// forms has the closed forms of what a loop writes, where they are known.
	forms       map[int]*form
	description *Unit
}

func (u *unit) cells() set { return setOf(slices.Concat(u.reads, u.writes)) }

// overwrites reports whether u leaves no trace of the earlier values of what it writes.
func (u *unit) overwrites() bool {
	return u.stmt.Kind == svl.Declare || u.stmt.Kind == svl.Assign && len(u.writes) == 1
}

func (a *analysis) number(v *svl.Variable) {
	a.first[v], a.cells = len(a.cells), append(a.cells, v.Cells()...)
}

func (a *analysis) cell(c svl.Cell) int {
	if c.Variable.Indices == nil {
		return a.first[c.Variable]
	}
	return a.first[c.Variable] + int(c.Index-c.Variable.Indices.Low)
}

// touched adds the cells that a reference may stand for: one if its index is a constant, and else all.
func (a *analysis) touched(cells []int, ref *svl.Expr) []int {
	v := ref.Variable
	if len(ref.Args) > 0 && ref.Args[0].Op == svl.Number {
		if v.Indices.Has(ref.Args[0].Value) {
			cells = append(cells, a.cell(svl.Cell{Variable: v, Index: ref.Args[0].Value}))
		}
	} else if a.spend(len(v.Initial)) {
		for i := range v.Initial {
			cells = append(cells, a.first[v]+i)
		}
	}
	return cells
}

func (a *analysis) newUnit(s *svl.Stmt, label string) *unit {
	var reads, writes []int
	read := func(e *svl.Expr) {
		if e.Op == svl.Ref {
			reads = a.touched(reads, e)
		}
	}
	if s.Kind == svl.Declare {
		a.number(s.Target.Variable)
	}
	if s.Target != nil {
		writes = a.touched(writes, s.Target)
		for _, index := range s.Target.Args {
			index.Walk(read)
		}
	}
	if s.Expr != nil {
		s.Expr.Walk(read)
	}
	u, outside := &unit{stmt: s, label: label}, len(a.cells)
	for _, part := range s.Body {
		body := a.newLevel(part)
		u.bodies = append(u.bodies, body)
		for _, inner := range body.units {
			reads, writes = append(reads, inner.reads.below(outside)...), append(writes, inner.writes.below(outside)...)
		}
	}
	a.spend(16 + len(reads) + len(writes))
	u.reads, u.writes = setOf(reads), setOf(writes)
	return u
}

// below leaves out the locals that were numbered from some point on.
func (s set) below(bound int) set {
	at, _ := slices.BinarySearch(s, bound)
	return s[:at]
}

func (a *analysis) cellNames(cells set) []string {
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = a.cells[c].String()
	}
	return names
}

func (a *analysis) describe(u *unit) Unit {
	if u.description == nil {
		place, name := u.stmt.Pos.Place(), u.label
		if name == "" {
			name = fmt.Sprintf("%d:%d", place.Line, place.Column)
			if a.names[name]++; a.names[name] > 1 { // a macro puts several units at one place
				name += "#" + strconv.Itoa(a.names[name])
			}
		}
		u.description = &Unit{name, u.label != "", place.String(), diag.Shorten(headText(u.stmt), 60)}
	}
	return *u.description
}

// headText gives a statement without its bodies.
func headText(s *svl.Stmt) string {
	switch s.Kind {
	case svl.Assign:
		return exprText(s.Target, 0) + " := " + exprText(s.Expr, 0)
	case svl.If:
		return "if " + exprText(s.Expr, 0) + " then …"
	case svl.While:
		return "while " + exprText(s.Expr, 0) + " do …"
	case svl.Assert:
		return "assert " + exprText(s.Expr, 0)
	default:
		return "atomic …"
	}
}

func exprText(e *svl.Expr, context precedence) string {
	switch {
	case e.Op == svl.Number:
		return strconv.FormatInt(e.Value, 10)
	case e.Op == svl.Ref && len(e.Args) == 0:
		return e.Variable.Text
	case e.Op == svl.Ref:
		return e.Variable.Text + "[" + exprText(e.Args[0], 0) + "]"
	case e.Op == svl.Not:
		return "!" + exprText(e.Args[0], primary)
	}
	own, left, right := precedenceOf(e.Op)
	return bracket(infix(e.Op, exprText(e.Args[0], left), exprText(e.Args[1], right)), own < context)
}
