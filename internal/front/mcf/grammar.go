package mcf

// The data-free part of mCRL2's StateFrm, RegFrm and ActFrm. Chains of operators
// are lists in this tree, and the translation applies their precedence.

import (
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
	Classify: func(token *parsing.Token, next parsing.Token) {
		switch {
		case token.Kind == foreign.Lower && (keywords[token.Text] || refusals[token.Text] != ""):
			token.Kind = foreign.Keyword
		case token.Text == "+" && (next.Kind == foreign.Upper || next.Kind == foreign.Lower || next.Text == "(" || next.Text == "!"):
			token.Kind = foreign.Leading // a choice, not a repetition
		}
	},
	Explain: func(found parsing.Token, wanted string) string {
		inValue := wanted == wantedValue || wanted == `")"` || wanted == `"]"`
		switch {
		case refusals[found.Text] != "":
			return refusals[found.Text]
		case found.Text == "(" && wanted == `"."`:
			return "fixpoints with data parameters are not supported"
		case found.Text == "'":
			return `mCRL2 has no co-names; to match 'a, write the formula in ccscheck's own syntax`
		case found.Text == "|" && !inValue:
			return foreign.Found(found, wanted) + `; disjunction is "||"`
		case found.Kind == parsing.Number || found.Text == "+" || found.Text == "*" || found.Text == "-" || found.Text == "{":
			return foreign.Found(found, wanted) + "; arithmetic, sets and other data expressions are not supported"
		}
		return ""
	},
}

type formula struct {
	First *unary
	Rest  []*binary
}

type binary struct {
	Pos      parsing.Position
	Operator string
	Right    *unary
}

type unary struct {
	Prefixes []*prefix
	Atom     *atom
}

type prefix struct {
	Pos      parsing.Position
	Not      bool
	Diamond  *choice
	Box      *choice
	Sign     string
	Variable *name
}

type name = foreign.Name

type atom struct {
	Pos      parsing.Position
	Constant string
	Group    *formula
	Variable *name
}

// A choice is a regular formula. Every operator on actions binds tighter than those on paths.
type choice struct {
	Pos     parsing.Position
	Choices []*sequence
}

type sequence struct {
	Steps []*repeated
}

type repeated struct {
	First   *negated
	Rest    []*combined
	Repeats []string
}

type combined struct {
	Operator string
	Right    *negated
}

type negated struct {
	Nots    []string
	Primary *primary
}

type primary struct {
	Pos      parsing.Position
	Constant string
	Group    *choice
	Actions  []*action
}

type action struct {
	Name *name
	Args []*term
}

// A term is a value as mCRL2 prints it.
type term struct {
	Pos     parsing.Position
	Literal string
	Applied *action
	List    bool
	Items   []*term
}
