package certify

// A strategy wins if all its moves are legal, the winner is never stuck, no play
// depends on an unexplored state, and on every cycle that the loser can force the
// lowest priority is the winner's.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A Game is the claim that a system satisfies, or does not satisfy, a system of equations.
type Game struct {
	System    *lts.LTS
	Equations []Equation
	Root      int
	Holds     bool
	// Strategy gives the operand that the winner picks, and the step if that operand takes one.
	Strategy func(Position) (int, lts.Edge)
}

// An Equation is a conjunction or a disjunction. An even priority marks a greatest fixpoint.
type Equation struct {
	Disjunction bool
	Priority    uint32
	Operands    []Operand
}

// An Operand is an equation in the same state or, if Allows is set, after a step.
type Operand struct {
	Equation int
	Allows   func(lts.Label) bool
}

// A Position is an equation at a state.
type Position struct {
	State    lts.State
	Equation int
}

// Check validates the strategy.
func (g Game) Check(ctx context.Context) error {
	poll := limit.NewPoller(ctx)
	positions := []Position{{g.System.Initial(), g.Root}}
	numbers := map[Position]int32{positions[0]: 0}
	var plays plays
	for i := 0; i < len(positions); i++ {
		next, err := g.next(positions[i])
		if err == nil {
			err = poll.Spend(1 + len(next))
		}
		if err != nil {
			return err
		}
		if positions, err = limit.Grow(ctx, positions, len(next)); err != nil {
			return err
		}
		if plays.next, err = limit.Extend(ctx, plays.next, 1); err != nil {
			return err
		}
		targets := make([]int32, len(next))
		for j, p := range next {
			if _, ok := numbers[p]; !ok {
				numbers[p], positions = int32(len(positions)), append(positions, p)
			}
			targets[j] = numbers[p]
		}
		plays.next, plays.priority = append(plays.next, targets), append(plays.priority, g.Equations[positions[i].Equation].Priority)
	}
	return plays.checkCycles(poll, g.Holds)
}

// next gives the winner's one move, or all of the loser's.
func (g Game) next(at Position) (next []Position, err error) {
	e := g.Equations[at.Equation]
	if e.Disjunction == g.Holds {
		index, edge := g.Strategy(at)
		if index < 0 || index >= len(e.Operands) {
			return nil, reject("the winner has no move at state %d", at.State)
		}
		o := e.Operands[index]
		if o.Allows == nil {
			return []Position{{at.State, o.Equation}}, nil
		}
		if !slices.Contains(g.System.Out(at.State), edge) || !o.Allows(edge.Label) {
			return nil, reject("the winner takes a step that is not allowed at state %d", at.State)
		}
		return []Position{{edge.To, o.Equation}}, nil
	}
	for _, o := range e.Operands {
		if o.Allows == nil {
			next = append(next, Position{at.State, o.Equation})
			continue
		}
		if int(at.State) >= g.System.Explored() {
			return nil, reject("the loser may move from state %d, which is unexplored", at.State)
		}
		for _, edge := range g.System.Out(at.State) {
			if o.Allows(edge.Label) {
				next = append(next, Position{edge.To, o.Equation})
			}
		}
	}
	return next, nil
}

// plays is the graph of what can happen under the strategy.
type plays struct {
	next, previous [][]int32
	priority       []uint32
}

// bytesEach is what a position takes in previous, and in the arrays of one search for components.
const bytesEach = 48

// reverse fills in previous.
func (p *plays) reverse(poll *limit.Poller) error {
	if err := limit.Reserve(poll.Context(), bytesEach*uint64(len(p.next))); err != nil {
		return err
	}
	p.previous = make([][]int32, len(p.next))
	for v, targets := range p.next {
		for _, to := range targets {
			p.previous[to] = append(p.previous[to], int32(v))
		}
		if err := poll.Spend(1 + len(targets)); err != nil {
			return err
		}
	}
	return nil
}

// checkCycles looks, for each priority of the loser, for a cycle through it that has no lower one.
func (p *plays) checkCycles(poll *limit.Poller, evenWins bool) error {
	if err := p.reverse(poll); err != nil {
		return err
	}
	for _, priority := range slices.Compact(slices.Sorted(slices.Values(p.priority))) {
		if (priority%2 == 0) == evenWins {
			continue
		}
		if err := limit.Reserve(poll.Context(), bytesEach/2*uint64(len(p.next))); err != nil {
			return err
		}
		component := p.components(priority)
		for v, targets := range p.next {
			if p.priority[v] == priority && slices.ContainsFunc(targets, func(to int32) bool { return component[to] == component[v] }) {
				return reject("the loser can force a cycle that the winner loses")
			}
		}
		if err := poll.Spend(len(p.next)); err != nil {
			return err
		}
	}
	return nil
}

// components names the strongly connected components among the positions of at
// least some priority, by Kosaraju's two passes. The other positions get 0.
func (p *plays) components(least uint32) []int32 {
	finished := make([]int32, 0, len(p.next))
	progress := make([]int, len(p.next)) // one more than the edges followed
	for start := range int32(len(p.next)) {
		for stack := []int32{start}; len(stack) > 0; {
			v := stack[len(stack)-1]
			if p.priority[v] < least || progress[v] > len(p.next[v]) {
				stack = stack[:len(stack)-1]
				continue
			}
			if progress[v]++; progress[v] > len(p.next[v]) {
				finished = append(finished, v)
			} else if to := p.next[v][progress[v]-1]; progress[to] == 0 {
				stack = append(stack, to)
			}
		}
	}
	component := make([]int32, len(p.next))
	for _, root := range slices.Backward(finished) {
		for stack := []int32{root}; len(stack) > 0; {
			v := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; component[v] == 0 && p.priority[v] >= least {
				component[v], stack = root+1, append(stack, p.previous[v]...)
			}
		}
	}
	return component
}
