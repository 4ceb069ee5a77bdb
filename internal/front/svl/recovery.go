package svl

// Parsing a text that is being edited. A statement or a declaration with a fault is passed over.

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/survey"
)

// recovering is what a parser keeps for a survey.
type recovering struct {
	file *survey.File
	// named holds the offsets of the words that were read as names.
	named map[int]bool
	// indent is that of the present declaration.
	indent int
	// closer, unless nil, is a made-up } just before the next declaration. It closes each block that a fault has left open.
	closer *parsing.Token
}

// parseLeniently gives the declarations that have no fault, or have them only inside blocks. It reports whether it read to the end.
func parseLeniently(ctx context.Context, found *recovering) (f *file, whole bool, err error) {
	source := found.file.Source
	p, f := &parser{parsing.NewStream(ctx, source, scan), found}, &file{source: source}
	for p.Token.Kind != parsing.End {
		start, before := p.Token, *f
		p.indent, p.closer = indentOf(source.Text, start.Offset), nil
		p.declaration(f)
		statement := survey.Statement{Start: start.Offset, Broken: p.Err != nil}
		if statement.Broken {
			*f = before
		} else if len(f.claims) > len(before.claims) {
			statement.Kind, statement.Title = survey.Claim, f.claims[len(before.claims)].Title
		}
		p.endDeclaration(start.Offset)
		fault, recoverable := p.fault()
		if recoverable {
			next := p.nextDeclaration(start, diag.OffsetOf(fault))
			p.passOver(fault, start.Offset, next)
		}
		statement.End = p.Token.Offset
		found.file.Statements = append(found.file.Statements, statement)
	}
	if fault, placed := errors.AsType[*diag.Error](p.Err); placed {
		found.file.Faults = append(found.file.Faults, fault)
		return f, false, nil
	}
	return f, true, p.Err
}

// fault gives the stream's error, if parsing may go on after it.
func (p *parser) fault() (fault *diag.Error, recoverable bool) {
	if p.recovering == nil || p.Err == nil {
		return nil, false
	}
	fault, placed := errors.AsType[*diag.Error](p.Err)
	return fault, placed && len(p.file.Faults) < survey.MaxFaults-1 && !p.IsTooLong()
}

// passOver records a fault, and goes on at a later token.
func (p *parser) passOver(fault *diag.Error, from int, next parsing.Token) {
	if p.closer == nil {
		p.file.Faults = append(p.file.Faults, fault)
	}
	to := max(from, next.Offset)
	if next.Kind == parsing.End {
		to = len(p.Source.Text)
	}
	p.file.Unread = append(p.file.Unread, survey.Span{Start: from, End: to})
	p.Err, p.Token = nil, next
}

// scanLeniently is like scan, but passes over what is no token.
func scanLeniently(text string, at int) parsing.Token {
	t := scan(text, at)
	for t.Kind == parsing.Bad {
		if strings.HasPrefix(text[t.Offset:], "/*") {
			return parsing.Token{Offset: len(text)}
		}
		_, size := utf8.DecodeRuneInString(text[t.Offset:])
		t = scan(text, t.Offset+size)
	}
	return t
}

// following gives the next token, after one that may be bad.
func (p *parser) following(t parsing.Token) parsing.Token {
	if t.Kind == parsing.Bad {
		return scanLeniently(p.Source.Text, t.Offset)
	}
	return scanLeniently(p.Source.Text, t.End())
}

// indentOf gives the number of spaces before an offset, or -1 if it does not start its line.
func indentOf(text string, offset int) int {
	before := strings.TrimRight(text[:offset], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, "\r") {
		return -1
	}
	return offset - len(before)
}

// startsDeclaration reports whether a token is the end, or a declaration's word on a line that is indented no further than the last.
func (p *parser) startsDeclaration(t parsing.Token) bool {
	if t.Kind == parsing.End {
		return true
	}
	indent := indentOf(p.Source.Text, t.Offset)
	return 0 <= indent && indent <= max(p.indent, 0) && slices.Contains(topWords, t.Text)
}

// A nesting counts the open brackets.
type nesting struct{ braces, parentheses int }

func (n *nesting) pass(t parsing.Token) {
	switch t.Text {
	case "{":
		n.braces++
	case "}":
		n.braces--
	case "(":
		n.parentheses++
	case ")":
		n.parentheses--
	}
}

// nextDeclaration finds the one after a declaration that has a fault at an offset.
func (p *parser) nextDeclaration(start parsing.Token, fault int) parsing.Token {
	var open nesting
	for t := start; ; {
		open.pass(t)
		next := p.following(t)
		ended := open.braces <= 0 && next.Offset >= fault && (t.Text == ";" || t.Text == "}")
		if p.startsDeclaration(next) || ended && slices.Contains(topWords, next.Text) {
			return next
		}
		t = next
	}
}

// recoverInBlock goes on after a statement of a block, if that has a fault. It reports whether it did.
func (p *parser) recoverInBlock(start parsing.Token) bool {
	fault, recoverable := p.fault()
	if !recoverable {
		return false
	}
	if p.closer != nil {
		unread := &p.file.Unread[len(p.file.Unread)-1]
		unread.Start, p.Err, p.Token = min(unread.Start, start.Offset), nil, *p.closer
		return true
	}
	var open nesting
	t := start
	for !p.startsDeclaration(t) {
		open.pass(t)
		next := p.following(t)
		ended := open.parentheses <= 0 && next.Offset > diag.OffsetOf(fault) && p.separates(t, next)
		if open.braces <= 0 && (next.Text == "}" || ended) {
			p.passOver(fault, start.Offset, next)
			return true
		}
		t = next
	}
	p.passOver(fault, start.Offset, t)
	p.closer = &parsing.Token{Kind: parsing.Sign, Offset: t.Offset - len("}"), Text: "}"}
	p.Token = *p.closer
	return true
}

// separates reports whether one statement seems to end with a token, and another to start with the next.
func (p *parser) separates(t, next parsing.Token) bool {
	starts := next.Kind == parsing.Word && (!slices.Contains(reserved, next.Text) || slices.Contains(statementWords, next.Text))
	goesOn := t.Kind == parsing.Sign && !strings.Contains(")]}", t.Text) || t.Text == "and" || t.Text == "or" || t.Text == "not"
	return starts && (t.Text == ";" || !goesOn && indentOf(p.Source.Text, next.Offset) >= 0)
}
