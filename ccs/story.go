package ccs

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
	// Scene is End as a structure.
	Scene *Scene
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
	// Way tells apart the moves that are one transition, and counts from 0. They may differ in arguments that only a claim reads.
	Way int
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
	// Name is only for [Walker.Follow]. If set, it is the component's name in the story, and picks among equal steps.
	Name string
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
