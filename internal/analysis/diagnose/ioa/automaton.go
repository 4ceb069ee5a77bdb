// Package ioa holds I/O automata, their compositions and Mealy machines, and reads and writes .ioa files.
// docs/diagnose.md describes the format.
package ioa

import (
	"cmp"
	"slices"
)

// A Kind says who controls an action. All kinds are observable.
type Kind uint8

// The kinds. Outputs and internal actions are local.
const (
	Output Kind = iota
	Input
	Internal
)

func (k Kind) String() string { return [...]string{"output", "input", "internal"}[k] }

// An Action is a letter of an alphabet.
type Action struct {
	Name string
	Kind Kind
}

// An Edge is a transition without its source.
type Edge struct{ Action, To int32 }

// An Automaton is deterministic, and has each input enabled in each state.
type Automaton struct {
	Name    string
	States  []string
	Initial int32
	// Actions is in the order of the names. An output may have no transition.
	Actions []Action
	// Out holds each state's transitions, in the order of their actions.
	Out [][]Edge
	// Notes, if not nil, holds a comment on each state.
	Notes []string
}

// Next gives the state that an action leads to, or -1.
func (a *Automaton) Next(state, action int32) int32 {
	out := a.Out[state]
	at, found := slices.BinarySearchFunc(out, action, func(e Edge, action int32) int { return cmp.Compare(e.Action, action) })
	if !found {
		return -1
	}
	return out[at].To
}

// Find gives the number of the action with a name.
func (a *Automaton) Find(name string) (action int32, found bool) {
	at, found := slices.BinarySearchFunc(a.Actions, name, func(a Action, name string) int { return cmp.Compare(a.Name, name) })
	return int32(at), found
}

// Sort puts the actions and transitions of a newly made automaton in order.
func (a *Automaton) Sort() {
	unsorted := slices.Clone(a.Actions)
	slices.SortFunc(a.Actions, func(x, y Action) int { return cmp.Compare(x.Name, y.Name) })
	number := make([]int32, len(unsorted))
	for i, action := range unsorted {
		number[i], _ = a.Find(action.Name)
	}
	for _, out := range a.Out {
		for i := range out {
			out[i].Action = number[out[i].Action]
		}
		slices.SortFunc(out, byAction)
	}
}

func byAction(x, y Edge) int { return cmp.Compare(x.Action, y.Action) }

// A System is a composition of automata, or one alone. No two share a local action, and internal actions are private.
type System struct {
	Name       string
	Components []*Automaton
}

// Alone gives the system of one automaton.
func Alone(a *Automaton) *System { return &System{a.Name, []*Automaton{a}} }

// A Machine is a complete, deterministic Mealy machine.
type Machine struct {
	Name            string
	States          []string
	Initial         int32
	Inputs, Outputs []string
	// Steps holds the step for each state and input.
	Steps [][]Step
}

// A Step is a machine's answer to an input.
type Step struct{ Output, To int32 }

// Reachable gives the part of m that its initial state leads to.
func (m *Machine) Reachable() *Machine {
	part := &Machine{Name: m.Name, Inputs: m.Inputs, Outputs: m.Outputs}
	queue, number := []int32{m.Initial}, map[int32]int32{m.Initial: 0}
	for i := 0; i < len(queue); i++ {
		steps := slices.Clone(m.Steps[queue[i]])
		for j, step := range steps {
			if _, seen := number[step.To]; !seen {
				number[step.To], queue = int32(len(queue)), append(queue, step.To)
			}
			steps[j].To = number[step.To]
		}
		part.States, part.Steps = append(part.States, m.States[queue[i]]), append(part.Steps, steps)
	}
	return part
}
