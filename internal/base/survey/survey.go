// Package survey holds what a language's own reader finds in a text that is being edited: its tokens, its statements,
// what each name stands for, and all its faults. Package editor answers questions from that, whatever the language.
package survey

import (
	"sort"

	"ccscheck/internal/base/diag"
)

// A Kind is what a token is, or what a name stands for.
type Kind uint8

// The kinds of token. That of a name is Name, or Channel if the lexer can tell.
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
	// Guessed says that it is from [Model.Guess].
	Guessed bool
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
	// A Broken statement does not parse.
	Broken bool
}

// A File is one text of a model.
type File struct {
	Source     *diag.Source
	Tokens     []Token
	Statements []Statement
	// Faults are those of syntax.
	Faults []*diag.Error
	// Unread has the text that was passed over because of them.
	Unread []Span
}

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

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
	// Labels has the strings that stand for actions, and so may spell names.
	Labels []diag.Pos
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
	Locals []Symbol
	// Scoped says that the resolver came to the place, or that no local can stand there. Otherwise Locals is not known.
	Scoped   bool
	Keywords []string
}

// Mention adds one, unless its name is _, which stands for nothing.
func (m *Model) Mention(pos diag.Pos, symbol Symbol, defines bool) {
	if symbol.Name != "_" {
		m.Mentions = append(m.Mentions, Mention{Pos: pos, Symbol: symbol, Defines: defines})
	}
}

// FileOf gives the file of a source, or nil.
func (m *Model) FileOf(source *diag.Source) *File {
	for _, f := range m.Files {
		if f.Source == source {
			return f
		}
	}
	return nil
}

// StatementAt gives the last statement that starts at or before an offset, or nil.
func (f *File) StatementAt(offset int) *Statement {
	after := sort.Search(len(f.Statements), func(i int) bool { return f.Statements[i].Start > offset })
	if after == 0 {
		return nil
	}
	return &f.Statements[after-1]
}

// TokenFrom gives the index of the first token that ends after an offset.
func (f *File) TokenFrom(offset int) int {
	return sort.Search(len(f.Tokens), func(i int) bool { return f.Tokens[i].End > offset })
}
