package deadlock

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
	"ccscheck/lts"
)

var seeds = flag.Int("seeds", 60, "how many random systems to compare with the slow twin")

// A maker writes random specifications. Those that use a variable before it is bound are passed over.
type maker struct {
	*rand.Rand
	name   string
	bound  bool // X has a value here
	counts bool
}

func (m *maker) pick(options ...string) string { return options[m.IntN(len(options))] }

func (m *maker) number(depth int) string {
	switch n := m.IntN(10); {
	case n < 3 && m.bound:
		return "X"
	case n == 3 && depth > 0 && m.counts:
		return m.count()
	case n == 4 && depth > 0:
		return "(" + m.number(depth-1) + m.pick(" + ", " - ", " * ", " DIV ", " MOD ") + m.number(depth-1) + ")"
	}
	return m.pick("0", "1", "0", "1", "2")
}

func (m *maker) count() string {
	return "CNT(" + m.pick("", "", "", "not ") + m.pick("*", "out(*)", "out(int)", "in(?int)", "out("+m.number(0)+")", "read("+m.number(0)+")") + ")"
}

func (m *maker) condition(depth int) string {
	switch n := m.IntN(8); {
	case n == 0 && depth > 0:
		return "(" + m.condition(depth-1) + m.pick(") AND (", ") OR (", ") AND NOT (") + m.condition(depth-1) + ")"
	case n < 5 && m.counts:
		return m.count() + m.pick(" < ", " = ", " >= ", " # ") + m.pick("1", "2")
	}
	return m.number(1) + m.pick(" < ", " = ", " >= ", " # ", " > ", " <= ") + m.number(1)
}

// primitive writes one of the operations, and notes a binding if it may have one.
func (m *maker) primitive(mayBind bool, ops ...string) string {
	op := m.pick(ops...)
	if op == "eval" {
		return m.pick("eval('w')", "eval('w')", "eval('w')", "eval('w')", "eval('w')", "eval(str)")
	}
	field := m.pick(m.number(1), m.number(1), "int")
	if op != "out" && m.IntN(3) > 0 {
		if field = "?int"; mayBind && m.IntN(3) > 0 {
			field, m.bound = "?X", true
		}
	}
	return op + "(" + m.pick("", "", "", "", "", "", "", "", "", "'a', ", "str, ") + field + ")"
}

func (m *maker) steps(depth, n int) (steps []string) {
	ops := []string{"out", "out", "out", "out", "out", "in", "in", "read", "out", "out", "in", "inp"}
	if m.name == "main" {
		ops = append(ops, "eval", "eval")
	}
	for range n {
		was := m.bound
		switch k := m.IntN(9); {
		case k == 0:
			m.bound = false
			steps = append(steps, "random("+m.primitive(false, ops...)+"."+m.primitive(true, ops...)+")")
			m.bound = m.bound || was
		case k == 1 && depth > 0:
			steps = append(steps, "rep("+m.pick(",", "1,", "2,2", ",1", "1,2", "0,0", "2,")+", "+strings.Join(m.steps(depth-1, 1+m.IntN(2)), ".")+")")
			m.bound = was
		default:
			steps = append(steps, m.primitive(true, ops...))
		}
	}
	return steps
}

func (m *maker) body(depth int) string {
	was := m.bound
	defer func() { m.bound = was }()
	steps := m.steps(2, m.IntN(3))
	var tail string
	switch n := m.IntN(6); {
	case depth == 0 || n == 0:
		tail = m.pick("NIL", "NIL", "NIL", "NIL", "other", m.name)
	case n == 1:
		otherwise := m.body(depth - 1)
		tail = "if (" + m.primitive(true, "inp", "readp") + " then " + m.body(depth-1) + " else " + otherwise + ")"
	case n < 4:
		tail = "if (" + m.condition(1) + " then " + m.body(depth-1) + " else " + m.body(depth-1) + ")"
	default:
		tail = "choice (" + m.body(depth-1) + " | " + m.body(depth-1) + ")"
	}
	return strings.Join(append(steps, tail), ". ")
}

