package ccs

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/ccs/internal/program"
	"ccscheck/ccs/internal/term"
	"ccscheck/ccs/internal/value"
	"ccscheck/internal/diag"
	"ccscheck/lts"
)

// A Story tells a path of an agent in the terms of its model.
type Story struct {
	// Components names each process that was ever running, by the expression that it started as.
	Components []string
	Steps      []Step
	// End is the state where the path ends, as a process expression, and Running lists its components.
	End     string
	Running []Running
}

// A Step is one transition of a story.
type Step struct {
	Label string
	// Hidden is the action behind a tau, with its values. It is empty for a tau that was written as one.
	Hidden string
	// Sender takes an output or a written tau, and Receiver an input. A handshake has both.
	Sender, Receiver *Party
}

// A Party is the part that a component plays in a step.
type Party struct {
	// Component indexes [Story.Components].
	Component int
	// Action is the prefix taken, with the values passed, and Position is its file:line:column.
	Action, Position string
}

// Running is a component, as an index of [Story.Components], and the process that it has become.
type Running struct {
	Component int
	State     string
}

type narrator struct {
	Story
	store     *term.Store
	lanes     []int // by component of the current state
	copies    map[string]int
	positions map[diag.Pos]string
}

// Tell gives the story of a path from the initial state of an LTS that s gave. The space must be open.
func (s *Space) Tell(ctx context.Context, path []lts.Edge) (*Story, error) {
	if s.network == nil {
		return nil, errClosed
	}
	n := narrator{store: s.network.Store(ctx), copies: map[string]int{}, positions: map[diag.Pos]string{}}
	state := s.network.Term(s.keyOf(0))
	n.lanes = n.start(term.Components(state))
	for _, e := range path {
		next := s.network.Term(s.keyOf(e.To))
		if err := n.tell(state, s.network.Labels()[e.Label], next); err != nil {
			return nil, err
		}
		state = next
	}
	n.End = state.String()
	for i, component := range term.Components(state) {
		n.Running = append(n.Running, Running{n.lanes[i], component.String()})
	}
	return &n.Story, nil
}

// start names new components.
func (n *narrator) start(components []*term.Term) (lanes []int) {
	for _, component := range components {
		name := diag.Shorten(component.String(), 48)
		if n.copies[name]++; n.copies[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, n.copies[name])
		}
		lanes, n.Components = append(lanes, len(n.Components)), append(n.Components, name)
	}
	return lanes
}

// tell finds the move behind a transition.
func (n *narrator) tell(from *term.Term, label string, to *term.Term) error {
	moves, err := n.store.Moves(from)
	for i := 0; i < len(moves) && err == nil; i++ {
		var messages [][]value.Value
		err = n.store.EachMessage(moves[i], func(values []value.Value) {
			if moves[i].Label(values) == label {
				messages = append(messages, values)
			}
		})
		for _, values := range messages {
			if target, err := n.store.Target(moves[i], values); err != nil {
				return err
			} else if target == to {
				return n.add(label, from, moves[i], values)
			}
		}
	}
	if err == nil {
		err = fmt.Errorf("ccs: the step %s is not one of the agent's", label)
	}
	return err
}

func (n *narrator) add(label string, from *term.Term, m *term.Move, values []value.Value) error {
	parties, hidden, err := n.store.Parties(from, m, values)
	if err != nil {
		return err
	}
	step := Step{Label: label, Hidden: hidden}
	for _, p := range parties {
		if n.positions[p.Pos] == "" {
			n.positions[p.Pos] = p.Pos.Place().String()
		}
		if party := (&Party{n.lanes[p.Component], p.Action, n.positions[p.Pos]}); p.Direction == program.Input {
			step.Receiver = party
		} else {
			step.Sender = party
		}
	}
	n.Steps = append(n.Steps, step)
	// A component that forks or finishes gives way to its parts. The right one goes first, so the left keeps its place.
	slices.SortFunc(parties, func(a, b term.Party) int { return b.Component - a.Component })
	for _, p := range slices.CompactFunc(parties, func(a, b term.Party) bool { return a.Component == b.Component }) {
		if parts := term.Components(p.After); len(parts) != 1 {
			n.lanes = slices.Replace(n.lanes, p.Component, p.Component+1, n.start(parts)...)
		}
	}
	return nil
}
