package translate_test

// Seeded random programs, as trees for the twin and as text for ccscheck.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ccscheck/internal/testkit/random"
)

// A variable has its cells from slot on, in the shared memory or in its thread's. An array has two, from first.
type variable struct {
	name                                string
	slot, first, low, high              int
	shared, array, ranged, dirty, wraps bool
	initial                             []int
}

// An expr is a number, the thread's parameter, a reference or an operator.
type expr struct {
	op          string
	value, line int
	of          *variable
	args        []*expr
}

// A stmt is skip, spin, seq, assign, if, while, iter, atomic, sig, assert, local or use.
// A local covers its body. The body of a use is what the macro stands for, and passed is the statement given to it.
type stmt struct {
	op, name     string
	line         int
	local        *variable
	target, expr *expr
	body         []*stmt
	passed       *stmt
}

type instance struct {
	thread string
	param  int // 0 if it has none
	body   *stmt
}

func (i instance) String() string {
	if i.param == 0 {
		return i.thread
	}
	return fmt.Sprintf("%s(%d)", i.thread, i.param)
}

// indices gives those of the instance's signals.
func (i instance) indices() string { return strings.NewReplacer("(", ",", ")", "").Replace(i.String()) }

type overseer struct {
	watched *variable
	body    *stmt
}

type program struct {
	shared    []*variable
	instances []instance
	overseers []overseer
	text      strings.Builder
	lines     int
	// signals holds the name of each signal, and that name with each thread that has it, as in "a[P]".
	signals map[string]bool
	// freeLoops says that a round of some loop may take no step.
	freeLoops bool
}

// Each is on the line that its expansion has below.
const macros = `macro EACH(S) { local j = 0; while j <= 1 do { S; j := j + 1 } }
macro ADD(V, E) { V := V + E }
macro SAY(s) { sig(s) }`

const localSlots = 16

type generator struct {
	*program
	*rand.Rand
	scope            []*variable
	slots            int
	hasParam         bool
	atomics, hazards bool
	shy              bool // signals have conditions, which makes counterexamples longer
}

func newGenerator(seed int) *generator {
	g := &generator{program: &program{signals: map[string]bool{}}, Rand: random.New(seed)}
	g.atomics, g.hazards, g.shy = g.oneIn(3), g.oneIn(2), g.oneIn(2)
	for line := range strings.Lines(macros) {
		g.print("%s", strings.TrimSpace(line))
	}
	slot := 0
	for _, name := range []string{"x", "v", "y"}[:2+g.IntN(2)] {
		v := g.variable(name, slot, name == "v")
		v.shared, v.ranged, v.dirty = true, true, g.oneIn(5)
		given := ""
		if g.oneIn(2) {
			for i := range v.initial {
				v.initial[i] = v.low + g.IntN(v.high-v.low+1)
			}
			if given = fmt.Sprint(" = ", v.initial[0]); v.array {
				given = fmt.Sprintf(" = [%d, %d]", v.initial[0], v.initial[1])
			}
		}
		g.print("var %s%s;", v.declaration(), given)
		g.shared, slot = append(g.shared, v), slot+len(v.initial)
	}
	for g.oneIn(4) && len(g.overseers) < 2 {
		o := overseer{random.Pick(g.Rand, g.shared...), g.sequence(1, 2)}
		g.print("overseer O%d watches %s {", len(g.overseers), o.watched.name)
		g.printStmt(o.body)
		g.print("}")
		g.overseers = append(g.overseers, o)
	}
	return g
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) variable(name string, slot int, array bool) *variable {
	v := &variable{name: name, slot: slot, array: array, low: random.Pick(g.Rand, 0, 0, 0, 0, 1, -1), wraps: !g.hazards || g.oneIn(3)}
	v.high, v.initial = v.low+random.Pick(g.Rand, 1, 1, 2), []int{max(v.low, 0)}
	if array {
		v.first, v.initial = g.IntN(2), slices.Repeat(v.initial, 2)
	}
	return v
}