func randomSystem(seed int) map[string]string {
	texts, r := map[string]string{}, rand.New(rand.NewPCG(uint64(seed), 0))
	for _, name := range []string{"main", "w"} {
		m := &maker{Rand: r, name: name, counts: r.IntN(3) == 0}
		texts[name] = fmt.Sprintf("spec V; var X : int;\nprocess %s = %s;\nprocess other = %s\nendspec", name, m.body(2), m.body(1))
	}
	return texts
}

func TestAgainstTwin(t *testing.T) {
	t.Parallel()
	bounds := Bounds{MaxInt: 1, Instances: 2, Tuples: 6}
	agreed := map[lts.Verdict]int{}
	for seed := range *seeds {
		texts := randomSystem(seed)
		files, err := syntax.Load(t.Context(), folder(texts), "")
		if err != nil {
			continue
		}
		model, err := Translate(t.Context(), folder(texts), "main", Options{Bounds: bounds})
		if err != nil {
			t.Fatalf("seed %d: %v\n%v", seed, err, texts)
		}
		tw := twin{views: map[string]*syntax.View{}, bounds: bounds}
		for _, f := range files {
			tw.views[f.Process], tw.names = f.Views[0], append(tw.names, linda.Str(f.Process))
		}
		for _, s := range model.strings {
			tw.strs = append(tw.strs, linda.Str(s))
		}
		want, twinIsWhole := tw.explore("main", mostStates)
		got, isWhole := allDeadlocks(t, model)
		result, err := model.Check(t.Context(), ccs.ExploreOptions{MaxStates: mostStates})
		if err != nil && !errors.Is(err, lts.ErrMaxStates) {
			t.Fatalf("seed %d: %v\n%v", seed, err, texts)
		}
		if isWhole && !subset(want, got) || twinIsWhole && !subset(got, want) {
			t.Fatalf("seed %d: got the deadlocks %v, want %v\n%v", seed, got, want, texts)
		}
		if (result.Verdict == lts.False) != (len(got) > 0) || result.Verdict == lts.True && len(want) > 0 ||
			result.Verdict == lts.Undecided && twinIsWhole && err == nil {
			t.Fatalf("seed %d: got %v, but the deadlocks are %v\n%v", seed, result.Verdict, want, texts)
		}
		if result.Verdict == lts.False {
			confirm(t, folder(texts), result)
		}
		if isWhole && twinIsWhole {
			agreed[result.Verdict]++
		}
	}
	t.Log("compared whole:", agreed)
	if min(agreed[lts.True], agreed[lts.False]) < *seeds/10 {
		t.Errorf("too few systems were decided each way: %v", agreed)
	}
}

const mostStates = 400

// allDeadlocks is like [twin.explore]. The bound on instances loses the same deadlocks in both, but the
// model puts tuples as early as it can, and so may fill the space where the twin need not.
func allDeadlocks(t *testing.T, m *Model) (deadlocks map[string]bool, whole bool) {
	agent, err := m.agent(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	l, err := agent.Explore(t.Context(), ccs.ExploreOptions{MaxStates: mostStates})
	if l == nil {
		t.Fatal(err)
	}
	deadlocks = map[string]bool{}
	for s := range lts.State(l.Explored()) {
		if isDeadlock(l, s) {
			_, waiting := m.tell(pathTo(l, s))
			deadlocks[waitingKey(waiting)] = true
		}
	}
	var r Result
	m.readOutcomes(l, &r)
	return deadlocks, err == nil && !slices.ContainsFunc(r.Cutoffs, func(c Cutoff) bool { return c.Cause != Instances })
}

func subset(a, b map[string]bool) bool {
	for key := range a {
		if !b[key] {
			return false
		}
	}
	return true
}
