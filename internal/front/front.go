// Package front says what the rest of ccscheck may ask of a front end.
//
// A front end reads one kind of file. It translates the file into the modelling language, and gives a [Model]
// that tells the steps and states of the translation in the terms of the file. Each front end is a package
// below this one. Package files picks one by a file's name, and nothing else knows which it was.
//
// Take the thread `thread P { x := 1 }`. Its translation has a handshake 'write!["x"](1) between the agents
// Main-P-1 and Cell("x", 0). [Model.Step] tells that as the deed "x := 1" of P, and [Model.State] tells the state
// after it as "P ended" and "x = 1". A front end whose agents are the author's own needs none of this, and gives [Plain].
package front

import (
	"context"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// A Translator is a front end.
type Translator func(context.Context, program.File, Options) (Model, error)

// Options is what a front end may need beside its file.
type Options struct {
	// Constants replaces the expressions of constants. Spare lets it name some that the file lacks.
	Constants map[string]string
	Spare     bool
	// ReadNear reads a file that another one names.
	ReadNear func(from program.File, name string) (program.File, error)
}

// A Model is a translated file. Its methods are safe for concurrent use.
type Model interface {
	// Translation gives the file in the modelling language.
	Translation() Translation
	// Claims gives the file's claims in order, given how many its translation has.
	Claims(translated int) []Claim
	// Generated reports whether a position is in text that the front end made up, so that no warning should point there.
	Generated(diag.Pos) bool

	// Component describes one process of a state.
	Component(Process) Component
	// State describes a whole state.
	State(State) Description
	// Step describes a step from a state. It gives nil if the label and the parties say all there is.
	Step(from State, parties []Party, silent bool) *Deed
	// Phrase says what an action means, or gives "" if it is the author's own.
	Phrase(lts.Action) string
	// Caveat gives "" unless an action is a mark, which says that the translation gave up on a process.
	// Then it gives what a verdict should mention if it rests on a state with that action.
	Caveat(lts.Action) string
	// Groups lists the sets of a state's processes that are best composed first, by their places in it.
	Groups(State) [][]int
	// Restate gives the coverage of one agent of the translation in the terms of the file.
	Restate(Coverage) Coverage
}

// A Translation is a file in the modelling language, with what must be known to load and run it.
type Translation struct {
	program.File
	// Constants holds those of [Options.Constants] that are still to be applied.
	Constants map[string]string
	// Entries, if not nil, lists the only agents that an author would ask for.
	Entries []string
	// Printable says that the text is a whole model, which is worth showing to its author.
	Printable bool
	// Rests says that a state without moves is a proper end, and no deadlock.
	Rests bool
}

// A Claim is one claim of the file.
type Claim struct {
	// Index is the claim's place among those of the translation, unless it has Decide.
	Index int
	// Generated says that the front end wrote the formula, so its parts mean nothing to the author.
	Generated bool
	// Labels, if not nil, gives all the labels that the formula may name.
	Labels func() []string
	// Fairer, if not nil, is the formula that the claim would have with `fairly`.
	Fairer *diag.Source

	// Decide, if not nil, decides the claim without the translation, which then lacks it. A maxStates of 0 is no bound.
	Decide   func(ctx context.Context, maxStates int) (Decision, error)
	Pos      diag.Pos
	Title    string
	Expected bool
}

// A Decision is a verdict that a front end has reached itself. Position is the file:line:column of the claim.
type Decision struct {
	Verdict          lts.Verdict
	Reason, Position string
}

// A State is a state of the translation. Its text is a process expression.
type State interface {
	String() string
	// Processes lists its sequential processes, from left to right.
	Processes() []Process
}

// A Process is one sequential process of a state.
type Process interface {
	String() string
	// Agent and Args give the call that it unfolded from. Agent is "" if there was none.
	Agent() string
	Args() []lts.Value
}

// A Party is a process that takes part in a step. In a handshake the sender comes first.
type Party interface {
	// Process is its place among the processes of the state.
	Process() int
	// Action is the prefix that it takes, with the values passed, and Pos is where that is written.
	Action() lts.Action
	Pos() diag.Pos
	// Prefix is the innermost call that has that prefix. It may be one of several alternatives of the party.
	Prefix() Process
}

// A Component is a process as its author knows it.
type Component struct {
	Name string
	// State is what it has become, in clauses that commas join.
	State []string
	// Passive says that it only serves the others, as a variable does.
	Passive bool
}

// A Description is a state as its author knows it.
type Description struct {
	Text string
	// Facts, if not nil, is the text in pieces that each stand on their own, and each piece in clauses that commas join.
	// Otherwise the text is a process expression.
	Facts [][]string
}

// Join gives some clauses as one text.
func Join(clauses []string) string { return strings.Join(clauses, ", ") }

// FactTexts gives each fact as one text, or nil if there are no facts.
func (d Description) FactTexts() []string {
	if d.Facts == nil {
		return nil
	}
	texts := make([]string, len(d.Facts))
	for i, fact := range d.Facts {
		texts[i] = Join(fact)
	}
	return texts
}

// A Deed is a step as its author knows it.
type Deed struct {
	// Doer is the place of the process whose deed it is. That need not be a party: another may act for it.
	Doer int
	Pos  diag.Pos
	// These are as in ccs.Deed.
	Kind, Variable, Value, Text string
}
