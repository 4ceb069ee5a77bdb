// Package survey holds what a language's own reader finds in a text that is being edited: its tokens, its statements,
// what each name stands for, and all its faults. Package editor answers questions from that, whatever the language.
package survey

import "ccscheck/internal/base/diag"

// A Kind is what a token is, or what a name stands for.
type Kind uint8

// The kinds of token. A Name is one that has not been resolved.
const (
	Sign Kind = iota
	Keyword
	Number
	String
	Comment
	Name
)

// The kinds of symbol.
const (
	Agent Kind = Name + 1 + iota
	Channel
	Set
	Prop
	Constant
	Function
	Enum   // or a symmetric set
	Member // of an enum, without fields
	Constructor
	Field
	Parameter
	Variable // bound, or local
	Fixpoint
	Thread // or an overseer
	Macro
	Context
	Shared // a shared variable
	Signal
	Label

	// Claim and Import are kinds of statement only.
	Claim
	Import
)

var kindNames = [...]string{
	"sign", "keyword", "number", "string", "comment", "name", "agent", "channel", "action set", "prop", "constant", "function",
	"enum", "symbol", "constructor", "field", "parameter", "variable", "fixpoint variable", "thread", "macro", "context",
	"shared variable", "signal", "label", "claim", "import",
}

func (k Kind) String() string { return kindNames[k] }

// A Symbol is a thing that has a name. Two mentions are of one thing if their symbols are equal.
type Symbol struct {
	Kind Kind
	Name string
	// Binder is where a parameter or a variable is bound. It is nowhere for a name that the whole model shares.
	Binder diag.Pos
	// Builtin says that the language defines it.
	Builtin bool
}

// A Mention is a name in a text. One that is mentioned as several symbols ties them, so that they must keep one name.
type Mention struct {
	Pos diag.Pos
	Symbol
	Defines bool
}

// A Token is a piece of a file. Comments lie between tokens.
type Token struct {
	Start, End int
	Kind       Kind
}

// A Statement is one at the top of a file.
type Statement struct {
	Start, End int
	// Kind is Claim or Import for those. Otherwise the mentions in it say what it defines.
	Kind Kind
	// Title is that of a claim, if it has one.
	Title string
	// Imported is the file that an import names, if that could be read.
	Imported *File
	// A Broken statement does not parse. Its text from Unread on was passed over.
	Broken bool
	Unread int
}

// A File is one text of a model. That of another tool has only its source.
type File struct {
	Source     *diag.Source
	Tokens     []Token
	Statements []Statement
	// Faults are those of syntax.
	Faults []*diag.Error
}

// MaxFaults bounds the faults of syntax in a file. The text after the last is passed over.
const MaxFaults = 100

// A Model is a file with its imports.
type Model struct {
	// Files starts with the model's own.
	Files    []*File
	Mentions []Mention
	// Faults are those of names and imports. Some may only follow from a broken statement.
	Faults   []*diag.Error
	Warnings []*diag.Error
	// Partial says that some text could not be read at all, so any name may be defined there.
	Partial bool
	// Offer is what may stand at the probe, if a survey was given one. That is the offset of a name in the model's own file.
	Offer Offer
}

// An Offer is what may stand at a place.
type Offer struct {
	// Kinds are those of the names that the whole model shares.
	Kinds []Kind
	// Locals are the other names that are in scope.
	Locals   []Symbol
	Keywords []string
}
