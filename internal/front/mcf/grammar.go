package mcf

// The data-free part of mCRL2's StateFrm, RegFrm and ActFrm. Chains of operators
// are lists here, and the translation applies their precedence.

import (
	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

const (
	noQuantifiers = "quantifiers (forall, exists) are not supported; write out each value"
	noTime        = "time (@, delay, yaled) is not supported"
	noQuantities  = "quantitative formulas (inf, sup, sum, arithmetic) are not supported"
	noData        = "data specifications (sort, cons, map, eqn, act) are not supported"
)

// refusals has mCRL2's words and signs that are not supported.
var refusals = map[string]string{
	"forall": noQuantifiers, "exists": noQuantifiers, "@": noTime, "delay": noTime, "yaled": noTime,
	"inf": noQuantities, "sup": noQuantities, "sum": noQuantities,
	"sort": noData, "cons": noData, "map": noData, "eqn": noData, "var": noData, "act": noData,
	"val": "data conditions (val) are not supported",
	"nil": "nil is not supported, since versions of mCRL2 differ on it; the empty path is false*",
}

var keywords = map[string]bool{"true": true, "false": true, "mu": true, "nu": true, "tau": true, "form": true}

var dialect = &foreign.Dialect{
	Comment: '%', NameSigns: "'", Operators: []string{"&&", "||", "=>"},
	Classify: func(token *lexer.Token, next lexer.Token) {
		switch {
		case token.Type == foreign.Lower && (keywords[token.Value] || refusals[token.Value] != ""):
			token.Type = foreign.Keyword
		case token.Value == "+" && (next.Type == foreign.Upper || next.Type == foreign.Lower || next.Value == "(" || next.Value == "!"):
			token.Type = foreign.Leading // a choice, not a repetition
		}
	},
	Descriptions: map[string]string{
		"Formula": "a formula", "Unary": "a formula", "Atom": "a formula", "Name": "a name", "Term": "a value",
		"Choice": "an action", "Sequence": "an action", "Repeated": "an action", "Negated": "an action", "Primary": "an action",
		"<number>": "a number",
	},
	Explain: func(found lexer.Token, wanted string) string {
		inValue := wanted == "a value" || wanted == `")"` || wanted == `"]"`
		switch {
		case refusals[found.Value] != "":
			return refusals[found.Value]
		case found.Value == "(" && wanted == `"."`:
			return "fixpoints with data parameters are not supported"
		case found.Value == "'":
			return `mCRL2 has no co-names; to match 'a, write the formula in ccscheck's own syntax`
		case found.Value == "|" && !inValue:
			return foreign.Found(found, wanted) + `; disjunction is "||"`
		case found.Type == foreign.Number || found.Value == "+" || found.Value == "*" || found.Value == "-" || found.Value == "{":
			return foreign.Found(found, wanted) + "; arithmetic, sets and other data expressions are not supported"
		}
		return ""
	},
}

var grammar = &parsing.Grammar[specification]{Symbols: foreign.Symbols}

type specification struct {
	Formula *formula `parser:"'form' @@ ';' | @@"`
}

type formula struct {
	First *unary    `parser:"@@"`
	Rest  []*binary `parser:"@@*"`
}

type binary struct {
	Pos      lexer.Position
	Operator string `parser:"@('=>' | '||' | '&&')"`
	Right    *unary `parser:"@@"`
}

type unary struct {
	Prefixes []*prefix `parser:"@@*"`
	Atom     *atom     `parser:"@@"`
}

type prefix struct {
	parsing.Guard
	Pos      lexer.Position
	Not      bool    `parser:"  @'!'"`
	Diamond  *choice `parser:"| '<' @@ '>'"`
	Box      *choice `parser:"| '[' @@ ']'"`
	Sign     string  `parser:"| @('mu' | 'nu')"`
	Variable *name   `parser:"  @@ '.'"`
}

type name struct {
	Pos  lexer.Position
	Text string `parser:"@(Upper | Lower)"`
}

type atom struct {
	parsing.Guard
	Pos      lexer.Position
	Constant string   `parser:"  @('true' | 'false')"`
	Group    *formula `parser:"| '(' @@ ')'"`
	Variable *name    `parser:"| @@"`
}

// A choice is a regular formula. Every operator on actions binds tighter than those on paths.
type choice struct {
	Pos     lexer.Position
	Choices []*sequence `parser:"@@ (Leading @@)*"`
}

type sequence struct {
	Steps []*repeated `parser:"@@ ('.' @@)*"`
}

type repeated struct {
	First   *negated    `parser:"@@"`
	Rest    []*combined `parser:"@@*"`
	Repeats []string    `parser:"@('*' | '+':Sign)*"`
}

type combined struct {
	Operator string   `parser:"@('=>' | '||' | '&&')"`
	Right    *negated `parser:"@@"`
}

type negated struct {
	Nots    []string `parser:"@'!'*"`
	Primary *primary `parser:"@@"`
}

type primary struct {
	parsing.Guard
	Pos      lexer.Position
	Constant string    `parser:"  @('true' | 'false' | 'tau')"`
	Group    *choice   `parser:"| '(' @@ ')'"`
	Actions  []*action `parser:"| @@ ('|' @@)*"`
}

type action struct {
	Name *name   `parser:"@@"`
	Args []*term `parser:"('(' @@ (',' @@)* ')')?"`
}

// A term is a value as mCRL2 prints it.
type term struct {
	parsing.Guard
	Pos     lexer.Position
	Literal string  `parser:"  @('true' | 'false' | Number | '-' Number)"`
	Applied *action `parser:"| @@"`
	List    bool    `parser:"| @'['"`
	Items   []*term `parser:"  (@@ (',' @@)*)? ']'"`
}
