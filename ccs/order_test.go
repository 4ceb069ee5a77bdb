package ccs_test

// An agent that is reduced by partial order must be related to the whole one.

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func byOrder(t *testing.T, agent *ccs.Agent, q ccs.Question) *ccs.Agent {
	t.Helper()
	reduced, err := agent.ByPartialOrder(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return reduced
}

// orderModel gives mostly models that pass messages, of which some divide by zero, and else any network.
func orderModel(seed int) string {
	if seed%8 == 0 {
		return random.NewModel(random.New(seed), false).String()
	}
	return random.NewTraffic(random.New(seed), seed%4 == 1)
}

func TestPartialOrderKeepsEachRelationDeadlockAndFault(t *testing.T) {
	t.Parallel()
	const seeds, most = 2000, 500
	relations := []bisim.Relation{bisim.DivBranching, bisim.Congruence, bisim.Failures, ""}
	smaller, faults := map[bisim.Relation]int{}, 0
	for seed := range seeds {
		text := orderModel(seed)
		agent := agentOf(t, text, "Main")
		whole, fault := agent.Explore(t.Context(), ccs.ExploreOptions{MaxStates: most})
		if errors.Is(fault, lts.ErrMaxStates) {
			continue
		}
		for _, by := range relations {
			got, err := byOrder(t, agent, ccs.Question{Relation: by}).Explore(t.Context(), ccs.ExploreOptions{})
			switch {
			case (err == nil) != (fault == nil):
				t.Fatalf("seed %d, %q: got the fault %v, want %v\n%s", seed, by, err, fault, text)
			case err != nil:
				faults++
				continue
			case got.Size().Deadlocks != whole.Size().Deadlocks:
				t.Fatalf("seed %d, %q: got %+v, want the deadlocks of %+v\n%s", seed, by, got.Size(), whole.Size(), text)
			case by != "" && !related(t, got, whole, by), by == bisim.Failures && !related(t, got, whole, bisim.FailuresDivergences):
				t.Fatalf("seed %d: the reduced system is not related to the whole by %s\n%s", seed, by, text)
			case got.States() < whole.States():
				smaller[by]++
			}
		}
	}
	t.Log(smaller, faults)
	for _, by := range relations {
		if smaller[by] < seeds/4 || faults < seeds/20 {
			t.Errorf("%q: only %d models were reduced, and %d faults were met", by, smaller[by], faults)
		}
	}
}

func TestPartialOrderDoesNotDependOnTheWorkers(t *testing.T) {
	agent := byOrder(t, exampleAgent(t, "protocols/german", "Sys / {line}", map[string]string{"N": "3"}), ccs.Question{Relation: bisim.WeakTrace})
	var texts [2]string
	for i, workers := range []int{1, 4} {
		l, err := agent.Explore(t.Context(), ccs.ExploreOptions{Workers: workers})
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = random.Text(l)
	}
	if texts[0] != texts[1] {
		t.Error("one worker and four give different systems")
	}
}

// A pipeline of twelve stages has millions of states, and one order of its silent steps has a few dozen.
func TestPartialOrderFollowsOneRunOfAPipeline(t *testing.T) {
	const pipeline = `Stage(i) = get[i](m).let j = i + 1 . 'put[j](m + 1).Stage(i);
		Source(n) = if n < 4 then 'put[1](n).Source(n + 1);
		Sink(all) = get[12](m).if size(all) == 3 then 'sum_(total(all) + m).0 else Sink(all + [m]);
		Main = (Source(0) | par i in 1..12 . Link(i) | par i in 1..11 . Stage(i) | Sink([])) \ {put, get};`
	for name, link := range map[string]string{
		"one place":  `Link(i) = put[i](m).'get[i](m).Link(i);`,
		"two places": `Link(i) = put[i](m).One(i, m); One(i, m) = put[i](n).'get[i](m).One(i, n) + 'get[i](m).Link(i);`,
		"backwards": `Link(i) = Fifo(i, []); Fifo(i, q) = if size(q) < 3 then put[i](m).Fifo(i, [m] + q)
			+ if q != [] then 'get[i](q[size(q) - 1]).Fifo(i, take(size(q) - 1, q));`,
		"bounded":   `Link(i) = Fifo(i, 3, []); Fifo(i, k, q) = if size(q) < k then put[i](m).Fifo(i, k, q + [m]) + if q != [] then 'get[i](head(q)).Fifo(i, k, tail(q));`,
		"unbounded": `Link(i) = Fifo(i, []); Fifo(i, q) = put[i](m).Fifo(q = q + [m]) + if size(q) > 0 then 'get[i](q[0]).Fifo(q = drop(1, q));`,
		"renamed":   `Link(i) = Fifo([])[put[i]/a, get[i]/b]; Fifo(q) = a(m).Fifo(q + [m]) + if q != [] then let m = head(q) . 'b(m).Fifo(tail(q));`,
	} {
		size, err := byOrder(t, agentOf(t, pipeline+link, "Main"), ccs.Question{Relation: bisim.Branching}).Count(t.Context(), ccs.ExploreOptions{MaxStates: 1000})
		// Each of the four messages is put and got twelve times, and then the sum is shown.
		if want := (lts.Size{States: 98, Transitions: 97, Deadlocks: 1}); err != nil || size != want {
			t.Errorf("%s: got %+v and %v, want %+v", name, size, err, want)
		}
	}
}

func TestPartialOrderRefusesRelationsThatSeeSilentSteps(t *testing.T) {
	for _, by := range []bisim.Relation{bisim.Strong, bisim.Simulation, bisim.ReadySimulation, bisim.Trace} {
		_, err := agentOf(t, "Main = tau.0 | a.0;", "Main").ByPartialOrder(t.Context(), ccs.Question{Relation: by})
		if unfit, ok := errors.AsType[*ccs.UnfitError](err); !ok || !strings.Contains(unfit.Reason, fmt.Sprint(by)) {
			t.Errorf("%s: got %v, want a refusal that names it", by, err)
		}
	}
}
