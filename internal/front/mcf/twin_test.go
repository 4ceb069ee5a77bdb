package mcf_test

// The twin gives each random formula its meaning as it is made, by trying every value and iterating
// on sets of states. An inner variable has more numbers than all the outer ones can tell apart.

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	states    = 4
	allStates = 1<<states - 1
	// mostNumber bounds the values of every variable.
	mostNumber    = 7 + 4*mostVariables
	mostVariables = 3
)

type edge struct {
	from, to int
	action   string
	datum    int
}

// A world has a system, a size for the undeclared sort D, and the values of the variables around.
type world struct {
	edges     []edge
	sizeOfD   int
	values    [mostVariables]int
	fixpoints [3]*[mostNumber + 1]uint
}

type meant[T any] struct {
	text    string
	meaning func(w world) T
}

// A maker knows the sorts of the variables around, and whether each fixpoint around has a parameter.
type maker struct {
	*rand.Rand
	sorts     []string
	fixpoints []bool
}

func (m maker) variable(ofD bool) (int, bool) {
	for _, i := range m.Perm(len(m.sorts)) {
		if (m.sorts[i] == "D") == ofD {
			return i, true
		}
	}
	return 0, false
}

func (m maker) datum(ofD bool) meant[int] {
	i, ok := m.variable(ofD)
	k := m.IntN(4)
	switch choice := m.IntN(8); {
	case (!ok || choice == 0) && ofD:
		return meant[int]{fmt.Sprint("d", k%2), func(world) int { return k % 2 }}
	case !ok || choice <= 1 && !ofD:
		return meant[int]{fmt.Sprint(k), func(world) int { return k }}
	case choice == 2 && !ofD:
		return meant[int]{fmt.Sprintf("x%d + 1", i), func(w world) int { return w.values[i] + 1 }}
	case choice == 3 && !ofD && k == 0:
		return meant[int]{fmt.Sprintf("x%d mod 2", i), func(w world) int { return w.values[i] % 2 }}
	}
	return meant[int]{fmt.Sprint("x", i), func(w world) int { return w.values[i] }}
}

func (m maker) wantsD() bool { return len(m.sorts) > 0 && m.sorts[m.IntN(len(m.sorts))] == "D" }

func (m maker) condition() meant[uint] {
	ofD, op := m.wantsD(), m.IntN(4)
	if ofD {
		op %= 2
	}
	a, b := m.datum(ofD), m.datum(ofD)
	return meant[uint]{fmt.Sprintf("val(%s %s %s)", a.text, []string{"==", "!=", "<", ">="}[op], b.text), func(w world) uint {
		if x, y := a.meaning(w), b.meaning(w); []bool{x == y, x != y, x < y, x >= y}[op] {
			return ^uint(0)
		}
		return 0
	}}
}

// connective makes a set of states or of edges from others.
func (m maker) connective(depth int, part func(maker, int) meant[uint]) meant[uint] {
	switch choice := m.IntN(7); {
	case choice == 0:
		m.fixpoints = nil
		f := part(m, depth-1)
		return meant[uint]{"!(" + f.text + ")", func(w world) uint { return ^f.meaning(w) }}
	case choice > 3 && len(m.sorts) < mostVariables:
		return m.quantifier(depth, part)
	}
	f, g := part(m, depth-1), part(m, depth-1)
	if m.IntN(2) == 0 {
		return meant[uint]{"(" + f.text + " && " + g.text + ")", func(w world) uint { return f.meaning(w) & g.meaning(w) }}
	}
	return meant[uint]{"(" + f.text + " || " + g.text + ")", func(w world) uint { return f.meaning(w) | g.meaning(w) }}
}

func (m maker) quantifier(depth int, part func(maker, int) meant[uint]) meant[uint] {
	i, sort, word := len(m.sorts), []string{"Nat", "Pos", "D"}[m.IntN(3)], []string{"forall", "exists"}[m.IntN(2)]
	m.sorts = append(slices.Clip(m.sorts), sort)
	f := part(m, depth-1)
	return meant[uint]{fmt.Sprintf("(%s x%d: %s. %s)", word, i, sort, f.text), func(w world) uint {
		least, most := 0, 7+4*i
		switch sort {
		case "Pos":
			least = 1
		case "D":
			most = w.sizeOfD - 1
		}
		all, some := ^uint(0), uint(0)
		for x := least; x <= most; x++ {
			w.values[i] = x
			set := f.meaning(w)
			all, some = all&set, some|set
		}
		if word == "forall" {
			return all
		}
		return some
	}}
}

