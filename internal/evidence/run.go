package evidence

// Runs, steps and states. Their JSON names are a contract: add, but never change.

import (
	"cmp"

	"ccscheck/ccs"
	"ccscheck/lts"
)

const tau = "tau"

// A Run is a path from the initial state.
type Run struct {
	// Components names each process that was ever running. A stored LTS is the one component "system".
	Components []string
	Steps      []Step
	// Loop says how many of the last steps lead back to where they began, and can repeat for ever.
	Loop int
	// Stays says that the run ends in a deadlock, and that the verdict rests on its staying there.
	Stays bool
	// End is the state before the loop, or else the last. It is nil if only labels are known, as of a stored LTS.
	End *State
	// States numbers the state before each step and after the last, if the run is a path of an LTS.
	States []lts.State
}

// A Step is one transition of a run. Most fields are as in [ccs.Step].
type Step struct {
	Label    string `json:"label"`
	Choice   int    `json:"choice,omitempty"`
	Way      int    `json:"-"`
	Hidden   string `json:"hidden,omitempty"`
	Sender   *Party `json:"sender,omitempty"`
	Receiver *Party `json:"receiver,omitempty"`
	Deed     *Deed  `json:"deed,omitempty"`
	// Number counts from 1. It is 0 for a step that adds nothing to the length of its run.
	Number int `json:"number,omitempty"`
}

// A Party is the part that a component plays in a step. Lane is its index in [Run.Components].
type Party struct {
	Component string `json:"component"`
	Action    string `json:"action"`
	Position  string `json:"position"`
	Lane      int    `json:"-"`
}

// A Deed is a step in the terms of a file that was translated, as [ccs.Deed] is.
type Deed struct {
	Thread   string `json:"thread"`
	Position string `json:"position"`
	Kind     string `json:"kind"`
	Variable string `json:"variable,omitempty"`
	Value    string `json:"value,omitempty"`
	Text     string `json:"text"`
}

// A State is a state as some run reached it. Facts is as in [ccs.Story].
type State struct {
	Text       string
	Facts      []string
	Components []Component

	scene *ccs.Scene
}

// A Component is a process of a state: its name in the run, and what it has become.
type Component struct {
	Name  string `json:"component"`
	State string `json:"state"`
}

// Counts reports whether a step adds to the length of its run.
func Counts(step ccs.Step) bool { return step.Deed == nil || step.Deed.IsStep() }

// Internal reports whether a step is only the bookkeeping of a translation, which no view of a run shows.
func (s Step) Internal() bool { return s.Deed != nil && s.Deed.Kind == "internal" }

// Text gives the shortest account of a step: its deed, the action behind its tau, or its label.
func (s Step) Text() string {
	if s.Deed != nil {
		return s.Deed.Text
	}
	return cmp.Or(s.Hidden, s.Label)
}

// Length counts the steps that have a number.
func Length(steps []Step) (length int) {
	for _, step := range steps {
		if step.Number > 0 {
			length++
		}
	}
	return length
}

// Stem gives the steps before the loop.
func (r *Run) Stem() []Step { return r.Steps[:len(r.Steps)-r.Loop] }

// Round gives the steps of the loop.
func (r *Run) Round() []Step { return r.Steps[len(r.Steps)-r.Loop:] }

// StepOf gives a step, without a number, whose parties are among the given components.
func StepOf(s ccs.Step, components []string) Step {
	party := func(p *ccs.Party) *Party {
		if p == nil {
			return nil
		}
		return &Party{components[p.Component], p.Action, p.Position, p.Component}
	}
	return Step{Label: s.Label, Choice: s.Choice, Way: s.Way, Hidden: s.Hidden, Sender: party(s.Sender), Receiver: party(s.Receiver), Deed: (*Deed)(s.Deed)}
}

// StepsOf numbers some steps that come after a run of the given length.
func StepsOf(steps []ccs.Step, components []string, before int) []Step {
	numbered := make([]Step, len(steps))
	for i, step := range steps {
		numbered[i] = StepOf(step, components)
		if Counts(step) {
			before++
			numbered[i].Number = before
		}
	}
	return numbered
}

// ToFollow gives what [ccs.Walker.Follow] needs to take a step again.
func (s Step) ToFollow() ccs.Step {
	party := func(p *Party) *ccs.Party {
		if p == nil {
			return nil
		}
		return &ccs.Party{Action: p.Action, Position: p.Position, Name: p.Component}
	}
	return ccs.Step{Label: s.Label, Choice: s.Choice, Way: s.Way, Hidden: s.Hidden, Sender: party(s.Sender), Receiver: party(s.Receiver), Deed: (*ccs.Deed)(s.Deed)}
}

// EndOf gives the state where a story ends.
func EndOf(story *ccs.Story) *State {
	end := &State{Text: story.End, Facts: story.Facts, Components: []Component{}, scene: story.Scene}
	for _, running := range story.Running {
		end.Components = append(end.Components, Component{story.Components[running.Component], running.State})
	}
	return end
}

// OfStory gives the run that a story tells.
func OfStory(story *ccs.Story) *Run {
	run := &Run{Components: story.Components, Steps: StepsOf(story.Steps, story.Components, 0)}
	if story.Scene != nil {
		run.End = EndOf(story)
	}
	return run
}

// withLoop gives the run of a path, given a way to tell its first so many steps.
func withLoop(steps, loop int, tell func(steps int) (*ccs.Story, error)) (*Run, error) {
	story, err := tell(steps)
	if err != nil {
		return nil, err
	}
	run := OfStory(story)
	if loop == 0 {
		return run, nil
	}
	stem, err := tell(steps - loop)
	if err != nil {
		return nil, err
	}
	run.Loop, run.End = loop, EndOf(stem)
	return run, nil
}

// A Teller gives the story of a path of an LTS.
type Teller func(path []lts.Edge) (*ccs.Story, error)

// OfEdges gives the run of a path of an LTS, whose last few edges are a loop.
// If tell is nil or fails, as after a bound has closed a space, the run has only labels.
func OfEdges(l *lts.LTS, path []lts.Edge, loop int, tell Teller) *Run {
	states := []lts.State{l.Initial()}
	for _, e := range path {
		states = append(states, e.To)
	}
	if tell != nil {
		run, err := withLoop(len(path), loop, func(steps int) (*ccs.Story, error) { return tell(path[:steps]) })
		if err == nil {
			run.States = states
			return run
		}
	}
	run := &Run{Components: []string{"system"}, Loop: loop, States: states}
	for i, e := range path {
		run.Steps = append(run.Steps, Step{Label: l.Labels()[e.Label], Number: i + 1})
	}
	return run
}
