// Package scene lays a state out for people: each parameter with its name, and what a step changed marked.
//
// Say that a step takes Net({1,2}, 0) | Log([7]) to Net({2,3}, 0) | Log([7]). Each of the two is a [State],
// whose components are calls with their arguments as trees. [Show] compares them, and gives the [View]
//
//	Net(msgs = {«gone 1»,2,«3»}, lost = 0) | Log(xs = [7])
//
// A view has a row for each component, or one for all if they are as short as these. A row is parts, such as
// "lost = 0)", between which a line may break. A part is a [Text]: spans, each with its mark. A terminal and
// the workbench each paint the marks in their own way, and the « » above are for when there is no colour.
package scene

import "ccscheck/lts"

// A State is a state as some run reached it.
type State struct {
	Components []Component
	// Around, if not nil, is the state's expression without its components: the texts before, between and after them.
	Around []string
	// Facts, if not nil, is shown in place of the components. Each is a list of clauses, such as "x = 1".
	Facts [][]string
}

// A Component is a sequential process.
type Component struct {
	// Lane is the same for a process in all states of a run, and so is Name. A state that is of no run has no names.
	Lane int
	Name string
	// Call is the call that the process is at. If it is at none, Text is its expression, and Left is the last call that it was at, if known.
	Call, Left *Call
	Text       string
}

// A Call is an agent, with the names of its parameters and their values.
type Call struct {
	Agent  string
	Params []string
	Args   []lts.Value
}

// A View is a state that has been laid out. Its JSON names are read by the workbench's page.
type View struct {
	Rows []Row `json:"rows"`
	// Whole says that the one row is the whole state, as an expression.
	Whole bool `json:"whole,omitempty"`
	// More counts the components or facts that are left out.
	More int `json:"more,omitempty"`
}

// A Row is a component or a fact. Its parts are to be joined by spaces or line breaks.
type Row struct {
	Name string `json:"name,omitempty"`
	// Brief is the name as [State.Names] gives it.
	Brief string `json:"brief,omitempty"`
	Parts []Text `json:"parts"`
}
