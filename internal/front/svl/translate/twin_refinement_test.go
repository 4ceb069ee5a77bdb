package translate_test

// Random fragments in random contexts, against the inclusion of their traces.

import (
	"fmt"
	"slices"
	"testing"

	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/testkit/random"
)

type access struct {
	of                *variable
	offset, low, high int
	writes, during    bool
}

type surroundings struct {
	accesses []access
	atomic   bool
}

type contextState struct {
	started, over bool
	// begun holds the accesses that are between the two steps of a write, and value what they write.
	begun [4]bool
	value [4]int8
}

// moves runs the fragment as thread 0. The context is thread 1, whose only code is that of the overseers.
func (c surroundings) moves(from turn) {
	if from.context.started {
		from.run()
	}
	if from.self = 1; from.me().todo != nil || from.me().stopped {
		from.run()
		return
	}
	running, mayStart := from.context.started && !from.context.over, !from.context.started
	for i, a := range c.accesses {
		write := task{op: "write", stmt: &stmt{}, of: a.of, offset: a.offset}
		switch t := from; {
		case t.context.begun[i]:
			mayStart = mayStart && a.during
			write.value, t.context.begun[i], t.context.value[i] = int(t.context.value[i]), false, 0
			t.finish(write, true)
		case running && !a.during:
		case a.writes:
			for write.value = a.low; write.value <= a.high; write.value++ {
				if t = from; a.of.dirty {
					write.op, t.context.begun[i], t.context.value[i] = "begin", true, int8(write.value)
				}
				t.finish(write, true)
			}
		default:
			for _, value := range t.readable(a.of, a.offset) {
				t.emit(move{kind: "read", name: a.of.cell(a.offset), value: value, shown: true})
			}
		}
	}
	if t := from; t.holder == t.self {
		t.holder = nobody
		t.emit(move{kind: "leave", shown: true})
		return
	} else if c.atomic && t.holder == nobody {
		t.holder = t.self
		t.emit(move{kind: "enter", shown: true})
	}
	if t := from; mayStart {
		t.context.started = true
		t.emit(move{kind: "signal", name: "start", shown: true})
	} else if running && t.threads[0].ended {
		t.context.over = true
		t.emit(move{kind: "signal", name: "end", shown: true})
	}
}

// includes reports whether each trace of x is one of y. It gives up on a large pair.
func includes(x, y *space) (holds, known bool) {
	hidden := func(e edge) bool { return !e.shown }
	seen := map[string]bool{}
	for work := [][2][]int{{{0}, {0}}}; len(work) > 0; work = work[1:] {
		left, right := x.reach(work[0][0], hidden), y.reach(work[0][1], hidden)
		key := fmt.Sprint(left, right)
		if len(right) == 0 || len(seen) > 1000 {
			return false, len(right) == 0
		} else if seen[key] {
			continue
		}
		seen[key] = true
		var tried []move
		for _, s := range left {
			for _, e := range x.out[s] {
				if same := func(other edge) bool { return other.move == e.move }; e.shown && !slices.Contains(tried, e.move) {
					tried, work = append(tried, e.move), append(work, [2][]int{x.after(left, same), y.after(right, same)})
				}
			}
		}
	}
	return true, true
}

func (g *generator) surroundings() (c surroundings) {
	g.print("context C {")
	for range 1 + g.IntN(4) {
		v := random.Pick(g.Rand, g.shared...)
		a := access{v, g.IntN(len(v.initial)), v.low + g.IntN(2), v.high, g.oneIn(3), !g.oneIn(3)}
		text := []string{"seq", "par"}[truth(a.during)] + []string{" reads ", " writes "}[truth(a.writes)] + v.cell(a.offset)
		if c.accesses = append(c.accesses, a); a.writes {
			text += fmt.Sprintf(" in %d..%d", a.low, a.high)
		}
		g.print("%s;", text)
	}
	if c.atomic = g.oneIn(3); c.atomic {
		g.print("atomic")
	}
	g.print("}")
	return c
}

func TestRefinementIsInclusionOfTraces(t *testing.T) {
	t.Parallel()
	met := forSeeds(t, 120, func(t *testing.T, seed int, met map[string]int) {
		g := newGenerator(seed)
		c, first, second := g.surroundings(), g.sequence(1, 2), g.sequence(1, 2)
		both := sequence(first, second)
		other := random.Pick(g.Rand, first, sequence(second, first), &stmt{op: "atomic", body: []*stmt{both}}, sequence(first, g.stmt(1)))
		var sides []*space
		for i, code := range []*stmt{both, other} {
			g.print("macro F%d {", i)
			g.printStmt(code)
			g.print("}")
			g.instances = []instance{{body: code}, {}}
			if sides = append(sides, explore(g.program, *mostStates, met, c.moves)); sides[i] == nil {
				return
			}
		}
		forth, knownForth := includes(sides[0], sides[1])
		back, knownBack := includes(sides[1], sides[0])
		if !knownForth || !knownBack {
			return
		}
		g.print("check F0 refines F1 in C; check F1 refines F0 in C; check F0 equals F1 in C;")
		model := load(t, g.program)
		for _, method := range []verify.Method{verify.Auto, verify.Compositional} {
			got := outcomes(t, model, verify.Options{Method: method})
			for i, want := range []bool{forth, back, forth && back} {
				wantVerdict(t, fmt.Sprint("claim ", i, ", method ", method), got[i], want)
			}
		}
		met["programs"]++
		met[fmt.Sprint(truth(forth)+truth(back), " directions")]++
		met["atomic context"] += truth(c.atomic)
	})
	wantEach(t, met, "0 directions", "1 directions", "2 directions", "atomic context", "atomic", "overseer", "two writers", "overflow")
}
