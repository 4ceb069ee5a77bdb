package ccs

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/value"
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
	// Facts is nil unless End is in the terms of a file that was translated. Then it is End in pieces, such as one for each thread.
	Facts []string
	// Threads says that the model is a program of threads. All texts are then in its terms, and each step has a Deed.
	//
	// Deprecated: Look at Facts, and at each step's Deed.
	Threads bool
}

// A Step is one transition of a story.
type Step struct {
	Label string
	// Choice tells apart the transitions that have this label and leave the same state. They count from 0.
	Choice int
	// Hidden is the action behind a tau, with its values. It is empty for a tau that was written as one.
	Hidden string
	// Sender takes an output or a written tau, and Receiver an input. A handshake has both.
	Sender, Receiver *Party
	Deed             *Deed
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

func (s Step) text() string {
	if s.Hidden == "" {
		return s.Label
	}
	return s.Label + " (" + s.Hidden + ")"
}

// positions remembers the text of each position, which takes a scan of its file to find.
type positions map[diag.Pos]string

func (known positions) text(pos diag.Pos) string {
	if known[pos] == "" {
		known[pos] = pos.Place().String()
	}
	return known[pos]
}

// choices numbers the targets of one state, for each label, in the order of its moves.
type choices map[string]map[*term.Term]int

func (c choices) of(label string, target *term.Term) int {
	if c[label] == nil {
		c[label] = map[*term.Term]int{}
	}
	choice, met := c[label][target]
	if !met {
		choice = len(c[label])
		c[label][target] = choice
	}
	return choice
}

type narrator struct {
	Story
	voice
	store     *term.Store
	lanes     []int // by component of the current state
	copies    map[string]int
	bases     []string // by component of the story: its name without the number of a copy
	positions positions
}

func newNarrator(v voice, store *term.Store, initial *term.Term, known positions) *narrator {
	n := &narrator{voice: v, store: store, copies: map[string]int{}, positions: known}
	n.lanes = n.start(term.Components(initial))
	return n
}

// Text gives a state of an LTS that s gave, as a process expression. It is empty once the space is closed.
func (s *Space) Text(state lts.State) string {
	if s.network == nil {
		return ""
	}
	return s.agent.state(s.network.Term(s.keyOf(state)))
}

// Tell gives the story of a path from the initial state of an LTS that s gave. The space must be open.
func (s *Space) Tell(ctx context.Context, path []lts.Edge) (*Story, error) {
	if s.network == nil {
		return nil, errClosed
	}
	store := s.network.Store(ctx)
	state := s.network.Term(s.keyOf(0))
	n := newNarrator(s.agent.voice, store, state, positions{})
	for _, e := range path {
		next := s.network.Term(s.keyOf(e.To))
		if err := n.tell(state, s.network.Labels()[e.Label], next); err != nil {
			return nil, err
		}
		state = next
	}
	return n.end(state), nil
}

func (n *narrator) end(state *term.Term) *Story {
	described := n.describe(state)
	n.End, n.Facts, n.Threads = described.Text, described.Facts, described.Facts != nil
	for i, component := range term.Components(state) {
		n.Running = append(n.Running, Running{n.lanes[i], n.component(component).State})
	}
	return &n.Story
}

// start names new components.
func (n *narrator) start(components []*term.Term) (lanes []int) {
	for _, component := range components {
		name := diag.Shorten(n.component(component).Name, 48)
		n.bases = append(n.bases, name)
		n.copies[name]++
		if n.copies[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, n.copies[name])
		}
		lanes, n.Components = append(lanes, len(n.Components)), append(n.Components, name)
	}
	return lanes
}

// tell finds the move behind a transition.
func (n *narrator) tell(from *term.Term, label string, to *term.Term) error {
	moves, err := n.store.Moves(from)
	choices := choices{}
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
			} else if choice := choices.of(label, target); target == to {
				return n.add(Step{Label: label, Choice: choice}, from, moves[i], values)
			}
		}
	}
	if err == nil {
		err = fmt.Errorf("ccs: the step %s is not one of the agent's", label)
	}
	return err
}

func (n *narrator) add(step Step, from *term.Term, m *term.Move, values []value.Value) error {
	parties, hidden, err := n.store.Parties(from, m, values)
	if err != nil {
		return err
	}
	step.Hidden = hidden
	n.cast(&step, from, parties, func(process int) int { return n.lanes[process] }, n.positions)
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
