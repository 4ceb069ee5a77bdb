package syntax

// Turns the parser's errors into "found this, wanted that".

import (
	"fmt"
	"maps"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// descriptions names, for users, each part of the grammar that can be missing.
var descriptions = map[string]string{
	"Process": "a process", "Parallel": "a process", "Prefixed": "a process", "Operand": "a process",
	"Formula": "a formula", "Disjunction": "a formula", "Conjunction": "a formula", "Modal": "a formula", "Atom": "a formula",
	"Expr": "an expression", "Unary": "an expression", "Primary": "an expression",
	"Path": "an action", "Sequence": "an action", "Step": "an action", "Member": "an action or the name of a set",
	"Output": "a channel", "Port": "a channel", "Word": "a name in lower case", "Chan": "a channel",
	"Name": "a name in upper case", "Set": "a name in upper case", "Prop": "a name in upper case", "Agent": "a name in upper case",
	"Ident": "a name", "Const": "a name", "Enum": "a name", "Fun": "a name", "Variable": "a variable",
	"Binder": "a variable, as in `x in 1..3`", "Quoted": "a file name in double quotes",
	"ActionSet": "a set of actions, such as {a, b}", "Renaming": "a pair such as new/old",
	"Question": `"|=", "~", "~~" or "<="`, `";"`: `an operator or ";"`, `"."`: `"."`,
}

func (r *reader) explain(mismatch *parsing.Mismatch, whole string) error {
	l, start, token := r.scanner, r.start, mismatch.Token
	index := slices.Index(l.tokens, token)
	if index < 0 {
		index = len(l.tokens)
	}
	// Scan again up to the token, to see what is open there.
	again := r.newScanner()
	for more := true; more && len(again.tokens) < index; {
		if again.at += skipBlank(again.rest(), again.top().mode != inData && again.top().mode != inModality); again.rest() == "" {
			break
		}
		more, _ = again.scanToken() // the first scan had no error
	}
	open := again.top()

	wanted := mismatch.Wanted
	closes := open.closer != "" && (wanted == "<closer>" || wanted == `"`+open.closer+`"`)
	switch {
	case closes:
		wanted = `"` + open.closer + `"`
	case descriptions[wanted] != "":
		wanted = descriptions[wanted]
	case wanted == "" && (index == 0 || start == inStatement):
		wanted = whole
	case wanted == "":
		wanted = "an operator or the end"
	}

	at, found := token.Pos.Offset, "the end of the text"
	if at < len(l.source.Text) {
		if token.Pos.Line == supplied {
			token.Value = wordAt(l.source.Text[at:], false)
		}
		found = fmt.Sprintf("%q", diag.Shorten(token.Value, 40))
	} else if last := again.previous(); index > 0 {
		at = last.Pos.Offset + len(last.Value)
	}
	fault := diag.Errorf(l.pos(at), "found %s, wanted %s%s", found, wanted, hint(again, token, wanted))
	if closes && fault.Line != l.pos(open.opened).Place().Line {
		return fault.Also(l.pos(open.opened), "it would close this")
	}
	return fault
}

// hint names the likely cause of a common slip. The scanner stands just before the token.
func hint(l *scanner, token lexer.Token, wanted string) string {
	previous, m := l.previous(), l.top().mode
	afterName := previous.Type == tokenName || previous.Type == tokenWord
	switch {
	case m == inStatement && token.Value == "proc":
		return "; a file for the Workbench of the New Century has only proc and set definitions, without semicolons"
	case m == inStatement && token.Type == tokenWord:
		if near := diag.Suggest(token.Value, maps.Keys(statementModes)); near != "" {
			return near
		}
		return "; an agent's name starts in upper case"
	case afterName && token.Type == tokenPunct && (token.Value == "(" || token.Value == "["):
		return "; a bracket with indices or arguments follows its name without a space"
	case wanted == `"."` && m == inProcess:
		return "; an action needs a process after it, as in a.0, and an agent's name starts in upper case"
	case wanted == "a variable":
		return "; an input binds new variables, so to accept one value write c(x: {1}) or index the channel, as in c[1]"
	case m == inFormula && (token.Value == "true" || token.Value == "false"):
		return "; the constant formulas are tt and ff"
	case m == inFormula && token.Type == tokenWord && wanted == "a formula":
		return "; an action goes in a modality, as in <a>tt, or in a set, as in {a}"
	case m == inData && token.Value == "=":
		return `; equality is "=="`
	case (m == inData || m == inFormula) && token.Value == "|":
		return `; disjunction is "or"`
	case token.Type == tokenTau:
		return "; " + token.Value + " is the silent action, not a channel"
	}
	return ""
}
