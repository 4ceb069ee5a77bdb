package diagnose

// The built-in examples, and their answers.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/source"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func example(t *testing.T, name string) ioa.Definition {
	t.Helper()
	for _, file := range []string{"small", "composition", "candy", "mealy"} {
		text, err := source.Read(t.Context(), nil, "example:diagnosis/"+file)
		check(t, err)
		all, err := ioa.Parse(t.Context(), text)
		check(t, err)
		if at := slices.IndexFunc(all, func(d ioa.Definition) bool { return d.Name == name }); at >= 0 {
			return all[at]
		}
	}
	t.Fatalf("there is no example %s", name)
	return ioa.Definition{}
}

func product(t *testing.T, s *ioa.System, reachable bool) *ioa.Automaton {
	t.Helper()
	a, err := s.Product(t.Context(), reachable, 0)
	check(t, err)
	return a
}

func sequencesText(r *Analysis) string {
	var parts []string
	for _, c := range r.Candidates {
		parts = append(parts, c.State+": "+map[Answer]string{Yes: strings.Join(c.Sequence, " "), No: "-", Undecided: "?"}[c.Identified])
	}
	return strings.Join(parts, "; ")
}

func lengthText(n *int) string {
	if n == nil {
		return "none"
	}
	return fmt.Sprint(*n)
}

func expect(t *testing.T, want string, got ...string) {
	t.Helper()
	if text := strings.Join(got, " | "); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func properties(r *Analysis) string {
	return fmt.Sprintf("%s %s %s %s", r.Minimal.Holds, r.StronglyMinimal.Holds, r.FiniteTellTale.Holds, r.Diagnosable)
}

// Each row has the sequences, the states that Nanavati's pruned tree finds, the nodes of make-D, and the root's rank.
func TestDiagnosableExamples(t *testing.T) {
	for name, want := range map[string]string{
		"Ring":  "A: a a; B: a b; C: b | A B C | 5 | 2",
		"Swap":  "A: b; B: a b | A | 4 | none",
		"Merge": "A: b; B: c; C: a c | A B | 3 | none",
		"Race":  "A: b; B: a b; C: c | A B C | 7 | none",
		"T":     "X: d; Y: c | X Y | 3 | 1",
		"G":     "A: b; B: c b | A | 4 | none",
		"H":     "A: b; B: c b | A | 4 | none",
	} {
		t.Run(name, func(t *testing.T) {
			q, a := New(t.Context(), 0), product(t, example(t, name).System, false)
			r, s := q.Analyse(a), q.Supervise(a, Yes)
			expect(t, want, sequencesText(r), strings.Join(treeFinds(a, true), " "), fmt.Sprint(s.TreeNodes), lengthText(s.Rank))
			expect(t, "yes yes yes yes", properties(r))
			expect(t, strings.Join(a.States, " "), strings.Join(treeFinds(a, false), " "))
		})
	}
}

// Each row has the sequences, whether max-convert and full relabelling repair, and what fast-convert renames.
func TestExamplesThatAreNotDiagnosable(t *testing.T) {
	for name, want := range map[string]string{
		"Join":     "A: -; B: - | yes | yes | B a A",
		"Shadow":   "A: -; B: b | no | yes | B a B",
		"Sink":     "A: a; B: - | no | no | ",
		"HT":       "AX: b d; AY: b c; BX: -; BY: c b | no | yes | B a B",
		"GT":       "AX: b d; AY: b c; BX: -; BY: c b | no | no | ",
		"Machine":  "0: -; 1: skybar; 2: almondjoy | no | no | ",
		"Customer": "n: push1; y: - | no | no | ",
		"Candy":    "0n: -; 0y: -; 1n: -; 1y: -; 2n: -; 2y: - | no | no | ",
	} {
		t.Run(name, func(t *testing.T) {
			q, s := New(t.Context(), 0), example(t, name).System
			r, repair := q.Analyse(product(t, s, false)), q.Repair(s, false)
			var renamed []string
			for _, n := range repair.Renamings {
				renamed = append(renamed, n.From+" "+n.Action+" "+n.To)
			}
			expect(t, want, sequencesText(r), string(repair.MaxConvert), string(repair.Full), strings.Join(renamed, ", "))
			expect(t, map[bool]string{true: "no no no no", false: "yes yes no no"}[name == "Join"], properties(r))
		})
	}
}

func TestRepairIdentifiesBX(t *testing.T) {
	q := New(t.Context(), 0)
	c := q.Analyse(product(t, q.Repair(example(t, "HT").System, false).System, false)).Candidates[2]
	expect(t, "BX | a_B d", c.State, strings.Join(c.Sequence, " "))
}

func TestReachableCandy(t *testing.T) {
	q, system := New(t.Context(), 0), example(t, "Candy").System
	a := product(t, system, true)
	r, s := q.Analyse(a), q.Supervise(a, Yes)
	expect(t, "0n: push1; 1y: skybar; 2y: almondjoy | yes | 1 | 6", sequencesText(r), string(r.Diagnosable), lengthText(s.Rank), fmt.Sprint(s.TreeNodes))
	checkDebuggers(t, system, true, s)
}

func TestTreeBlocksARunOfRace(t *testing.T) {
	a := product(t, example(t, "Race").System, false)
	tree, err := New(t.Context(), 0).Supervise(a, Yes).Tree()
	check(t, err)
	const b = 1
	runs := supervised([]*ioa.Automaton{a, readBack(t, ioa.Alone(tree)).Components[0]}, []int32{b, 0}, 1, 10)
	expect(t, "a a: d2 | a b: d4_is_B", runs...)
}

func TestMealyExamples(t *testing.T) {
	for name, want := range map[string]string{
		"M1":  " | none | none",
		"M1'": "0 | 1 | 2",
		"M2":  "000 011 100 110 111 | 2 | none",
	} {
		r := New(t.Context(), 0).Experiment(example(t, name).Machine)
		expect(t, want, strings.Join(joined(r.Preset.Words), " "), lengthText(r.Adaptive.Depth), lengthText(r.Order.Length))
	}
	runs := New(t.Context(), 0).Experiment(example(t, "M2").Machine).Adaptive.Runs
	expect(t, "[{B [0 1] [0 0]} {A [0 1] [0 1]} {C [0 0] [1 0]} {D [0 0] [1 1]}]", fmt.Sprint(runs))

	m := example(t, "M1").Machine
	afterOne, _ := split(m, allStates(len(m.States)), 1)
	_, zeroIsUseful := split(m, []int32{2, 3}, 0)
	expect(t, "[[0 1 2 3]] false", fmt.Sprint(afterOne, zeroIsUseful))
}

func joined(words [][]string) (texts []string) {
	for _, word := range words {
		texts = append(texts, strings.Join(word, ""))
	}
	return texts
}
