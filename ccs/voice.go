package ccs

// The steps and states of a program of threads, in the program's terms.

import (
	"slices"
	"strings"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/front/svl/translate"
	"ccscheck/internal/lang/program"
)

// A Deed is a step of a program of threads.
type Deed struct {
	// Thread takes the step, and Position is its file:line:column.
	Thread, Position string
	// Kind is read, write, begin-write or end-write, which have a Variable and a Value; enter or leave,
	// for an atomic section; signal; overflow or error, which stop the thread; or internal.
	Kind            string
	Variable, Value string
	// Text says it all but the thread, as in "b[2] := 1".
	Text string
}

// IsStep reports whether d counts towards the length of a run. Signals, stops and what is internal do not.
func (d *Deed) IsStep() bool { return d.Variable != "" || d.Kind == "enter" || d.Kind == "leave" }

// Phrase gives a label of a program of threads in the program's terms. For any other model it gives "".
func (a *Agent) Phrase(label string) string {
	if a.threads == nil {
		return ""
	}
	return translate.DeedOf(label).Text
}

// Caveat gives "" unless a label marks a thread as stopped. Then it gives what a verdict should mention
// if it rests on a state with that label. A comparison is to take such a label as tau.
func (a *Agent) Caveat(label string) string {
	if a.threads == nil {
		return ""
	}
	return translate.Caveat(label)
}

// A voice words terms: as process expressions or, given threads, in the program's terms.
type voice struct{ threads *translate.Model }

func (v voice) component(t *term.Term) (c translate.Component) {
	if v.threads != nil {
		c = v.threads.Component(t.Call())
	}
	if c.Name == "" {
		c.Name = t.String()
		c.State = c.Name
	}
	return c
}

func (v voice) state(t *term.Term) string {
	if v.threads == nil {
		return t.String()
	}
	var threads, variables []string
	for _, part := range term.Components(t) {
		switch c := v.component(part); {
		case c.Active:
			threads = append(threads, c.Name+" "+c.State)
		case c.Name == "memory" || c.Name == c.State:
			variables = append(variables, c.State)
		case c.State != "":
			variables = append(variables, c.Name+" = "+c.State)
		}
	}
	return strings.Join(slices.DeleteFunc(append(threads, strings.Join(variables, ", ")), func(s string) bool { return s == "" }), "; ")
}

// retell gives a step of a state its deed.
func (v voice) retell(s *Step, from *term.Term, parties []term.Party) {
	if v.threads == nil {
		return
	}
	components, actor := term.Components(from), parties[0]
	if !v.component(components[actor.Component]).Active {
		actor = parties[len(parties)-1]
	}
	own := s.Sender
	if actor.Direction == program.Input {
		own = s.Receiver
	}
	deed, doer, position := translate.DeedOf(actor.Action), components[actor.Component], own.Position
	if !v.component(doer).Active { // the memory gives a signal that a thread has posted
		for _, c := range components {
			agent, args := c.Call()
			if pos, posted := v.threads.Poster(agent, args, actor.Action); posted {
				doer, position = c, pos.Place().String()
			}
		}
	}
	s.Deed = &Deed{v.component(doer).Name, position, deed.Kind, deed.Variable, deed.Value, deed.Text}
	if s.Label == "tau" {
		s.Hidden = deed.Text
	}
	for _, party := range []*Party{s.Sender, s.Receiver} {
		if party != nil {
			party.Action, party.Position = deed.Text, position
		}
	}
}

// groups gives the sets of components that compression composes first.
func (v voice) groups(t *term.Term) (groups [][]int) {
	components := term.Components(t)
	if v.threads == nil || len(components) == 0 {
		return nil
	}
	places := map[string]int{}
	for i, c := range components {
		places[v.component(c).Name] = i
	}
	first, _ := components[0].Call()
	for _, names := range v.threads.Groups(first) {
		var group []int
		for _, name := range names {
			if at, ok := places[name]; ok {
				group = append(group, at)
			}
		}
		groups = append(groups, group)
	}
	return groups
}
