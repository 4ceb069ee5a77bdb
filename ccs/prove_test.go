package ccs_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

var proveSeeds = flag.Int("prove.seeds", 600, "how many random networks to prove")

func prove(t *testing.T, agent *ccs.Agent, opts ccs.ProveOptions) *ccs.Proof {
	t.Helper()
	proof, err := agent.Prove(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return proof
}

// shortestToDeadlock gives -1 if there is none. States are numbered breadth-first.
func shortestToDeadlock(l *lts.LTS) int {
	depth := map[lts.State]int{0: 0}
	for s := range lts.State(l.States()) {
		if len(l.Out(s)) == 0 {
			return depth[s]
		}
		for _, e := range l.Out(s) {
			if _, met := depth[e.To]; !met {
				depth[e.To] = depth[s] + 1
			}
		}
	}
	return -1
}

const provedModels = `import "example:stations/queue";
	Fork(i) = up[i].down[i].Fork(i);
	Phil(a, b) = 'up[a].'up[b].'down[a].'down[b].Phil(a, b);
	Table(left) = (par i in 0..4 . (Fork(i) | if left and i == 0 then Phil(1, 0) else Phil(i, (i + 1) % 5))) \ {up, down};
	P = c.P + a.b.0;  Q = 'c.Q + 'b.'a.0;              Order = (P | Q) \ {a, b, c};
	R = c.R + a.0;    S = 'c.S + b.U;  U = 'a.U;       Cycle = (R | S) \ {a, b, c};`

func provedAgent(t *testing.T, model, process, constants string) *ccs.Agent {
	t.Helper()
	opts := ccs.Options{Constants: map[string]string{}}
	for setting := range strings.FieldsSeq(constants) {
		name, value, _ := strings.Cut(setting, "=")
		opts.Constants[name] = value
	}
	if model != "" {
		return exampleAgent(t, model, process, opts.Constants)
	}
	m, err := ccs.Parse(t.Context(), "m.ccs", provedModels, opts)
	if err != nil {
		t.Fatal(err)
	}
	agent, err := m.Agent(t.Context(), process)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestProofsOfKnownModels(t *testing.T) {
	for _, row := range []struct {
		model, process, constants string
		size                      lts.Size
		shortest                  int
	}{
		{"", "Faulty", "N=2", lts.Size{States: 31, Transitions: 38, Deadlocks: 2}, 7},
		{"", "Faulty", "N=3", lts.Size{States: 157, Transitions: 207, Deadlocks: 18}, 7},
		{"", "OnlyLetGo", "N=2", lts.Size{States: 25, Transitions: 32, Deadlocks: 2}, 6},
		{"", "OnlySwapped", "N=2", lts.Size{States: 43, Transitions: 54, Deadlocks: 2}, 10},
		{"", "Repaired", "N=2", lts.Size{States: 35, Transitions: 48}, -1},
		{"", "Repaired", "N=3", lts.Size{States: 220, Transitions: 330, Deadlocks: 6}, 10},
		{"stations/counter", "Sys", "N=2", lts.Size{States: 23, Transitions: 36}, -1},
		{"stations/counter", "Sys", "N=3", lts.Size{States: 74, Transitions: 144}, -1},
		{"stations/counter", "Sys", "N=5", lts.Size{States: 592, Transitions: 1440}, -1},
		{"", "Table(false)", "", lts.Size{States: 242, Transitions: 805, Deadlocks: 1}, 5},
		{"", "Table(true)", "", lts.Size{States: 243, Transitions: 810}, -1},
		{"classic/host", "Sys", "", lts.Size{States: 3111, Transitions: 12390}, -1},
		{"classic/host", "Sys", "Seats=5", lts.Size{States: 4474, Transitions: 19925, Deadlocks: 1}, 10},
		{"", "Order", "", lts.Size{States: 1, Transitions: 1}, -1},
		{"", "Cycle", "", lts.Size{States: 1, Transitions: 1}, -1},
	} {
		t.Run(row.model+" "+row.process+" "+row.constants, func(t *testing.T) {
			agent := provedAgent(t, row.model, row.process, row.constants)
			l, err := agent.Explore(t.Context(), ccs.ExploreOptions{})
			if err != nil || l.Size() != row.size || shortestToDeadlock(l) != row.shortest {
				t.Errorf("exploring gives %+v, and %d steps (%v)", l.Size(), shortestToDeadlock(l), err)
			}
			proof := prove(t, agent, ccs.ProveOptions{})
			if proof.Verdict == lts.Undecided || (proof.Verdict == lts.True) != (row.shortest < 0) {
				t.Fatalf("the verdict is %v", proof.Verdict)
			}
		})
	}
}

func TestWhoCanBeLeftWaiting(t *testing.T) {
	for _, row := range []struct {
		model, process, constants, component string
		want                                 lts.Verdict
	}{
		{"", "Faulty", "N=2", "Held(1)", lts.False},
		{"", "Faulty", "N=3", "Held(1)", lts.False},
		{"", "Repaired", "N=3", "Customer(1)", lts.False},
		{"", "Repaired", "N=2", "Customer(1)", lts.True},
		{"stations/counter", "Sys", "N=2", "Customer", lts.True},
		{"stations/counter", "Sys", "N=3", "Customer #2", lts.True},
		{"stations/counter", "Sys", "N=5", "Customer", lts.True},
	} {
		proof := prove(t, provedAgent(t, row.model, row.process, row.constants), ccs.ProveOptions{Component: row.component, Action: "'start"})
		if proof.Verdict != row.want || row.want == lts.False && !strings.HasPrefix(proof.Story.Running[0].State, "'start.") {
			t.Errorf("%+v: got %v, %+v", row, proof.Verdict, proof.Story)
		}
	}
}

func TestProofsBeyondExploration(t *testing.T) {
	for constants, want := range map[string]lts.Verdict{"N=100": lts.True, "N=30 Fixed=false": lts.False} {
		if proof := prove(t, provedAgent(t, "bench/philosophers", "Sys", constants), ccs.ProveOptions{}); proof.Verdict != want {
			t.Errorf("%s: got %v", constants, proof.Verdict)
		}
	}
}

// randomNetwork writes automata on a few channels, under nested restrictions and relabellings.
func randomNetwork(r *rand.Rand) string {
	var text strings.Builder
	var parts []string
	for i := range 2 + r.IntN(4) {
		states := 1 + r.IntN(4)
		for s := range states {
			var moves []string
			for range 1 + r.IntN(3) {
				action := []string{"", "'"}[r.IntN(2)] + string(rune('a'+r.IntN(3)))
				if r.IntN(20) == 0 {
					action = "tau"
				}
				if target := fmt.Sprintf("P%d_%d", i, r.IntN(states)); r.IntN(16) > 0 {
					moves = append(moves, action+"."+target)
				} else {
					moves = append(moves, action+".0")
				}
			}
			fmt.Fprintf(&text, "P%d_%d = %s;\n", i, s, strings.Join(moves, " + "))
		}
		if parts = append(parts, fmt.Sprintf("P%d_0", i)); len(parts) > 1 && r.IntN(4) == 0 {
			filter := []string{` \ {a}`, "[a/b]", "[b/c, c/b]"}[r.IntN(3)]
			parts = append(parts[:len(parts)-2], "("+strings.Join(parts[len(parts)-2:], " | ")+")"+filter)
		}
	}
	return text.String() + "Main = (" + strings.Join(parts, " | ") + `) \ {a, b, c};`
}

// deadlocks lists the components of each state without a move.
func deadlocks(t *testing.T, agent *ccs.Agent) (found [][]string, finite bool) {
	w := walkerOf(t, agent)
	for s := 0; s < w.States(); s++ {
		moves, err := w.Moves(t.Context(), lts.State(s))
		if err != nil || s > 1000 {
			return nil, false
		} else if len(moves) == 0 {
			found = append(found, w.Components(lts.State(s)))
		}
	}
	return found, true
}

func TestProofsAgreeWithExploration(t *testing.T) {
	verdicts := map[string]int{}
	for seed := range *proveSeeds {
		r, kind := random.New(seed), "automata"
		text := randomNetwork(r)
		if seed%6 == 0 {
			text, kind = random.NewModel(r, false).String(), "data"
		}
		agent, opts := agentOf(t, text, "Main"), ccs.ProveOptions{AllowTermination: r.IntN(2) == 0, MaxStates: 300, MaxCases: 2000}
		found, finite := deadlocks(t, agent)
		if !finite {
			continue
		}
		want := lts.True
		for _, components := range found {
			if len(components) > 0 || !opts.AllowTermination {
				want = lts.False
			}
		}
		proof, err := agent.Prove(t.Context(), opts)
		if _, unfit := errors.AsType[*ccs.UnfitError](err); unfit {
			verdicts[kind+" unfit"]++
			continue
		}
		if err != nil && !errors.Is(err, ccs.ErrMaxCases) || proof.Verdict != want && proof.Verdict != lts.Undecided {
			t.Fatalf("seed %d: got %+v, %v; want %v\n%s", seed, proof, err, want, text)
		}
		if verdicts[fmt.Sprint(kind, " ", want, " as ", proof.Verdict)]++; proof.Verdict == lts.False {
			w := walkerOf(t, agent)
			path, err := w.Follow(t.Context(), proof.Story.Steps)
			end := append([]ccs.Move{{}}, path...)[len(path)].To
			if moves, _ := w.Moves(t.Context(), end); err != nil || len(moves) > 0 || opts.AllowTermination && len(w.Components(end)) == 0 {
				t.Fatalf("seed %d: the run leads to %s (%v)\n%s", seed, w.Text(end), err, text)
			}
		}
	}
	if t.Log(verdicts); verdicts["automata true as true"] < *proveSeeds/10 || verdicts["automata false as false"] < *proveSeeds/10 || verdicts["data true as true"] == 0 {
		t.Errorf("too few were decided: %v", verdicts)
	}
}

// GLPK reads the constraints, and must find them as ccscheck does.
func TestAnotherSolverReadsTheConstraints(t *testing.T) {
	if _, err := exec.LookPath("glpsol"); err != nil {
		t.Skip("glpsol is not on the PATH")
	}
	for _, agent := range []*ccs.Agent{
		provedAgent(t, "", "Table(true)", ""), provedAgent(t, "", "Table(false)", ""), provedAgent(t, "", "Order", ""), provedAgent(t, "", "0", ""),
		agentOf(t, `P = ('a["x: <= é"](-1).0 | a["x: <= é"](n).b.0) \ {a};`, "P"),
	} {
		proof, name := prove(t, agent, ccs.ProveOptions{}), filepath.Join(t.TempDir(), "m.lp")
		var lp strings.Builder
		if err := errors.Join(proof.WriteLP(&lp), os.WriteFile(name, []byte(lp.String()), 0o666)); err != nil {
			t.Fatal(err)
		}
		output, err := exec.CommandContext(t.Context(), "glpsol", "--lp", name).CombinedOutput()
		if solved := strings.Contains(string(output), "OPTIMAL SOLUTION FOUND"); err != nil || solved != (proof.Verdict == lts.False) {
			t.Errorf("%s is %v, but glpsol says (%v):\n%s", agent, proof.Verdict, err, output)
		}
	}
}

func BenchmarkProve(b *testing.B) {
	agent := exampleAgent(b, "classic/host", "Sys", map[string]string{"N": "40"})
	for b.Loop() {
		if _, err := agent.Prove(b.Context(), ccs.ProveOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
