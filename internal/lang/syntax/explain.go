package syntax

// Turns the parser's errors into "found this, wanted that".

import (
	"fmt"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// wantedCloser stands for the bracket that ends the open modality, which only the scanner knows.
const wantedCloser = "the end of the modality"

func (r *reader) explain(token parsing.Token, wanted string) error {
	l := r.scanner
	index := slices.Index(l.tokens, token)
	if index < 0 {
		index = len(l.tokens)
	}
	if fault := r.misspeltField(index); fault != nil {
		return fault
	}
	// Scan again up to the token, to see what is open there.
	again := r.newScanner()
	for more := true; more && len(again.tokens) < index; {
		m := again.top().mode
		again.at += skipBlank(again.rest(), m != inData && m != inModality)
		if again.rest() == "" {
			break
		}
		more, _ = again.scanToken() // the first scan had no error
	}
	open := again.top()

	closes := open.closer != "" && (wanted == wantedCloser || wanted == `"`+open.closer+`"`)
	switch {
	case closes:
		wanted = `"` + open.closer + `"`
	case wanted == `";"`:
		wanted = `an operator or ";"`
	}

	at, found := token.Offset, "the end of the text"
	if at < len(l.source.Text) {
		if token.Kind == tokenSupplied {
			token.Text = wordAt(l.source.Text[at:], false)
		}
		found = fmt.Sprintf("%q", diag.Shorten(token.Text, 40))
	} else if last := again.previous(); index > 0 {
		at = last.End()
	}
	fault := diag.Errorf(l.pos(at), "found %s, wanted %s%s", found, wanted, hint(again, token, wanted))
	if closes && fault.Line != l.pos(open.opened).Place().Line {
		return fault.Also(l.pos(open.opened), "it would close this")
	}
	return fault
}

// misspeltField looks for the cause of an error at a token in the few before it. In `forall x in m.bla . e`,
// the first dot has ended the head, since no constructor has such a field.
func (r *reader) misspeltField(index int) error {
	const reach = 3
	for i := min(index, len(r.tokens)-1); i >= max(index-reach, 0); i-- {
		word := r.tokens[i]
		if !slices.Contains(r.noFields, word.Offset) {
			continue
		}
		name := wordAt(r.source.Text[word.Offset:], true)
		if near := diag.Suggest(name, maps.Keys(r.Fields)); near != "" {
			return diag.Errorf(r.pos(word.Offset), "no constructor has a field %s%s", name, near)
		}
		if near := diag.Suggest(name, maps.Keys(r.Parameters)); near != "" && !r.Parameters[name] {
			return diag.Errorf(r.pos(word.Offset), "no constructor, and no agent after @, has a field %s%s", name, near)
		}
	}
	return nil
}

// hint names the likely cause of a common slip. The scanner stands just before the token.
func hint(l *scanner, token parsing.Token, wanted string) string {
	previous, m := l.previous(), l.top().mode
	afterName := previous.Kind == tokenName || previous.Kind == tokenWord || previous.Kind == tokenAgent
	if advice := claimHint(l, token, wanted); advice != "" {
		return advice
	}
	switch {
	case m == inStatement && token.Text == "proc":
		return "; a file for the Workbench of the New Century has only proc and set definitions, without semicolons"
	case m == inStatement && token.Kind == tokenWord:
		if near := diag.Suggest(token.Text, maps.Keys(statementModes)); near != "" {
			return near
		}
		return "; an agent's name starts in upper case"
	case afterName && token.Kind == tokenPunct && (token.Text == "(" || token.Text == "["):
		return "; a bracket with indices or arguments follows its name without a space"
	case wanted == `"."` && m == inProcess:
		return "; an action needs a process after it, as in a.0, and an agent's name starts in upper case"
	case wanted == wantedVariable || wanted == `")"` && token.Kind == tokenOperator:
		return "; to accept just the value of an expression e, write =e"
	case token.Kind == tokenParameter || wanted == wantedNamed:
		return "; a call names all its arguments or none"
	case m == inData && token.Text == "." && l.operand:
		return "; the dot of a field has no space around it, as in m.bal"
	case m == inFormula && (token.Text == "true" || token.Text == "false"):
		return "; the constant formulas are tt and ff"
	case m == inFormula && token.Kind == tokenWord && wanted == wantedFormula:
		return "; an action goes in a modality, as in <a>tt, or in a set, as in {a}"
	case m == inData && token.Text == "=" && l.afterFirstArgument(tokenIdent):
		return `; a constructor or a function takes its arguments in order, without names, and equality is "=="`
	case m == inData && token.Text == "=" && l.afterFirstArgument(tokenAgent):
		return `; @ takes its arguments in order, without names, and _ matches any value`
	case m == inData && token.Text == "=":
		return `; equality is "=="`
	case (m == inData || m == inFormula) && token.Text == "|":
		return `; disjunction is "or"`
	case token.Kind == tokenTau:
		return "; " + token.Text + " is the silent action, not a channel"
	}
	return ""
}

// claimHint is hint for the slips in speaking of states and runs.
func claimHint(l *scanner, token parsing.Token, wanted string) string {
	previous, m := l.previous(), l.top().mode
	switch {
	case token.Text == "@" && m != inFormula && m != inData:
		return "; @ speaks of a state, so it stands only in a formula, outside its steps and sets"
	case token.Text == "fairly" && l.assuming, token.Text == "assuming" && previous.Text == "fairly":
		return `; fairly is short for "assuming fair processes", so list that among the assumptions`
	case m != inFormula:
		return ""
	case previous.Kind == tokenAgent && token.Text == ".":
		return "; parameters are read under val, as in val(forall a in @" + previous.Text + " . a.x > 0)"
	case token.Kind == tokenWord && token.Text == "ltl":
		return `; ltl stands only right after the "|=" of a claim`
	case !l.runs && token.Kind == tokenWord && slices.Contains(runsKeywords, token.Text):
		return "; " + token.Text + ` belongs to a claim about runs, which has ltl after its "|="`
	case !l.runs:
		return ""
	}
	return runsHint(l, token, wanted)
}

// runsHint is hint for the formula and the assumptions of an `ltl` claim.
func runsHint(l *scanner, token parsing.Token, wanted string) string {
	const operators = "the operators of ltl are always, eventually, next, until and leads to"
	isLetter := func(t parsing.Token) bool {
		return t.Kind == tokenName && slices.Contains([]string{"G", "F", "X", "U"}, t.Text)
	}
	switch {
	case token.Text == "fair" || token.Text == "strongly":
		return `; the first assumption follows "assuming", and each other a comma`
	case token.Text == "weakly" || token.Text == "weak":
		return "; fair alone is weak fairness"
	case token.Kind == tokenWord && token.Text != "true" && token.Text != "false":
		near := diag.Suggest(token.Text, slices.Values(runsKeywords))
		if near == "" && wanted == wantedFormula {
			return "; an action goes in a set, as in {" + token.Text + "}"
		}
		return near
	case l.assuming:
		return ""
	case isLetter(token) || isLetter(l.previous()):
		return "; " + operators
	case wanted == wantedFormula && slices.Contains([]string{"<", "<<", "[", "[["}, token.Text):
		return "; a step is a set such as {a}, and " + operators
	case token.Text == "-":
		return `; implication is "=>"`
	}
	return ""
}

// afterFirstArgument reports whether data has just had the start of a call, such as `promise(bal`.
func (l *scanner) afterFirstArgument(callee parsing.TokenKind) bool {
	last := l.tokens[max(len(l.tokens)-3, 0):]
	return len(last) == 3 && last[0].Kind == callee && last[1].Text == "(" && last[2].Kind == tokenIdent
}
