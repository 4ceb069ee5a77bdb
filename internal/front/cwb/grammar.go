package cwb

// The grammars of the two Workbenches, which share their agents and sets.

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var edinburgh = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true, Operators: []string{"=>", "++", "||"},
	Classify: func(token *lexer.Token, next lexer.Token) {
		switch {
		case token.Type != foreign.Lower:
		case next.Value == ".":
			token.Type = foreign.Leading
		case next.Value == "(" && (token.Value == "min" || token.Value == "max"):
			token.Type = foreign.Keyword
		}
	},
	Descriptions: descriptions, Explain: explain,
}

var newCentury = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true, Operators: []string{"[>", "++", "||"},
	Classify: func(token *lexer.Token, next lexer.Token) {
		switch {
		case token.Type != foreign.Lower:
		case next.Value == ".":
			token.Type = foreign.Leading
		case token.Value == "nil":
			token.Type, token.Value = foreign.Number, "0"
		case slices.Contains([]string{"proc", "set", "where"}, token.Value) && next.Type != foreign.Sign:
			token.Type = foreign.Keyword
		}
	},
	Descriptions: descriptions, Explain: explain,
}

var descriptions = map[string]string{
	"Process": "an agent", "Prefixed": "an agent", "Operand": "an agent", "Argument": "an action, an agent or a set",
	"Formula": "a proposition", "Modal": "a proposition", "Atom": "a proposition", "PropArgument": "a proposition or a modality",
	"Name": "a name in upper case", "AgentCommand": "a name in upper case", "SetCommand": "a name in upper case",
	"PropCommand": "a name in upper case", "RelabelCommand": "a name in upper case", "Parameter": "a parameter",
	"Action": "an action", "Actions": "a set of actions, such as {a, b}", "Restriction": "an action or a set of actions",
	"Modality": "actions or a set", `"<"`: "actions or a set", `"["`: "actions or a set", "Renaming": "a pair such as new/old",
	"Relabelling": "a pair such as new/old", "<string>": "a file name in double quotes", `";"`: `an operator or ";"`,
}

var refusals = map[string]string{
	"@":     "the divergent agent @ is not supported",
	"$":     "the delay $ of timed CCS is not supported",
	"++":    "the strong choice ++ of timed CCS is not supported",
	":":     `":" belongs to SCCS, to priorities or to the synchronisation merge, which are not supported`,
	"||":    `the synchronisation merge || is not supported; composition is "|"`,
	"[>":    "the disabling operator [> is not supported",
	"where": "local definitions with where are not supported; define each with proc",
}

func explain(found lexer.Token, wanted string) string {
	switch {
	case refusals[found.Value] != "":
		return refusals[found.Value]
	case found.Value == "=" && wanted == descriptions[`";"`]:
		return `found "=" outside a definition; is a ";" missing before it, or the command misspelt?`
	case found.Type == foreign.Number && wanted == "an agent":
		return "found a delay, but timed CCS is not supported"
	case found.Type == foreign.Lower && wanted == "an agent":
		return foreign.Found(found, wanted) + "; an action needs an agent after it, as in a.0, and an agent's name starts in upper case"
	case found.Value == "'" || strings.HasPrefix(wanted, "an action") && found.Type == foreign.Upper:
		return foreign.Found(found, wanted) + "; an action starts in lower case"
	}
	return ""
}

// formats names the two kinds of file.
type formats struct {
	Script      *script      `parser:"@@"`
	Definitions *definitions `parser:"@@"`
}

var grammar = &parsing.Grammar[formats]{Symbols: foreign.Symbols}

// definitions is a file of the Workbench of the New Century.
type definitions struct {
	List []*definition `parser:"@@*"`
}

type definition struct {
	Agent   *name    `parser:"  'proc' @@ '='"`
	Process *process `parser:"  @@"`
	Set     *name    `parser:"| 'set' @@ '='"`
	Actions *actions `parser:"  @@"`
}

// A script is a file of the Edinburgh Workbench. Its last semicolon is optional.
type script struct {
	Commands []*command `parser:"(@@ (';' | EOF) | ';')*"`
}

type command struct {
	parsing.Guard
	Pos, EndPos lexer.Position
	Agent       *agentCommand   `parser:"  ('agent' | 'bi' | 'pi') @@"`
	Set         *setCommand     `parser:"| ('set' | 'bsi' | 'psi') @@"`
	Relabel     *relabelCommand `parser:"| 'relabel' @@"`
	Prop        *propCommand    `parser:"| ('prop' | 'bpi' | 'ppi') @@"`
	Subject     *process        `parser:"| ('checkprop' | 'cp') '(' @@ ','"`
	Formula     *formula        `parser:"  @@ ')'"`
	Relation    string          `parser:"| @('strongeq' | 'eq' | 'cong' | 'branchingeq' | 'mayeq')"`
	Sides       []*process      `parser:"  '(' @@ ',' @@ ')'"`
	Input       string          `parser:"| 'input' @String"`
	Minimised   *name           `parser:"| 'min' '(' @@ ',' (~(';' | '='))*"`
	Other       string          `parser:"| @Lower (~(';' | '='))*"`
}