func newProgram(seed int) *generator {
	g := newGenerator(seed)
	slots := g.slots
	var members []string
	for _, v := range g.shared {
		members = append(members, v.name)
	}
	for _, params := range random.Pick(g.Rand, []int{2}, []int{0, 0}, []int{0, 0}, []int{0, 0}, []int{2, 0}, []int{0, 0, 0}) {
		name := string(rune('P' + len(g.instances)))
		g.hasParam, g.slots = params > 0, slots
		body, head := g.sequence(2, 4), name
		if g.oneIn(3) {
			body = g.loop("iter", nil, body)
		}
		if g.hasParam {
			head += "(i in 1..2)"
		}
		if g.oneIn(3) {
			head += " owns " + random.Pick(g.Rand, "x", "v", fmt.Sprintf("v[%d]", g.shared[1].first))
		}
		g.noteSignals(body, name, true)
		g.print("thread %s {", head)
		g.printStmt(body)
		g.print("}")
		for param := min(params, 1); param <= params; param++ {
			g.instances = append(g.instances, instance{name, param, body})
			members = append(members, g.instances[len(g.instances)-1].String())
		}
	}
	g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	if members = members[:g.IntN(len(members)+1)]; len(members) > 1 {
		for len(members) > 2 && !g.oneIn(3) {
			at := g.IntN(len(members) - 1)
			members = slices.Replace(members, at, at+2, "("+members[at]+", "+members[at+1]+")")
		}
		g.print("group %s;", strings.Join(members, ", "))
	}
	return g
}

func (p *program) noteSignals(s *stmt, thread string, wakes bool) {
	if s.op == "sig" {
		p.signals[s.name], p.signals[s.name+"["+thread+"]"] = true, true
	}
	for _, o := range p.overseers {
		if wakes && s.op == "assign" && s.target.of == o.watched {
			p.noteSignals(o.body, thread, false)
		}
	}
	for _, part := range s.body {
		p.noteSignals(part, thread, wakes)
	}
}

func number(n int) *expr                 { return &expr{op: "number", value: n} }
func apply(op string, of ...*expr) *expr { return &expr{op: op, args: of} }
func sequence(of ...*stmt) *stmt         { return &stmt{op: "seq", body: of} }

func (g *generator) reference(depth int) *expr {
	e := &expr{op: "ref", of: random.Pick(g.Rand, g.shared...)}
	if len(g.scope) > 0 && g.oneIn(2) {
		e.of = random.Pick(g.Rand, g.scope...)
	}
	switch {
	case !e.of.array:
	case depth < 0 || g.oneIn(3):
		e.args = []*expr{number(e.of.first + g.IntN(2))}
	case g.hazards && g.oneIn(3):
		e.args = []*expr{g.expr(depth - 1)}
	default:
		e.args = []*expr{apply("+", apply("%", g.expr(depth-1), number(2)), number(e.of.first))}
	}
	return e
}

func (g *generator) expr(depth int) *expr {
	switch n := g.IntN(12); {
	case n < 2 && g.hasParam:
		return &expr{op: "param"}
	case n == 2 || n == 3 && depth <= 0:
		return number(random.Pick(g.Rand, 0, 1, 1, 2, -1))
	case n < 5 || depth <= 0:
		return g.reference(depth)
	case n < 8:
		return apply(random.Pick(g.Rand, "&&", "||"), g.expr(depth-1), g.expr(depth-1))
	case n == 8:
		return apply(random.Pick(g.Rand, "!", "!", "neg"), g.expr(depth-1))
	case n == 9 && g.hazards:
		return apply(random.Pick(g.Rand, "/", "%"), g.expr(depth-1), g.expr(depth-1))
	}
	return apply(random.Pick(g.Rand, strings.Fields("== != < <= > >= + + - * min max")...), g.expr(depth-1), g.expr(depth-1))
}

