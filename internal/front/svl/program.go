// Package svl reads programs of threads and shared variables, after Roscoe's SVA.
// docs/threads.md defines the language.
//
// What it gives has every name bound, every macro expanded and every constant replaced by its value.
package svl

import (
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
)

// A File is a program with its claims.
type File struct {
	Source *diag.Source
	// Program has the constants as they are declared or given. A claim may be about another.
	Program *Program
	Claims  []*Claim
}

// A Program is a file's code under one setting of its constants and delays. It has Threads or a Main.
type Program struct {
	Constants []Constant
	Variables []*Variable
	Threads   []*Thread
	Overseers []*Overseer
	Groups    []Group

	Main   *Stmt
	Delays []Delay
}

// A Constant is a name for a number.
type Constant struct {
	Name
	Value int64
}

// A Range is the integers from Low to High, which is not less. Both are within 32 bits.
type Range struct{ Low, High int64 }

// Size counts the values of r.
func (r Range) Size() int64 { return r.High - r.Low + 1 }

// Has reports whether a value is in r.
func (r Range) Has(value int64) bool { return r.Low <= value && value <= r.High }

// Wrap gives the value of r that differs from another by a multiple of r's size.
func (r Range) Wrap(value int64) int64 {
	return r.Low + ((value%r.Size()-r.Low)%r.Size()+r.Size())%r.Size()
}

func (r Range) String() string {
	return strconv.FormatInt(r.Low, 10) + ".." + strconv.FormatInt(r.High, 10)
}

// A Variable is shared, a local, or a parameter of a thread. Each use of a macro has locals of its own.
type Variable struct {
	Name
	Shared, Parameter bool
	// Indices is nil unless it is an array. Values is nil for a local without a range.
	Indices, Values *Range
	// Initial has a value for each cell. A local has them when its declaration gives none.
	Initial []int64
	// Wraps says that a value outside the range is brought into it, and is no overflow.
	Dirty, Wraps bool
}

// A Cell is a plain variable, with Index 0, or an element of an array.
type Cell struct {
	Variable *Variable
	Index    int64
}

// Cells lists the cells of v, in the order of Initial.
func (v *Variable) Cells() []Cell {
	if v.Indices == nil {
		return []Cell{{v, 0}}
	}
	var cells []Cell
	for i := v.Indices.Low; i <= v.Indices.High; i++ {
		cells = append(cells, Cell{v, i})
	}
	return cells
}

func (c Cell) String() string {
	if c.Variable.Indices == nil {
		return c.Variable.Text
	}
	return c.Variable.Text + "[" + strconv.FormatInt(c.Index, 10) + "]"
}

// A Thread is code that runs once for each of its instances.
type Thread struct {
	Name
	Params    []*Variable
	Instances []*Instance
	Body      *Stmt
}

// An Instance is a thread with values for its parameters.
type Instance struct {
	Thread *Thread
	Args   []int64
	Owns   []Cell
}

func (i *Instance) String() string {
	if len(i.Args) == 0 {
		return i.Thread.Text
	}
	texts := make([]string, len(i.Args))
	for at, arg := range i.Args {
		texts[at] = strconv.FormatInt(arg, 10)
	}
	return i.Thread.Text + "(" + strings.Join(texts, ", ") + ")"
}

// Instances lists those of all the threads.
func (p *Program) Instances() (all []*Instance) {
	for _, t := range p.Threads {
		all = append(all, t.Instances...)
	}
	return all
}

// An Overseer runs after each write to a variable that it watches.
type Overseer struct {
	Name
	Watched []*Variable
	Body    *Stmt
}

// A Group is an instance, or a cell, or else has parts.
type Group struct {
	Instance *Instance
	Cell     Cell
	Parts    []Group
}

// A Delay says that one labelled statement of Main ends before another starts.
// Neither holds the other, and the same if, while or atomic, or none, is the nearest around both.
type Delay struct {
	Pos           diag.Pos
	Before, After *Stmt
}

// A Kind is a form of statement.
type Kind uint8

// The forms, with the fields of [Stmt] that each uses.
const (
	Seq     Kind = iota // Body, which is empty for skip
	Par                 // Body; only in a Main
	Assign              // Target, Expr
	If                  // Expr, and two statements in Body
	While               // Expr, and one statement in Body
	Atomic              // one statement in Body
	Signal              // Signal
	Assert              // Expr
	Declare             // Target is a local, which gets its Initial. Assignments follow if values were given.
)

// A Stmt is a statement.
type Stmt struct {
	Pos          diag.Pos
	Kind         Kind
	Label        string
	Target, Expr *Expr
	Signal       string
	Body         []*Stmt
}

// Walk visits s and the statements in it, in the order of the text.
func (s *Stmt) Walk(visit func(*Stmt)) {
	visit(s)
	for _, part := range s.Body {
		part.Walk(visit)
	}
}

// A ClaimKind is a form of claim.
type ClaimKind uint8

// The forms, with the fields of [Claim] that each uses.
const (
	Assertions ClaimKind = iota
	Exclusive            // Signals
	Never                // Signals
	LeadsTo              // two Signals, Anyone, Fairly
	Satisfies            // Formula, and in Signals all that it could name
	Finally              // Test
	Terminates           // Fairly
	Reduces
	Refines          // Sides, Context
	Equals           // Sides, Context
	Always           // Test
	Eventually       // Test, Fairly
	AlwaysEventually // Test, Fairly
	EventuallyAlways // Test, Fairly
)

// A Claim is a check or a refute, under one of its settings.
type Claim struct {
	Pos      diag.Pos
	Title    string
	Expected bool
	Kind     ClaimKind
	Program  *Program
	// Settings are the names that the claim gives values to.
	Settings []Constant

	Signals        []Sighting
	Anyone, Fairly bool
	// Formula is in the syntax of CCS.
	Formula Name
	// Ltl, if the formula starts with that word, is the length of its text up to the end of the word. Otherwise it is 0.
	Ltl     int
	Test    *Expr
	Sides   [2]*Stmt
	Context *Context
}

// The signals that a thread gives as it is stopped.
const (
	Overflow = "overflow"
	Error    = "error"
)

// A Sighting is a signal from any of some instances. In a Main there are none.
// On either side of `leads to`, it may instead be a Test of the shared variables.
type Sighting struct {
	Signal string
	From   []*Instance
	Test   *Expr
}

// A Context is what other code may do to the variables of a fragment.
type Context struct {
	Pos      diag.Pos
	Accesses []Access
	Atomic   bool
}

// An Access may happen before and after the fragment and, if During, while it runs.
type Access struct {
	Pos            diag.Pos
	Cell           Cell
	Writes, During bool
	Values         Range
}