// step gives a set of edges.
func (m maker) step(depth int) meant[uint] {
	switch choice := m.IntN(8); {
	case depth > 0 && choice < 4:
		return m.connective(depth, maker.step)
	case choice == 4:
		return m.condition()
	}
	action := []string{"a", "b"}[m.IntN(2)]
	if m.wantsD() {
		action = "c"
	}
	datum := m.datum(action == "c")
	return meant[uint]{action + "(" + datum.text + ")", func(w world) (set uint) {
		for i, e := range w.edges {
			if e.action == action && e.datum == datum.meaning(w) {
				set |= 1 << i
			}
		}
		return set
	}}
}

func (m maker) modality(depth int) meant[uint] {
	step, f, box, star := m.step(2), m.state(depth-1), m.IntN(2) == 0, m.IntN(4) == 0
	path, flip := "("+step.text+")", uint(0)
	if star {
		path += "*"
	}
	text := "<" + path + ">" + f.text
	if box {
		text, flip = "["+path+"]"+f.text, ^flip
	}
	return meant[uint]{text, func(w world) uint {
		edges, after, before := step.meaning(w), f.meaning(w)^flip, uint(0)
		for range states {
			for i, e := range w.edges {
				before |= (edges >> i & (after >> e.to) & 1) << e.from
			}
			if star {
				after |= before
				before = after
			}
		}
		return before ^ flip
	}}
}

// argument keeps a fixpoint's parameter among the values of the first variable, which every other has too.
func (m maker) argument() meant[int] {
	if len(m.sorts) > 0 && m.sorts[0] != "D" && m.IntN(2) == 0 {
		return meant[int]{"x0", func(w world) int { return w.values[0] }}
	}
	d := m.datum(false)
	return meant[int]{"min(" + d.text + ", 3)", func(w world) int { return min(d.meaning(w), 3) }}
}

func (m maker) fixpoint(depth int) meant[uint] {
	at, i, greatest, first := len(m.fixpoints), len(m.sorts), m.IntN(2) == 0, m.argument()
	hasParameter, text, start, values := i < mostVariables && m.IntN(2) == 0, fmt.Sprint("mu X", at), uint(0), 1
	if greatest {
		text, start = fmt.Sprint("nu X", at), allStates
	}
	if m.fixpoints = append(slices.Clip(m.fixpoints), hasParameter); hasParameter {
		text, m.sorts, values = fmt.Sprintf("%s(x%d: Nat = %s)", text, i, first.text), append(slices.Clip(m.sorts), "Nat"), 8
	}
	f := m.state(depth - 1)
	return meant[uint]{"(" + text + ". " + f.text + ")", func(w world) uint {
		var sets, before [mostNumber + 1]uint
		for x := range values {
			sets[x], before[x] = start, ^start
		}
		wanted := first.meaning(w) % values
		for w.fixpoints[at] = &sets; sets != before; {
			before = sets
			for x := range values {
				if hasParameter {
					w.values[i] = x
				}
				sets[x] = f.meaning(w) & allStates
			}
		}
		return sets[wanted]
	}}
}

func (m maker) state(depth int) meant[uint] {
	switch choice := m.IntN(10); {
	case depth > 0 && choice < 5:
		return m.connective(depth, maker.state)
	case depth > 0 && choice < 8:
		return m.modality(depth)
	case depth > 0 && choice == 8 && len(m.fixpoints) < 2:
		return m.fixpoint(depth)
	case len(m.fixpoints) == 0 || m.IntN(3) == 0:
		return m.condition()
	}
	at, argument := m.IntN(len(m.fixpoints)), m.argument()
	if !m.fixpoints[at] {
		return meant[uint]{fmt.Sprint("X", at), func(w world) uint { return w.fixpoints[at][0] }}
	}
	return meant[uint]{fmt.Sprintf("X%d(%s)", at, argument.text), func(w world) uint { return w.fixpoints[at][argument.meaning(w)] }}
}