func (g *generator) sequence(depth, most int) *stmt {
	s := sequence()
	for range 1 + g.IntN(most) {
		s.body = append(s.body, g.stmt(depth))
	}
	return s
}

// within generates statements that see one more local, which hides any other of its name.
func (g *generator) within(v *variable, depth int) *stmt {
	outer := g.scope
	g.slots += len(v.initial)
	g.scope = append(slices.DeleteFunc(slices.Clone(outer), func(o *variable) bool { return o.name == v.name }), v)
	defer func() { g.scope = outer }()
	return g.sequence(depth, 3)
}

func (g *generator) loop(op string, test *expr, body *stmt) *stmt {
	g.freeLoops = g.freeLoops || !slices.ContainsFunc(body.body, func(s *stmt) bool { return s.op == "assign" && s.target.of.shared })
	return &stmt{op: op, expr: test, body: []*stmt{body}}
}

func (g *generator) signal() *stmt {
	s := &stmt{op: "sig", name: random.Pick(g.Rand, "a", "b")}
	if g.oneIn(6) {
		s.line = 3
		return &stmt{op: "use", name: "SAY", body: []*stmt{s}}
	}
	return s
}

func (g *generator) stmt(depth int) *stmt {
	room := g.slots+2 <= localSlots
	switch n := g.IntN(26); {
	case n < 6 && g.shy:
		return &stmt{op: "if", expr: apply(random.Pick(g.Rand, "==", "<"), g.reference(0), g.expr(1)), body: []*stmt{sequence(g.signal()), sequence()}}
	case n < 6:
		return g.signal()
	case n == 6 && g.hazards:
		return &stmt{op: "assert", expr: g.expr(2)}
	case n == 7:
		target, e := g.reference(0), g.expr(1)
		return &stmt{op: "use", name: "ADD", target: target, expr: e, body: []*stmt{{op: "assign", line: 2, target: target, expr: apply("+", target, e)}}}
	case n == 8 && g.oneIn(4):
		return &stmt{op: random.Pick(g.Rand, "skip", "spin")}
	case n < 13 || depth == 0:
	case n < 16:
		s := &stmt{op: "if", expr: g.expr(2), body: []*stmt{g.sequence(depth-1, 2), sequence()}}
		if g.oneIn(2) {
			s.body[1] = g.sequence(depth-1, 2)
		}
		return s
	case n < 18:
		test := apply(random.Pick(g.Rand, "==", "!=", "<"), g.reference(0), g.expr(1))
		if g.oneIn(3) {
			return g.loop("while", test, sequence())
		}
		return g.loop("while", test, g.sequence(depth-1, 2))
	case n < 21 && room:
		v := g.variable(random.Pick(g.Rand, "m", "n"), g.slots, g.oneIn(3))
		if v.ranged = !g.oneIn(3); !v.ranged {
			v.wraps = false
			clear(v.initial)
		}
		s := &stmt{op: "local", local: v}
		if !v.array && !g.oneIn(4) {
			s.expr = g.expr(1)
		}
		s.body = []*stmt{g.within(v, depth-1)}
		return s
	case n == 21 && room:
		v := &variable{name: "j", slot: g.slots, initial: []int{0}}
		j, passed := &expr{op: "ref", of: v}, g.within(v, depth-1)
		round := sequence(passed, &stmt{op: "assign", line: 1, target: j, expr: apply("+", j, number(1))})
		loop := g.loop("while", apply("<=", j, number(1)), round)
		return &stmt{op: "use", name: "EACH", passed: passed, body: []*stmt{{op: "local", local: v, body: []*stmt{loop}}}}
	case g.atomics:
		return &stmt{op: "atomic", body: []*stmt{g.sequence(depth-1, 3)}}
	}
	return &stmt{op: "assign", target: g.reference(1), expr: g.expr(g.IntN(4))}
}
