package mcf

// The words and the tree of mCRL2's StateFrmSpec, without time and quantities.

import (
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

const (
	noTime       = "time (@, delay, yaled) is not supported"
	noQuantities = "quantitative formulas (inf, sup, sum, numbers in place of truth values) are not supported"
	noSets       = "sets and bags are not supported"
	noReals      = "real numbers (Real, /) are not supported"
	noFunctions  = "functions as values (lambda, ->) are not supported"
)

// refusals has mCRL2's words and signs that are not supported.
var refusals = map[string]string{
	"@": noTime, "delay": noTime, "yaled": noTime,
	"inf": noQuantities, "sup": noQuantities, "sum": noQuantities,
	"{": noSets, "Set": noSets, "FSet": noSets, "Bag": noSets, "FBag": noSets,
	"/": noReals, "Real": noReals, "lambda": noFunctions, "->": noFunctions,
	"whr":  "whr is not supported; write the value in its place",
	"cons": "cons is not supported; declare the sort with struct",
	"nil":  "nil is not supported, since versions of mCRL2 differ on it; the empty path is false*",
}

var keywords = map[string]bool{
	"true": true, "false": true, "mu": true, "nu": true, "tau": true, "forall": true, "exists": true, "val": true,
	"form": true, "sort": true, "struct": true, "map": true, "var": true, "eqn": true, "act": true,
}

var dialect = &foreign.Dialect{
	Comment: '%', NameSigns: "'", Operators: []string{"&&", "||", "=>", "==", "!=", "<=", ">=", "|>", "<|", "->"},
	Classify: func(token *parsing.Token, next parsing.Token) {
		switch {
		case token.Kind == foreign.Lower && (keywords[token.Text] || refusals[token.Text] != ""):
			token.Kind = foreign.Keyword
		case token.Text == "+" && (next.Kind == foreign.Upper || next.Kind == foreign.Lower || next.Text == "(" || next.Text == "!"):
			token.Kind = foreign.Leading // in a path, a choice and not a repetition
		}
	},
	Explain: func(found parsing.Token, wanted string) string {
		switch {
		case refusals[found.Text] != "":
			return refusals[found.Text]
		case found.Text == "'":
			return `mCRL2 has no co-names; to match 'a, write the formula in ccscheck's own syntax`
		case found.Text == "|":
			return foreign.Found(found, wanted) + `; disjunction is "||"`
		case found.Text == "+" || found.Text == "*" || found.Text == "-" && wanted == wantedFormula:
			return foreign.Found(found, wanted) + "; " + noQuantities
		}
		return ""
	},
}

type name = foreign.Name

// A specification is a whole file.
type specification struct {
	formula   *formula
	sorts     []*sortDeclaration
	maps      []*name
	equations []*equation
}

type operator uint8

const (
	// In formulas about states, and about actions.
	opTrue operator = iota
	opFalse
	opVal
	opNot
	opAnd
	opOr
	opForall
	opExists
	// About states only.
	opBox
	opDiamond
	opMu
	opNu
	opRecur
	// About actions only.
	opTau
	opActions
	// In paths, whose steps are formulas about actions.
	opChoice
	opSequence
	opStar
	opPlus
)

// A formula is about states, actions or paths. `A => B` is stored as `!A || B`.
type formula struct {
	op       operator
	from, to parsing.Position
	parts    []*formula
	path     *formula    // of a modality
	name     *name       // of a fixpoint, or of its use
	vars     []*variable // of a quantifier or a fixpoint
	args     []*expr     // the condition of val, or the values for a fixpoint's variables
	actions  []*action   // that happen at once
	fixpoint *formula    // that is used
}

type action struct {
	name *name
	args []*expr
}

type variable struct {
	name *name
	sort *sort
}

type exprKind uint8

const (
	exprConstant exprKind = iota
	exprList
	exprOperator // a sign, or a function that mCRL2 has built in
	exprQuantifier
	// The parser gives exprName for every name. Those that are not declared keep it.
	exprName
	exprVariable
	exprConstructor
	exprFunction
)

// An expr is a data expression.
type expr struct {
	kind     exprKind
	from, to parsing.Position
	text     string
	args     []*expr
	constant value
	vars     []*variable // of a quantifier, or the one that is named
	function *function
	// spelt says that an undeclared name is part of a value that is written out as an action's argument.
	spelt bool
}

type sortDeclaration struct {
	name *name
	sort *sort // nil if the file does not say what it is
}

// An equation is `condition -> left = right`. Its condition may be nil.
type equation struct {
	vars                   []*variable
	condition, left, right *expr
}