// sample gives a system in which d0 and d1 are the values of D that show, and a formula.
func sample(r *rand.Rand) (edges []edge, system string, f meant[uint]) {
	var lines []string
	for i := range 9 {
		e, prefix := edge{r.IntN(states), r.IntN(states), []string{"a", "b"}[r.IntN(2)], r.IntN(4)}, ""
		if i < 3 {
			e.action, e.datum, prefix = "c", i%2, "d"
		}
		if i%3 == 2 { // so that every state is reached
			e.from, e.to = r.IntN(i/3+1), i/3+1
		}
		edges, lines = append(edges, e), append(lines, fmt.Sprintf("%d %s(%s%d) %d", e.from, e.action, prefix, e.datum, e.to))
	}
	return edges, aut(states, lines...), maker{Rand: r}.quantifier(5, maker.state)
}

func TestVerdictsAgreeWithTheTwin(t *testing.T) {
	r, counts := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	const samples = 1500
	for range samples {
		edges, system, f := sample(r)
		got := decide(t, system, f.text)
		if strings.Contains(got, "the verdict is not known") {
			counts["refused"]++
			continue
		}
		counts[got]++
		for _, size := range []int{2, 3, 5} {
			if want := fmt.Sprint(f.meaning(world{edges: edges, sizeOfD: size})&1 == 1); got != want {
				t.Fatalf("%s: got %s, wanted %s if D has %d values, on\n%s", f.text, got, want, size, system)
			}
		}
	}
	if t.Log(counts); counts["true"] < samples/3 || counts["false"] < samples/3 {
		t.Errorf("too few formulas had a verdict: %v", counts)
	}
}

// bounded gives each variable the twin's numbers, since mCRL2 would try more of them for ever.
func bounded(formula string) string {
	for i := range mostVariables {
		for _, sort := range []string{"Nat", "Pos"} {
			for word, connective := range map[string]string{"forall": "=>", "exists": "&&"} {
				binder := fmt.Sprintf("%s x%d: %s. ", word, i, sort)
				formula = strings.ReplaceAll(formula, binder, fmt.Sprintf("%sval(x%d <= %d) %s ", binder, i, 7+4*i, connective))
			}
		}
	}
	return formula
}

func TestVerdictsAgreeWithMCRL2(t *testing.T) {
	for _, tool := range []string{"lts2pbes", "pbessolve"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("mCRL2's %s is not on the PATH", tool)
		}
	}
	r, counts, dir := rand.New(rand.NewPCG(5, 6)), map[string]int{}, t.TempDir()
	run := func(tool string, args ...string) (string, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		command := exec.CommandContext(ctx, tool, args...)
		command.Dir = dir
		output, err := command.Output()
		return strings.TrimSpace(string(output)), err
	}
	for i := range 300 {
		_, system, f := sample(r)
		data := "act a, b: Nat; c: D; sort D = struct d0 | d1" + []string{";", " | d2 | d3;"}[i%2]
		for name, text := range map[string]string{"f.mcf": bounded(f.text), "p.aut": system, "d.mcrl2": data} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		ours := decide(t, system, f.text)
		theirs, err := run("lts2pbes", "-q", "-D", "d.mcrl2", "-f", "f.mcf", "p.aut", "p.pbes")
		if err == nil {
			theirs, err = run("pbessolve", "-q", "p.pbes")
		}
		switch {
		case strings.Contains(ours, "the verdict is not known"):
			counts["refused"]++
		case err != nil:
			counts["no answer from mCRL2"]++
		case ours != theirs:
			t.Errorf("%s: got %s, and mCRL2 %s, with %s on\n%s", f.text, ours, theirs, data, system)
		default:
			counts[ours]++
		}
	}
	if t.Log(counts); counts["true"] < 50 || counts["false"] < 50 {
		t.Errorf("too few formulas had a verdict: %v", counts)
	}
}
