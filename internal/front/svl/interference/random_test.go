package interference_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/interference"
	"ccscheck/internal/testkit/random"
)

// A maker writes random programs, in which every unit has a label.
type maker struct {
	*rand.Rand
	names  []string
	array  bool
	labels int
}

func (m *maker) place() string {
	if m.array && m.IntN(4) == 0 {
		return "a[" + random.Pick(m.Rand, "0", "1", "x % 2", "y % 2", "x") + "]"
	}
	return random.Pick(m.Rand, m.names...)
}

func (m *maker) expr(depth int) string {
	switch n := m.IntN(12); {
	case depth == 0 || n == 0:
		return random.Pick(m.Rand, m.place(), m.place(), fmt.Sprint(m.IntN(6)-1))
	case n == 1:
		return "(!(" + m.expr(depth-1) + "))"
	case n == 2:
		return random.Pick(m.Rand, "min(", "max(") + m.expr(depth-1) + ", " + m.expr(depth-1) + ")"
	case n == 3:
		return "(" + m.expr(depth-1) + random.Pick(m.Rand, " / ", " % ") + random.Pick(m.Rand, "2", "3", "4", "-2", m.expr(0)) + ")"
	case n < 7:
		return "(" + m.expr(depth-1) + random.Pick(m.Rand, " < ", " <= ", " == ", " != ", " > ", " >= ", " && ", " || ") + m.expr(depth-1) + ")"
	}
	return "(" + m.expr(depth-1) + random.Pick(m.Rand, " + ", " - ", " * ") + m.expr(depth-1) + ")"
}

func (m *maker) label() string {
	m.labels++
	return fmt.Sprintf("u%d: ", m.labels)
}

func (m *maker) stmt(depth int) string {
	switch n := m.IntN(14); {
	case depth == 0 || n == 0:
		if m.IntN(40) == 0 {
			return m.label() + "assert " + m.expr(1)
		}
		return m.label() + m.place() + " := " + m.expr(m.IntN(3))
	case n < 3:
		return m.label() + "if " + m.expr(1) + " then {" + m.stmt(depth-1) + "} else {" + m.stmt(depth-1) + "}"
	case n < 5:
		v := random.Pick(m.Rand, "x", "y")
		return fmt.Sprintf("%swhile %s > 0 do {%s; %s%[2]s := %[2]s - 1}", m.label(), v, m.stmt(depth-1), m.label())
	case n == 5:
		return m.label() + "atomic {" + m.stmt(0) + "; " + m.stmt(0) + "}"
	case n == 6:
		name := fmt.Sprint("t", len(m.names))
		m.names = append(m.names, name)
		defer func() { m.names = m.names[:len(m.names)-1] }()
		return "local " + name + ": 0..2 wraps in seq(" + m.stmt(depth-1) + ", " + m.stmt(depth-1) + ")"
	case n == 7:
		return "local j in " + m.label() + "while j < " + random.Pick(m.Rand, "2", "min(x, 2)") + " do {" + m.stmt(depth-1) + "; " + m.label() + "j := j + 1}"
	}
	return m.label() + random.Pick(m.Rand, "par(", "par(", "seq(") + m.stmt(depth-1) + ", " + m.stmt(depth-1) + ")"
}

func randomProgram(r *rand.Rand) string {
	m := &maker{Rand: r, names: []string{"x", "y"}, array: r.IntN(3) == 0}
	head := "var x: 0..3 = 1 wraps, y: " + random.Pick(r, "0..2 wraps", "-1..1 wraps", "0..2 dirty wraps", "0..2")
	if m.array {
		head += ", a[0..1]: 0..1 wraps"
	} else {
		head, m.names = head+", z: "+random.Pick(r, "0..3", "1..2")+" wraps", append(m.names, "z")
	}
	return head + ";\nprogram " + random.Pick(r, "par(", "seq(") + m.stmt(r.IntN(3)) + ", " + m.stmt(r.IntN(3)) + ");\n"
}

func named(s state) map[string]int64 {
	values := map[string]int64{}
	for c, value := range s {
		values[c.String()] = value
	}
	return values
}

// checkFunction compares the function as it is printed with every run from every state.
func checkFunction(t *testing.T, p *svl.Program, f *interference.Function) {
	t.Helper()
	cells := map[string]svl.Cell{}
	for _, c := range sharedCells(p) {
		cells[c.String()] = c
	}
	var formulas []formula
	for _, e := range f.Equations {
		formulas = append(formulas, readTerm(t, e.Value))
	}
	for _, start := range allStates(p) {
		want, values := maps.Clone(start), named(start)
		for i, e := range f.Equations {
			c := cells[e.Variable]
			if want[c] = formulas[i](values); e.Modulo != 0 {
				want[c] = c.Variable.Values.Wrap(want[c])
			}
		}
		if table := f.Table; table != nil {
			at := slices.IndexFunc(table.Rows, func(row []int64) bool {
				return slices.EqualFunc(table.Inputs, row[:len(table.Inputs)], func(name string, value int64) bool { return values[name] == value })
			})
			for i, name := range table.Outputs {
				want[cells[name]] = table.Rows[at][len(table.Inputs)+i]
			}
		}
		if got := outcomes(p, start); !slices.Equal(got, []string{want.text(p)}) {
			t.Fatalf("from %v the runs give %v, and the function %+v gives %s", values, got, f, want.text(p))
		}
		if maps.Equal(start, declared(p)) && slices.ContainsFunc(f.Final, func(b interference.Binding) bool { return want[cells[b.Variable]] != b.Value }) {
			t.Fatalf("the final state is given as %s, and is %s", f.Final, want.text(p))
		}
	}
}

