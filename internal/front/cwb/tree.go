package cwb

// The syntax trees of the two Workbenches, which share their agents and sets.

import (
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// definitions is a file of the Workbench of the New Century.
type definitions struct {
	List []*definition
}

type definition struct {
	Agent   *name
	Process *process
	Set     *name
	Actions *actions
}

// A command is one of a script of the Edinburgh Workbench.
type command struct {
	Pos, EndPos parsing.Position
	Word        string // its first
	Agent       *agentCommand
	Set         *setCommand
	Relabel     *relabelCommand
	Prop        *propCommand
	Subject     *process
	Formula     *formula
	Sides       []*process
	Input       string
	// Made is the agent that min or the simulator's bind would make.
	Made *name
	// Variables lists those of its fixpoints.
	Variables []string
	// Misplaced says that it is given to the simulator, which does not know it.
	Skipped, Misplaced bool
}

// The commands that bind a name.
type (
	agentCommand struct {
		Name   *name
		Params []*parameter
		Body   *process
	}

	setCommand struct {
		Name *name
		Body *actions
	}

	relabelCommand struct {
		Name *name
		Body *relabelling
	}

	propCommand struct {
		Name   *name
		Params []*parameter
		Body   *formula
	}
)

type (
	name   = foreign.Name // in upper case
	action = foreign.Name
)

type parameter struct {
	Name   *name
	Action *action
}

type actions struct {
	Pos  parsing.Position
	List []*action
}

// A process is a chain of + and |, whose precedence is the same in the modelling language.
type process struct {
	Pos   parsing.Position
	First *prefixed
	Rest  []*joined
}

type joined struct {
	Operator string
	Right    *prefixed
}

type prefixed struct {
	Prefixes []*prefix
	Operand  *operand
	Postfix  []*postfix
}

type prefix struct {
	Pos  parsing.Position
	Text string
}

type operand struct {
	Pos   parsing.Position
	Nil   bool
	Group *process
	Agent *name
	Args  []*argument
}

type argument struct {
	Action  *action
	Set     *actions
	Process *process
}

type postfix struct {
	Pos      parsing.Position
	Restrict *restriction
	Relabel  *relabelling
}

type restriction struct {
	Action *action
	Set    *actions
	Name   *name
}

type relabelling struct {
	Name  *name
	Pairs []*renaming
}

type renaming struct {
	New *action
	Old *action
}

type formula struct {
	Pos   parsing.Position
	First *modal
	Rest  []*connected
}

type connected struct {
	Pos      parsing.Position
	Operator string
	Right    *modal
}

type modal struct {
	Operators []*operator
	Atom      *atom
}

// An operator is a negation or a modality.
type operator struct {
	Pos         parsing.Position
	Modality    *modality // nil for a negation
	Open, Close string
}

// A modality is the inside of a box or a diamond.
type modality struct {
	Pos     parsing.Position
	Except  bool
	Outside *members
	Inside  *members
}

type members struct {
	Set  *name
	List []*action
}

type atom struct {
	Pos      parsing.Position
	Group    *formula
	Sign     string
	Variable *name
	Body     *formula
	Prop     *name
	Args     []*propArgument
}

// A propArgument is a proposition or a modality. The name of a set reads as a proposition.
type propArgument struct {
	Pos     parsing.Position
	Formula *formula
	Except  bool
	Set     *name
	Outside *members
	But     *action
	Braced  *modality
	Action  *action
}
