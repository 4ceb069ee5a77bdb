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

// An orderTally counts the reduced systems that were smaller, by relation, and those that met a fault.
type orderTally struct {
	smaller map[bisim.Relation]int
	faults  int
}

// The empty relation stands for the deadlocks.
var orderRelations = []bisim.Relation{bisim.DivBranching, bisim.Congruence, bisim.Failures, ""}

// compare takes a model with the agent Main, and passes over a large one.
func (tally *orderTally) compare(t *testing.T, name, text string) {
	t.Helper()
	agent := agentOf(t, text, "Main")
	whole, fault := agent.Explore(t.Context(), ccs.ExploreOptions{MaxStates: 500})
	if errors.Is(fault, lts.ErrMaxStates) {
		return
	}
	for _, by := range orderRelations {
		got, err := byOrder(t, agent, ccs.Question{Relation: by}).Explore(t.Context(), ccs.ExploreOptions{})
		switch {
		case (err == nil) != (fault == nil):
			t.Fatalf("%s, %q: got the fault %v, want %v\n%s", name, by, err, fault, text)
		case err != nil:
			tally.faults++
		case got.Size().Deadlocks != whole.Size().Deadlocks:
			t.Fatalf("%s, %q: got %+v, want the deadlocks of %+v\n%s", name, by, got.Size(), whole.Size(), text)
		case by != "" && !related(t, got, whole, by), by == bisim.Failures && !related(t, got, whole, bisim.FailuresDivergences):
			t.Fatalf("%s: the reduced system is not related to the whole by %s\n%s", name, by, text)
		case got.States() < whole.States():
			tally.smaller[by]++
		}
	}
}

func TestPartialOrderKeepsEachRelationDeadlockAndFault(t *testing.T) {
	t.Parallel()
	const seeds = 2000
	tally := orderTally{smaller: map[bisim.Relation]int{}}
	for seed := range seeds {
		tally.compare(t, fmt.Sprint("seed ", seed), orderModel(seed))
	}
	for _, by := range orderRelations {
		if tally.smaller[by] < seeds/4 || tally.faults < seeds/20 {
			t.Errorf("%q: only %d models were reduced, and %d faults were met", by, tally.smaller[by], tally.faults)
		}
	}
}

// Random models seldom have these.
func TestPartialOrderIsNotMisled(t *testing.T) {
	const queue = `Fifo(q) = if size(q) < 2 then put(m).Fifo(q + [m]) + if q != [] then 'get(head(q)).Fifo(tail(q));`
	for name, text := range map[string]string{
		"a first step beside a tau":       `Main = tau.0 | a.0;`,
		"a relabelling after a prefix":    `Main = ('c.0 | c.a.0 | go.(d.b.0)[c/d]) \ {c};`,
		"a conflict after two steps":      `P = tau.a.b.0 + a.(tau.b.0 + b.(tau.0 + c.0)); Main = P | d.0;`,
		"a choice between a queue's ends": queue + `Main = (Fifo([0]) | ('put(1).a.0 + get(x).b.0)) \ {put, get};`,
		"a rival for a queue":             queue + `Main = (Fifo([0]) | get(x).a.0 | go.get(x).b.0) \ {put, get};`,
		"a queue that is empty yet":       queue + `Main = (Fifo([]) | (get(x).a.0 + tau.0) | go.'put(1).0) \ {put, get};`,
		"a hidden append": `Q(q) = if size(q) < 1 then (put(m).Q(q + [m]) + h.Q(q + [0])) + if q != [] then 'get(head(q)).Q(tail(q));
			Main = (Q([]) / {h} | 'put(1).a.0) \ {put, get};`,
		"an append that a take makes possible": `Q(q) = if size(q) < 2 then put(m).Q(q + [m]) + if size(q) < 1 then put(m).Q(q + [2])
			+ if q != [] then 'out(head(q)).Q(tail(q)); Main = (Q([0]) | 'put(1).0) \ {put};`,
		"a buffer that looks at its message": `B(m) = 'get(m).E + put(n).(if n == 1 then b.0 else 'get(m).B(n)); E = put(n).B(n);
			Main = (B(0) | get(x).0 | go.'put(1).0) \ {put, get};`,
	} {
		tally := orderTally{smaller: map[bisim.Relation]int{}}
		tally.compare(t, name, text)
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
