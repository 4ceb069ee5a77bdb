package models_test

// The verdicts of the programs of threads, with the lengths of their shortest counterexamples.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/lts"
	"ccscheck/models"
)

// holds stands in a table for the length of a counterexample where there is none.
const holds = -1

// loadThreads loads a built-in program with other claims in place of its own. Each setting is NAME=VALUE.
func loadThreads(t *testing.T, name, claims string, settings ...string) *ccs.Model {
	t.Helper()
	example, err := models.Find("threads/" + name)
	if err != nil {
		t.Fatal(err)
	}
	code, _, _ := strings.Cut(strings.ReplaceAll(example.Text, "\nrefute ", "\ncheck "), "\ncheck ")
	constants := map[string]string{}
	for _, setting := range settings {
		constant, value, _ := strings.Cut(setting, "=")
		constants[constant] = value
	}
	model, err := ccs.Parse(t.Context(), example.File, code+"\n"+claims, ccs.Options{Constants: constants})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// decide gives the outcome of one claim about a built-in program.
func decide(t *testing.T, name, claim string, settings ...string) (outcome verify.Outcome) {
	t.Helper()
	model := loadThreads(t, name, "check "+claim+";", settings...)
	for _, outcome = range verify.Run(t.Context(), verify.Claims(model), verify.Options{ExplainFailed: true}) {
	}
	if outcome.Verdict != lts.True && outcome.Verdict != lts.False {
		t.Fatalf("%s: undecided (fault: %v, stop: %v)", claim, outcome.Fault, outcome.Stop)
	}
	return outcome
}

// counterexample gives the steps of a failure, each after its thread.
func counterexample(o verify.Outcome) (steps []string) {
	for _, step := range o.Evidence.Run.Stem() {
		if step.Number > 0 {
			steps = append(steps, step.Deed.Thread+": "+step.Deed.Text)
		}
	}
	return steps
}

func wantLength(t *testing.T, o verify.Outcome, want int) {
	t.Helper()
	got := holds
	if o.Verdict == lts.False {
		got = len(counterexample(o))
	}
	if got != want {
		t.Errorf("got a counterexample of %d steps, want %d (%d is none)", got, want, holds)
	}
}

func TestHymanAndPeterson(t *testing.T) {
	wantLength(t, decide(t, "hyman", "exclusive cs"), 7)
	wantLength(t, decide(t, "peterson", "exclusive cs"), holds)
	for _, row := range []struct {
		model, claim string
		want         lts.Verdict
	}{
		{"peterson", "want leads to cs", lts.False},
		{"peterson", "want leads to cs fairly", lts.True},
		{"hyman", "want leads to cs", lts.False},
		{"hyman", "want leads to cs fairly", lts.False},
	} {
		if got := decide(t, row.model, row.claim).Verdict; got != row.want {
			t.Errorf("%s, %s: got %v, want %v", row.model, row.claim, got, row.want)
		}
	}
}

func TestFourSlot(t *testing.T) {
	for _, row := range []struct {
		dirty, guarded bool
		stale, reorder int
	}{
		{false, false, holds, holds},
		{false, true, holds, holds},
		{true, false, 22, 17},
		{true, true, holds, 22},
	} {
		flags := []string{fmt.Sprint("Dirty=", row.dirty), fmt.Sprint("Guarded=", row.guarded)}
		t.Run(strings.Join(flags, ","), func(t *testing.T) {
			wantLength(t, decide(t, "fourslot", "with Collision = true: never collision", flags...), holds)
			wantLength(t, decide(t, "fourslot", "never stale", flags...), row.stale)
			wantLength(t, decide(t, "fourslot", "never reorder", flags...), row.reorder)
		})
	}
}

// The test for collisions must be able to see one.
func TestOneSlotCollides(t *testing.T) {
	example, err := models.Find("threads/fourslot")
	if err != nil {
		t.Fatal(err)
	}
	model, err := ccs.Parse(t.Context(), "oneslot.svl", strings.ReplaceAll(example.Text, "slot[2 * p + k]", "slot[0]"), ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for claim, o := range verify.Run(t.Context(), verify.Claims(model)[:1], verify.Options{}) {
		if !strings.HasPrefix(claim.Title, "no collision") || o.Verdict != lts.False {
			t.Errorf("%s: got %v, want a collision", claim.Title, o.Verdict)
		}
	}
}

func TestBakeryTable(t *testing.T) {
	// The columns are the original, clean and dirty, and then the simplified. A cell is for two threads and for three.
	safe := [2]int{holds, holds}
	for maximum, row := range map[string][4][2]int{
		"A": {safe, safe, safe, {17, 21}},
		"B": {safe, safe, safe, {29, 39}},
		"C": {safe, safe, safe, {23, 29}},
		"D": {safe, {holds, 56}, {28, 37}, {21, 27}},
		"E": {safe, {holds, 73}, {34, 43}, {27, 33}},
		"F": {{29, 41}, {38, 52}, {25, 31}, {27, 34}},
	} {
		for column, cell := range row {
			for i, want := range cell {
				threads, simplified, dirty := i+2, column >= 2, column%2 == 1
				settings := []string{"Max=" + maximum, fmt.Sprint("Simplified=", simplified), fmt.Sprint("Dirty=", dirty), fmt.Sprint("N=", threads)}
				t.Run(strings.Join(settings, ","), func(t *testing.T) {
					if testing.Short() && threads == 3 && dirty {
						t.Skip("it has up to millions of states")
					}
					t.Parallel()
					wantLength(t, decide(t, "bakery", "exclusive cs", append(settings, "K=4")...), want)
				})
			}
		}
	}
}

// A replay runs the agent Main one step at a time, and notes which threads are critical.
type replay struct {
	t        *testing.T
	walker   *ccs.Walker
	state    lts.State
	critical map[string]bool
}

func newReplay(t *testing.T, model *ccs.Model) *replay {
	t.Helper()
	return &replay{t: t, walker: walkerOf(t, agentOf(t, model)), critical: map[string]bool{}}
}

func agentOf(t *testing.T, model *ccs.Model) *ccs.Agent {
	t.Helper()
	agent, err := model.Agent(t.Context(), "Main")
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func walkerOf(t *testing.T, agent *ccs.Agent) *ccs.Walker {
	t.Helper()
	walker, err := agent.Walker(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return walker
}

func movesOf(t *testing.T, walker *ccs.Walker, state lts.State) []ccs.Move {
	t.Helper()
	moves, err := walker.Moves(t.Context(), state)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

// next gives a thread's move. With clean variables it has just one.
func (r *replay) next(thread string) ccs.Move {
	moves := slices.DeleteFunc(slices.Clone(movesOf(r.t, r.walker, r.state)), func(m ccs.Move) bool { return m.Deed.Thread != thread })
	if len(moves) != 1 {
		r.t.Fatalf("%s has %d moves in %s", thread, len(moves), r.walker.Text(r.state))
	}
	return moves[0]
}

// step takes a step of P(i), and the signal after it if there is one.
func (r *replay) step(i rune) string {
	thread := fmt.Sprintf("P(%c)", i)
	move := r.next(thread)
	if !move.Deed.IsStep() {
		r.t.Fatalf("%s %s, which is no step", thread, move.Deed.Text)
	}
	r.state = move.To
	delete(r.critical, thread)
	if after := r.next(thread); after.Deed.Kind == "signal" {
		if r.state = after.To; after.Deed.Text == "sig(cs)" {
			r.critical[thread] = true
		}
	}
	return move.Deed.Text
}

// run follows a schedule of thread numbers, which must put two threads in the critical section at its end and not before.
func (r *replay) run(schedule string) (steps []string) {
	for at, i := range schedule {
		steps = append(steps, r.step(i))
		if last := at == len(schedule)-1; len(r.critical) > 1 != last {
			r.t.Fatalf("after %d steps of %d, these are critical: %v", at+1, len(schedule), r.critical)
		}
	}
	return steps
}

func TestHymansSchedule(t *testing.T) {
	got := newReplay(t, loadThreads(t, "hyman", "")).run("2221122")
	if want := []string{"b[2] := 1", "t = 1", "b[1] = 0", "b[1] := 1", "t = 1", "t := 2", "t = 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// With four threads, D breaks even the original bakery with clean variables.
func TestFourThreadSchedule(t *testing.T) {
	const schedule = "1111111111111111111333313333333333333333344444444444444442222222" +
		"3422243333334333344422222211111111331111121111111223331111122222"
	model := loadThreads(t, "bakery", "", "N=4", "K=3", "Max=D", "Simplified=false", "Dirty=false")
	if steps := newReplay(t, model).run(schedule); len(steps) != 128 {
		t.Errorf("got %d steps, want 128", len(steps))
	}
}
