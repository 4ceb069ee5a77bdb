// Package counting proves a network of finite automata free of deadlock, without its state space.
//
// It assumes a run to a deadlock, and writes linear constraints on how often each transition is taken in that run and on
// where each component ends. If they have no solution, there is no such run. A solution is only a candidate, until a run
// with its counts is found. After Wileden and Avrunin, "Toward automating analysis support for developers of distributed
// software" (1988). The refinements are those of the state equation of Petri nets: traps, and sets that are never entered.
package counting

// Alone is the channel of a transition that needs no partner.
const Alone = -1

// A Network is some components. Their states and transitions are numbered together.
type Network struct {
	Components  []Component
	States      []State
	Transitions []Transition
	// Channels names the ways to meet. A channel with values has one for each message.
	Channels []string
}

// A Component is a finite automaton.
type Component struct {
	Name  string
	Start int
}

// A State belongs to one component. Ended says that it is proper termination.
type State struct {
	Component int
	Ended     bool
}

// A Transition is taken alone, or else with one of the other direction on its channel, from another part.
type Transition struct {
	From, To int
	// Label is what the whole network shows of a transition that is taken alone.
	Label   string
	Channel int
	Output  bool
	Part    int
}

// A Move is one transition, or two that meet.
type Move []int

// Label gives what the whole network shows of a move.
func (n *Network) Label(m Move) string {
	if t := n.Transitions[m[0]]; t.Channel == Alone {
		return t.Label
	}
	return "tau"
}

// sides lists the inputs and the outputs of each channel.
func (n *Network) sides() [][2][]int {
	sides := make([][2][]int, len(n.Channels))
	for i, t := range n.Transitions {
		if t.Channel != Alone {
			sides[t.Channel][t.side()] = append(sides[t.Channel][t.side()], i)
		}
	}
	return sides
}

func (t Transition) side() int {
	if t.Output {
		return 1
	}
	return 0
}
