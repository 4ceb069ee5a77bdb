package cwb

// The words of the two Workbenches, and what is said of one in the wrong place.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var edinburgh = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true, Operators: []string{"=>", "++", "||"},
	Classify: func(token *parsing.Token, next parsing.Token) {
		switch {
		case token.Kind != foreign.Lower:
		case next.Text == ".":
			token.Kind = foreign.Leading
		case next.Text == "(" && (token.Text == "min" || token.Text == "max"):
			token.Kind = foreign.Keyword
		}
	},
	Explain: explain,
}

var newCentury = &foreign.Dialect{
	Comment: '*', NameSigns: "'?!-#^", CoNames: true, Operators: []string{"[>", "++", "||"},
	Classify: func(token *parsing.Token, next parsing.Token) {
		switch {
		case token.Text == "Aut" && next.Text == "(":
			token.Kind = foreign.Keyword
		case token.Kind != foreign.Lower:
		case next.Text == ".":
			token.Kind = foreign.Leading
		case token.Text == "nil":
			token.Kind, token.Text = parsing.Number, "0"
		case slices.Contains([]string{"proc", "set", "where"}, token.Text) && next.Kind != parsing.Sign:
			token.Kind = foreign.Keyword
		}
	},
	Explain: func(found parsing.Token, wanted string) string {
		switch {
		case found.Text == "Aut" && found.Kind == foreign.Keyword:
			return "an automaton written as Aut(…) is not supported; define each of its states with proc"
		case found.Text == "." || found.Text == "/" || found.Text == "'" || strings.HasPrefix(wanted, wantedAction) && found.Kind == foreign.Upper:
			return foreign.Found(found, wanted) + "; an action whose name starts in upper case is not supported"
		}
		return explain(found, wanted)
	},
}

// What users are told is missing.
const (
	wantedAgent       = "an agent"
	wantedAction      = "an action"
	wantedArgument    = "an action, an agent or a set"
	wantedProposition = "a proposition"
	wantedCommandEnd  = `an operator or ";"`
)

var refusals = map[string]string{
	"@":     "the divergent agent @ is not supported",
	"$":     "the delay $ of timed CCS is not supported",
	"++":    "the strong choice ++ of timed CCS is not supported",
	":":     `":" belongs to SCCS, to priorities or to the synchronisation merge, which are not supported`,
	"||":    `the synchronisation merge || is not supported; composition is "|"`,
	"[>":    "the disabling operator [> is not supported",
	"where": "local definitions with where are not supported; define each with proc",
}

func explain(found parsing.Token, wanted string) string {
	switch {
	case refusals[found.Text] != "":
		return refusals[found.Text]
	case found.Text == "=" && wanted == wantedCommandEnd:
		return `found "=" outside a definition; is a ";" missing before it, or the command misspelt?`
	case found.Kind == parsing.Number && (wanted == wantedAgent || wanted == wantedArgument):
		return "found a delay, but timed CCS is not supported"
	case found.Kind == foreign.Lower && wanted == wantedAgent:
		return foreign.Found(found, wanted) + "; an action needs an agent after it, as in a.0, and an agent's name starts in upper case"
	case found.Text == "'" || strings.HasPrefix(wanted, wantedAction) && found.Kind == foreign.Upper:
		return foreign.Found(found, wanted) + "; an action starts in lower case"
	}
	return ""
}