// Each of these commands, without a body, prints a definition.
type (
	agentCommand struct {
		Name   *name        `parser:"@@"`
		Params []*parameter `parser:"('(' @@ (',' @@)* ')')?"`
		Body   *process     `parser:"('=' @@)?"`
	}

	setCommand struct {
		Name *name    `parser:"@@"`
		Body *actions `parser:"('=' @@)?"`
	}

	relabelCommand struct {
		Name *name        `parser:"@@"`
		Body *relabelling `parser:"('=' '[' @@ ']')?"`
	}

	propCommand struct {
		Name   *name        `parser:"@@"`
		Params []*parameter `parser:"('(' @@ (',' @@)* ')')?"`
		Body   *formula     `parser:"('=' @@)?"`
	}
)

type name struct {
	parsing.Guard
	Pos  lexer.Position
	Text string `parser:"@Upper"`
}

type action struct {
	parsing.Guard
	Pos  lexer.Position
	Text string `parser:"@Lower"`
}

type parameter struct {
	Name   *name   `parser:"  @@"`
	Action *action `parser:"| @@"`
}

type actions struct {
	Pos  lexer.Position
	List []*action `parser:"'{' (@@ (',' @@)*)? '}'"`
}

// A process is a chain of + and |, whose precedence is the same in the modelling language.
type process struct {
	Pos   lexer.Position
	First *prefixed `parser:"@@"`
	Rest  []*joined `parser:"@@*"`
}

type joined struct {
	Operator string    `parser:"@('+' | '|')"`
	Right    *prefixed `parser:"@@"`
}

type prefixed struct {
	Prefixes []*prefix  `parser:"@@*"`
	Operand  *operand   `parser:"@@"`
	Postfix  []*postfix `parser:"@@*"`
}

type prefix struct {
	parsing.Guard
	Pos  lexer.Position
	Text string `parser:"@Leading '.'"`
}

type operand struct {
	parsing.Guard
	Pos   lexer.Position
	Nil   bool        `parser:"  @'0'"`
	Group *process    `parser:"| '(' @@ ')'"`
	Agent *name       `parser:"| @@"`
	Args  []*argument `parser:"  ('(' @@ (',' @@)* ')')?"`
}

type argument struct {
	Action  *action  `parser:"  @@"`
	Set     *actions `parser:"| @@"`
	Process *process `parser:"| @@"`
}

type postfix struct {
	parsing.Guard
	Pos      lexer.Position
	Restrict *restriction `parser:"  '\\\\' @@"`
	Relabel  *relabelling `parser:"| '[' @@ ']'"`
}

type restriction struct {
	Action *action  `parser:"  @@"`
	Set    *actions `parser:"| @@"`
	Name   *name    `parser:"| @@"`
}

type relabelling struct {
	Name  *name       `parser:"  @@"`
	Pairs []*renaming `parser:"| @@ (',' @@)*"`
}

type renaming struct {
	New *action `parser:"@@ '/'"`
	Old *action `parser:"@@"`
}

type formula struct {
	Pos   lexer.Position
	First *modal       `parser:"@@"`
	Rest  []*connected `parser:"@@*"`
}

type connected struct {
	Pos      lexer.Position
	Operator string `parser:"@('&' | '|' | '=>')"`
	Right    *modal `parser:"@@"`
}

type modal struct {
	Operators []*operator `parser:"@@*"`
	Atom      *atom       `parser:"@@"`
}

type operator struct {
	parsing.Guard
	Pos         lexer.Position
	Not         bool      `parser:"  @'~'"`
	WeakDiamond *modality `parser:"| '<' ('<' @@ '>'"`
	Diamond     *modality `parser:"      | @@) '>'"`
	WeakBox     *modality `parser:"| '[' ('[' @@ ']'"`
	Box         *modality `parser:"      | @@) ']'"`
}

// A modality is the inside of a box or a diamond.
type modality struct {
	Pos     lexer.Position
	Except  bool     `parser:"  @'-'"`
	Outside *members `parser:"  @@?"`
	Inside  *members `parser:"| @@"`
}

type members struct {
	Set  *name     `parser:"  @@"`
	List []*action `parser:"| @@ (',' @@)*"`
}

type atom struct {
	parsing.Guard
	Pos      lexer.Position
	Group    *formula        `parser:"  '(' @@ ')'"`
	Sign     string          `parser:"| @Keyword '('"`
	Variable *name           `parser:"  @@ '.'"`
	Body     *formula        `parser:"  @@ ')'"`
	Prop     *name           `parser:"| @@"`
	Args     []*propArgument `parser:"  ('(' @@ (',' @@)* ')')?"`
}

// A propArgument is a proposition or a modality. The name of a set reads as a proposition.
type propArgument struct {
	Pos     lexer.Position
	Formula *formula  `parser:"  @@"`
	Except  bool      `parser:"| @'-'"`
	Set     *name     `parser:"  ( @@"`
	Outside *members  `parser:"  | '{' @@? '}'"`
	But     *action   `parser:"  | @@ )?"`
	Braced  *modality `parser:"| '{' @@? '}'"`
	Action  *action   `parser:"| @@"`
}
