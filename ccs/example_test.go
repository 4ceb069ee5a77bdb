package ccs_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// must keeps the examples short. A real program would handle each error.
func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

// Load a model, check a formula and compare two agents.
func Example() {
	ctx := context.Background()
	model := must(ccs.Load(ctx, "example:classic/abp", ccs.Options{}))
	protocol := must(must(model.Agent(ctx, "Protocol")).Explore(ctx, ccs.ExploreOptions{}))
	buffer := must(must(model.Agent(ctx, "Buffer")).Explore(ctx, ccs.ExploreOptions{}))

	formula := must(model.Formula(ctx, "DeadlockFree"))
	fmt.Println("free of deadlock:", must(mucalc.Check(ctx, protocol, formula, mucalc.Options{})).Verdict)
	fmt.Println("a buffer:", must(bisim.Compare(ctx, protocol, buffer, bisim.Options{By: bisim.Weak})).Verdict)
	// Output:
	// free of deadlock: true
	// a buffer: true
}

// Replace a constant, as -D does, and count states without storing transitions.
func ExampleAgent_Count() {
	ctx := context.Background()
	model := must(ccs.Load(ctx, "example:bench/scheduler", ccs.Options{Constants: map[string]string{"N": "6"}}))
	size := must(must(model.Agent(ctx, "Sys")).Count(ctx, ccs.ExploreOptions{}))
	fmt.Println(size.States, "states,", size.Deadlocks, "deadlocks")
	// Output: 576 states, 0 deadlocks
}

// A bound stops the exploration of an infinite agent.
func ExampleAgent_Explore() {
	ctx := context.Background()
	model := must(ccs.Parse(ctx, "counter.ccs", "Counter(n) = up.Counter(n + 1);", ccs.Options{}))
	part, err := must(model.Agent(ctx, "Counter(0)")).Explore(ctx, ccs.ExploreOptions{MaxStates: 100})
	fmt.Println(errors.Is(err, lts.ErrMaxStates), part.Complete())
	// Output: true false
}

// A fault in a model says where it is.
func ExampleError() {
	_, err := ccs.Parse(context.Background(), "clock.ccs", "Clock = tick.Clok;", ccs.Options{})
	if fault, ok := errors.AsType[*ccs.Error](err); ok {
		fmt.Println(fault.File, fault.Line, fault.Column, fault.Message)
	}
	// Output: clock.ccs 1 14 unknown agent Clok; did you mean Clock?
}
