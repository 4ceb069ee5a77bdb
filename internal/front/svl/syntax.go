package svl

// A file as it was written. docs/threads.md has the grammar.

import "ccscheck/internal/base/diag"

// A Name is a word and where it stands.
type Name struct {
	Text string
	Pos  diag.Pos
}

// An expr is an operator with its operands, a number, or a name that may be indexed or called.
// An argument of a macro may be a statement.
type expr struct {
	Name
	form  form
	op    Op
	value int64
	args  []*expr
	stmt  *stmt
}

type form uint8

const (
	operatorForm form = iota
	numberForm
	nameForm
	indexForm
	callForm
	stmtForm
)

// A stmt of kind useKind is the use of a macro, or of a macro's parameter, in expr.
type stmt struct {
	pos          diag.Pos
	kind         Kind
	label        Name
	target, expr *expr
	signal       Name
	body         []*stmt
	declared     []*declaration
}

const useKind Kind = 255

type span struct{ low, high *expr }

// A declaration is that of one variable. All but its name may be missing.
type declaration struct {
	Name
	indices, values *span
	initial         []*expr
	dirty           *expr
	wraps           bool
}

// A binder gives a name each value of a span, or else of a list.
type binder struct {
	Name
	span  *span
	list  []*expr
	texts []string // of the list
	fixed bool     // by =
}

type constant struct {
	Name
	value *expr // nil for a member of an enum
	place int64 // in its enum
}

type macro struct {
	Name
	params []Name
	body   *stmt
}

type thread struct {
	Name
	params []binder
	owns   []*expr
	body   *stmt
}

type overseer struct {
	Name
	watched []Name
	body    *stmt
}

type delay struct {
	before, after Name
}

// A group is a thread or a variable, or else has parts.
type group struct {
	member *expr
	parts  []*group
}

type contextDecl struct {
	Name
	params   []Name
	accesses []access
	atomic   bool
}

type access struct {
	during, writes bool
	target         *expr
	values         *span
	binders        []binder
	filter         *expr
}

type claim struct {
	Claim
	titled   bool
	settings []binder
	delays   []delay
	signals  []*expr
	test     *expr
	sides    [2]*stmt
	context  *expr
	used     map[string]bool // the settings that it has referred to
}

type file struct {
	source    *diag.Source
	constants []constant
	variables []*declaration
	macros    []*macro
	threads   []*thread
	overseers []*overseer
	contexts  []*contextDecl
	program   *stmt
	delays    []delay
	groups    []*group
	claims    []*claim
}
