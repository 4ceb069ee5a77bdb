package syntax

// The words and signs that speak of states and runs. The words are keywords only in the formula of an `ltl` claim,
// outside its sets and its data, where no other word in lower case can stand.

import (
	"slices"
	"strings"
)

var runsKeywords = []string{
	"always", "eventually", "next", "until", "leads", "to", "fairly", "assuming", "strongly", "fair", "processes", "for",
}

// agentAt gives the name of an agent that text starts with, or "".
func agentAt(text string) string {
	name := wordAt(text, false)
	// A name may end in these signs, but here they start an operator.
	if rest := text[max(len(name)-1, 0):]; strings.HasPrefix(rest, "!=") || strings.HasPrefix(rest, "-@") {
		name = name[:max(len(name)-1, 0)]
	}
	if !isUpper(name) {
		return ""
	}
	return name
}

// scanObserved reads @, the name of an agent, and the bracket before any arguments.
func (l *scanner) scanObserved() error {
	name := agentAt(l.rest()[len("@"):])
	if name == "" {
		return l.errorf(l.at, `found "@" without the name of an agent right after it, as in @Critical`)
	}
	l.emit(tokenPunct, "@", false)
	l.emit(tokenAgent, name, true)
	if strings.HasPrefix(l.rest(), "(") {
		l.push(inData, ")")
		l.emit(tokenAttached, "(", false)
	}
	return nil
}

// runsWord reads a word of a formula that is no keyword of the mu-calculus.
func (l *scanner) runsWord(word string) {
	switch {
	case word == "ltl" && (l.previous().Text == "|=" || len(l.tokens) == 0):
		l.runs = true
	case !l.runs || !slices.Contains(runsKeywords, word):
		l.emit(tokenWord, word, false)
		return
	case word == "assuming":
		l.assuming = true
	case word == "for" && l.assuming && len(l.stack) == 1:
		l.top().mode = inData
	}
	l.emit(tokenKeyword, word, false)
}

// endsAssumption reports whether the next sign is a comma between assumptions, and not between the binders of one.
func (l *scanner) endsAssumption() bool {
	after, isComma := strings.CutPrefix(l.rest(), ",")
	if !isComma || !l.assuming || len(l.stack) > 1 || l.inHead() {
		return false
	}
	after = afterBlank(after)
	word := wordAt(after, true)
	return l.top().mode == inFormula || (word == "fair" || word == "strongly") && !endsPattern("for", after[len(word):])
}
