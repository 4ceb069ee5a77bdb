// Package syntax reads Linda specifications. A tree that it returns is resolved and checked:
// names are defined, types agree, and each variable is bound on every path to its uses.
// docs/linda-specifications.md defines the language.
package syntax

import (
	"ccscheck/internal/base/diag"
	"ccscheck/linda"
)

// A File is the specification of one process.
type File struct {
	// Process is the file's name without ".spec".
	Process string
	Views   []*View // at least one
	// Warnings are about cycles of jumps.
	Warnings []*diag.Error
}

// A View is one `spec … endspec`. Its variables are shared by all its processes.
type View struct {
	Pos       diag.Pos
	Name      string
	Vars      []*Var
	Processes []*Process
	Start     *Process
	// Counted holds the argument of each CNT in the view.
	Counted []*Primitive
}

// A Type is that of a field or an expression. Only expressions can be Bool.
type Type uint8

// The types.
const (
	Int Type = iota + 1
	Str
	Bool
)

// String gives the word for t.
func (t Type) String() string { return [...]string{"unknown", "int", "str", "bool"}[t] }

// A Var is a declared variable.
type Var struct {
	Pos   diag.Pos
	Name  string
	Type  Type
	Index int // in View.Vars
}

// A Process is a named body, the target of jumps.
type Process struct {
	Pos   diag.Pos
	Name  string
	Index int // in View.Processes
	Body  *Body
}

// A Body is some steps, perhaps none, and what follows them.
type Body struct {
	Steps []Step
	Tail  Tail
}

// A Step is a *[Primitive], a *[Random] or a *[Rep].
type Step interface{ step() }

// A Tail is a *[Jump], a *[Nil], an *[If] or a *[Choice].
type Tail interface{ tail() }

func (*Primitive) step() {}
func (*Random) step()    {}
func (*Rep) step()       {}
func (*Jump) tail()      {}
func (*Nil) tail()       {}
func (*If) tail()        {}
func (*Choice) tail()    {}

// A Random allows its primitives in any order, once each.
// None uses a variable that another binds. If two bind the same one, the later request wins.
type Random struct {
	Pos        diag.Pos
	Primitives []*Primitive
}

// Unbounded is the Max of a [Rep] that has no upper bound.
const Unbounded = -1

// A Rep repeats its steps, of which there is at least one, from Min to Max times.
type Rep struct {
	Pos      diag.Pos
	Min, Max int64
	Steps    []Step
}

// A Jump goes on at a process.
type Jump struct {
	Pos    diag.Pos
	Name   string
	Target *Process
}

// A Nil is a place where the instance may end.
type Nil struct{ Pos diag.Pos }

// An If has either a Test or a Cond.
type If struct {
	Pos diag.Pos
	// Test is an inp or a readp. Its variables are bound in Then alone.
	Test       *Primitive
	Cond       *Expr
	Then, Else *Body
}

// A Choice allows any one of its alternatives.
type Choice struct {
	Pos          diag.Pos
	Alternatives []*Body
}

// A Form tells the four kinds of [Primitive] apart.
type Form uint8

// The forms.
const (
	Tuple    Form = iota + 1 // op(field, …)
	AnyTuple                 // op(*)
	Any                      // *
	Not                      // not p
)

// A Primitive is a pattern of requests. Its expressions see the bindings from before the request.
// Its Bind fields bind only if it is an in or a read that is not under `not` or CNT, or the Test of an [If].
// If two of them name one variable, the later field wins.
type Primitive struct {
	Pos  diag.Pos
	Form Form
	// Op is one of the six requests, for Tuple and AnyTuple.
	Op linda.Kind
	// Fields is for Tuple. That of an eval is one Value or Actual of type Str.
	Fields []Field
	// Negated is for Not.
	Negated *Primitive
}

// A FieldKind tells the four kinds of [Field] apart.
type FieldKind uint8

// The kinds of field.
const (
	Value  FieldKind = iota + 1 // an expression
	Actual                      // int or str
	Formal                      // ?int or ?str
	Bind                        // ?X
)

// A Field is one field of a [Primitive].
type Field struct {
	Pos  diag.Pos
	Kind FieldKind
	Type Type   // Int or Str, for every kind
	Expr *Expr  // for Value
	Name string // for Bind
	Var  *Var   // for Bind
}

// An Op is the operation of an [Expr].
type Op uint8

// The operations. Div and Mod round down, And and Or stop early, and Add also joins strings.
// The comparisons take two operands of one type.
const (
	Literal  Op = iota + 1 // Value
	Variable               // Name and Var
	Count                  // Counted and Index

	Plus // of X
	Minus
	Negation

	Add // of X and Y
	Sub
	Mul
	Div
	Mod
	And
	Or
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
)

var opSigns = [...]string{
	Plus: "+", Minus: "-", Negation: "NOT", Add: "+", Sub: "-", Mul: "*", Div: "DIV", Mod: "MOD", And: "AND", Or: "OR",
	Eq: "=", Ne: "#", Lt: "<", Le: "<=", Gt: ">", Ge: ">=",
}

// String gives the sign of an operator.
func (o Op) String() string { return opSigns[o] }

// An Expr is an expression. Its Pos is that of its operator, if it has one.
type Expr struct {
	Pos  diag.Pos
	Op   Op
	Type Type
	X, Y *Expr

	Value linda.Field
	Name  string
	Var   *Var

	Counted *Primitive
	Index   int // of Counted in View.Counted
}
