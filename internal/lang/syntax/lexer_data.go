package syntax

// The words and dots of data. The words is, with, map, let, forall and exists are not reserved:
// each is a keyword only where a name would be an error.
//
// For the last three that can take long to show. `forall [x] in S` tests an element of a list called
// forall, unless a dot follows. So such a word waits as a head of its frame, and the dot makes it a keyword.

import (
	"slices"
	"strings"
)

func (l *scanner) dataWord(word string) {
	reserved := slices.Contains(dataKeywords, word)
	switch {
	case !reserved:
		l.unreservedWord(word)
		return
	case word == l.top().closer:
		l.pop()
	case word == "if" && !l.operand: // after an operand, it is the test of a comprehension
		l.openOperator()
		l.push(inData, "then")
	}
	l.emit(tokenKeyword, word, word == "true" || word == "false")
}

// afterBlank gives data without the spaces and comments that it starts with.
func afterBlank(text string) string { return text[skipBlank(text, false):] }

// startsWithEquals tells = from == and =>.
func startsWithEquals(text string) bool {
	return strings.HasPrefix(text, "=") && !strings.HasPrefix(text, "==") && !strings.HasPrefix(text, "=>")
}

func (l *scanner) unreservedWord(word string) {
	top, previous, next := l.top(), l.previous(), afterBlank(l.rest()[len(word):])
	startsArgument := top.call && len(top.heads) == 0 && (previous.Kind == tokenAttached || previous.Text == ",")
	kind := tokenIdent
	switch {
	case previous.Kind == tokenDot:
	case l.operand:
		if word == "is" || word == "with" {
			kind = tokenKeyword
		}
	case startsArgument && startsWithEquals(next):
		kind = tokenParameter
	case word == "map" && strings.HasPrefix(next, "{"):
		kind = tokenKeyword
	case word != "let" && word != "forall" && word != "exists":
	case patternFollows(word, next):
		kind = tokenKeyword
		top.heads = append(top.heads, len(l.tokens))
		l.openOperator()
	case strings.HasPrefix(next, "["), numberPatternFollows(word, next), startsWithEquals(next) && !l.inHead():
		top.heads = append(top.heads, len(l.tokens))
	}
	l.emit(kind, word, kind == tokenIdent)
}

// patternFollows reports whether the text after a binder's word starts in a way that could not follow a name.
func patternFollows(binder, text string) bool {
	switch word := wordAt(text, true); word {
	case "":
		return text != "" && strings.ContainsRune(`0123456789"'`, rune(text[0]))
	case "is", "with":
		return endsPattern(binder, text[len(word):])
	default:
		return word == "true" || word == "false" || !slices.Contains(dataKeywords, word)
	}
}

// numberPatternFollows reports whether text starts with a negative number that is a whole pattern.
func numberPatternFollows(binder, text string) bool {
	digits, negative := strings.CutPrefix(text, "-")
	return negative && endsPattern(binder, strings.TrimLeft(digits, "0123456789"))
}

// endsPattern reports whether text starts with what a binder has after its pattern.
func endsPattern(binder, text string) bool {
	if binder == "let" {
		return startsWithEquals(afterBlank(text))
	}
	return wordAt(afterBlank(text), true) == "in"
}

// dropIndexedHead runs when a bracket has closed. If that was opened right after a head, it may show that the head is just a name.
func (l *scanner) dropIndexedHead(opened int) {
	top := l.top()
	if len(top.heads) == 0 {
		return
	}
	last := len(top.heads) - 1
	at := top.heads[last]
	if head := l.tokens[at]; head.Kind == tokenIdent && l.tokens[at+1].Offset == opened && !endsPattern(head.Text, l.rest()) {
		top.heads = top.heads[:last]
	}
}

// inHead reports whether a dot here could end the head of a binder.
func (l *scanner) inHead() bool { return l.top().closer == "." || len(l.top().heads) > 0 }

// dataDot reads the dot of a field, or that of a binder in data. It gives false for any other.
func (l *scanner) dataDot(touching bool) bool {
	top, name := l.top(), wordAt(l.rest()[1:], true)
	tight := touching && l.operand && name != ""
	if tight && (!l.inHead() || l.isField(name)) {
		l.emit(tokenDot, ".", false)
		return true
	}
	if tight {
		l.noFields = append(l.noFields, l.at+len("."))
	}
	if len(top.heads) == 0 {
		return false
	}
	last := len(top.heads) - 1
	if head := &l.tokens[top.heads[last]]; head.Kind == tokenIdent {
		head.Kind = tokenKeyword
		l.openOperator()
	}
	top.heads = top.heads[:last]
	l.emit(tokenPunct, ".", false)
	return true
}