// checkTranslation has the model checker, with a step for each access, confirm the final state.
func checkTranslation(t *testing.T, text string, f *interference.Function) {
	test := strings.NewReplacer(" = ", " == ", ", ", " && ").Replace(f.Final.String())
	text += fmt.Sprintf("check reduces; check terminates; check finally %s; refute finally !(%[1]s);", test)
	model, err := ccs.Load(t.Context(), "t.svl", ccs.Options{Files: fstest.MapFS{"t.svl": {Data: []byte(text)}}})
	if err != nil {
		t.Fatal(err)
	}
	for claim, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
		if !o.Passed(claim) {
			t.Errorf("%s: got %v (%v)", claim.Title, o.Verdict, o.Fault)
		}
	}
}

func TestRandomPrograms(t *testing.T) {
	counts := map[string]int{}
	for seed := range 600 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := random.New(seed)
			text := randomProgram(r)
			defer func() {
				if t.Failed() {
					t.Log(text)
				}
			}()
			p := load(t, text)
			result := analyse(t, p)
			for result.Verdict == interference.Interferes {
				text += "delay " + random.Pick(r, result.Pairs...).Delays[r.IntN(2)] + ";\n"
				p = load(t, text)
				result = analyse(t, p)
				counts["delays"]++
			}
			switch counts[string(result.Verdict)]++; {
			case result.Verdict == interference.Reduces:
				if checkFunction(t, p, result.Function); seed%4 == 0 {
					checkTranslation(t, text, result.Function)
					counts["translated"]++
				}
				if result.Function.Table != nil {
					counts["tables"]++
				}
			case result.Verdict == interference.Cyclic:
				t.Error("an offered delay closed a cycle")
			case result.Failure.Start == "program":
				start := declared(p)
				for c := range start {
					if at := slices.IndexFunc(result.Failure.From, func(b interference.Binding) bool { return b.Variable == c.String() }); at >= 0 {
						start[c] = result.Failure.From[at].Value
					}
				}
				if got := outcomes(p, start); strings.HasPrefix(got[0], "[") {
					t.Errorf("%s, but the runs give %v", result.Summary(), got)
				}
			}
		})
	}
	t.Log(counts)
	for _, kind := range []string{"reduces", "diverges", "stops", "delays", "tables", "translated"} {
		if counts[kind] < 10 {
			t.Errorf("too few cases of %s: %v", kind, counts)
		}
	}
}

// TestPairsAgainstClosure has more units than one block holds, and closes their order by Warshall's algorithm.
func TestPairsAgainstClosure(t *testing.T) {
	const units, cells = 150, 60
	for seed := range 40 {
		r := random.New(seed)
		var before [units][units]bool
		var reads, writes [units]int
		var build func(from, to int) string
		build = func(from, to int) string {
			if to == from+1 {
				reads[from], writes[from] = r.IntN(cells), r.IntN(cells)
				return fmt.Sprintf("u%d: a[%d] := a[%d]", from, writes[from], reads[from])
			}
			middle, word := from+1+r.IntN(to-from-1), random.Pick(r, "seq", "par")
			for i := from; i < middle; i++ {
				for j := middle; j < to; j++ {
					before[i][j] = word == "seq"
				}
			}
			return word + "(" + build(from, middle) + ", " + build(middle, to) + ")"
		}
		text := fmt.Sprintf("var a[0..%d]: bool; program %s;", cells, build(0, units))
		for range r.IntN(8) {
			if i, j := r.IntN(units), r.IntN(units); i != j {
				text, before[i][j] = text+fmt.Sprintf("delay u%d < u%d;", i, j), true
			}
		}
		for k := range units {
			for i := range units {
				for j := range units {
					before[i][j] = before[i][j] || before[i][k] && before[k][j]
				}
			}
		}
		var got, want []string
		cyclic := false
		for i := range units {
			cyclic = cyclic || before[i][i]
			for j := i + 1; j < units; j++ {
				if !before[i][j] && !before[j][i] && (writes[i] == writes[j] || writes[i] == reads[j] || reads[i] == writes[j]) {
					want = append(want, fmt.Sprintf("u%d < u%d", i, j))
				}
			}
		}
		result := analyse(t, load(t, text))
		for _, p := range result.Pairs {
			got = append(got, p.Delays[0])
		}
		if cyclic != (result.Verdict == interference.Cyclic) || !cyclic && !slices.Equal(got, want) {
			t.Errorf("seed %d: got %s %v, want %v (cyclic: %v)", seed, result.Verdict, got, want, cyclic)
		}
	}
}
