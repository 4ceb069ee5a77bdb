package syntax

// The tokens of a file with the part that each plays, for laying the file out. The same sign plays different
// parts in the lexer's different modes, so this is known only here.

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

// A Piece is a token, with the part that it plays.
type Piece struct {
	parsing.Token
	Plays Part
	// Supplied marks a semicolon that is not in the text. Its offset is that of the next token.
	Supplied bool
}

// A Part is what a token does in its place.
type Part uint8

// The parts.
const (
	PartPlain       Part = iota // a name, a literal, or an operator or keyword that has no other part
	PartOpen                    // a bracket that starts an operand
	PartAttached                // a bracket that continues one: arguments, indices or a relabelling
	PartClose                   // a closing bracket
	PartModalClose              // the end of a modality
	PartSign                    // ' or @, or the - or = before one operand
	PartSuffix                  // * or + in a path, or the = of max=
	PartLink                    // a field's dot, the dots of a range, or the / of a renaming
	PartStep                    // the dot of a prefix or in a path
	PartComma                   // between the items of a list
	PartColon                   // after a title, a key, or what has a domain
	PartEnd                     // a semicolon
	PartEquals                  // the = that gives a name its meaning
	PartRelation                // |=, ~, ~~ or <= in a claim
	PartClause                  // by, fairly, assuming, for, or the if of a comprehension
	PartChoice                  // + between processes
	PartComposition             // | between processes
	PartConnective              // and, or, =>, until, leads
	PartIf                      // of a conditional
	PartThen                    // its second keyword
	PartElse                    // and its third
	PartBinder                  // sum, par, let, forall, exists, nu, mu
	PartBinderDot               // the dot that ends a binder's head
)

// Pieces gives the tokens of a file. Their parts are right if the file parses.
func Pieces(ctx context.Context, source *diag.Source, opts Options) ([]Piece, error) {
	r := newReader(ctx, source, inStatement, opts)
	var modes []mode
	for more := true; more; {
		m := r.top().mode
		var err error
		if more, err = r.scanToken(); err != nil {
			return nil, err
		}
		if len(r.tokens) > parsing.MaxTokens {
			return nil, parsing.TooLong(r.pos(r.previous().Offset))
		}
		if err := r.poll.Spend(16); err != nil {
			return nil, err
		}
		for len(modes) < len(r.tokens) {
			modes = append(modes, m)
		}
	}
	// A later dot can make a name a keyword, so the parts are given only now.
	pieces := make([]Piece, len(r.tokens))
	var before Piece
	for i, t := range r.tokens {
		p := Piece{Token: t, Plays: partOf(t, modes[i], before), Supplied: t.Kind == tokenSupplied}
		if i >= 2 && r.tokens[i-2].Kind == tokenEquation {
			p.Plays = PartSuffix
		}
		// These kinds say how the token was written, and its part says the rest.
		if t.Kind == tokenSupplied || t.Kind == tokenAttached {
			p.Kind = tokenPunct
		}
		pieces[i], before = p, p
	}
	return pieces, nil
}

var keywordParts = map[string]Part{
	"by": PartClause, "fairly": PartClause, "assuming": PartClause, "for": PartClause,
	"and": PartConnective, "or": PartConnective, "until": PartConnective, "leads": PartConnective,
	"if": PartIf, "then": PartThen, "else": PartElse,
	"sum": PartBinder, "par": PartBinder, "let": PartBinder, "forall": PartBinder, "exists": PartBinder, "nu": PartBinder, "mu": PartBinder,
}

// endsOperand reports whether an operand of data ends with p.
func (p Piece) endsOperand() bool {
	switch p.Kind {
	case tokenIdent, tokenParameter, tokenAgent, tokenInt, tokenString:
		return true
	case tokenKeyword:
		return p.Text == "true" || p.Text == "false"
	}
	return p.Plays == PartClose
}

// partOf gives the part of a token that was read in mode m.
func partOf(t parsing.Token, m mode, before Piece) Part {
	switch t.Kind {
	case tokenKeyword:
		if t.Text == "if" && m == inData && before.endsOperand() {
			return PartClause
		}
		return keywordParts[t.Text]
	case tokenAttached:
		return PartAttached
	case tokenCloser:
		return PartModalClose
	case tokenDot:
		return PartLink
	case tokenSupplied, tokenSeparator, tokenPunct, tokenOperator:
		return partOfSign(t.Text, m, before)
	}
	return PartPlain
}

// signParts holds the signs whose parts depend on nothing but the mode.
var signParts = [...]map[string]Part{
	inStatement: nil,
	inProcess: {
		"+": PartChoice, "|": PartComposition, ".": PartStep, "[": PartAttached,
		"|=": PartRelation, "~": PartRelation, "~~": PartRelation, "<=": PartRelation,
	},
	inFormula:  {"=>": PartConnective, ".": PartBinderDot, "<": PartOpen, "<<": PartOpen, "[[": PartOpen},
	inActions:  {"/": PartLink},
	inModality: {".": PartStep, "-": PartSign, "*": PartSuffix, "+": PartSuffix},
	inData:     {"=>": PartConnective, ".": PartBinderDot, "..": PartLink},
}

func partOfSign(sign string, m mode, before Piece) Part {
	if part, known := signParts[m][sign]; known {
		return part
	}
	switch sign {
	case "(", "[", "{":
		if continuesOperand(sign, m, before) {
			return PartAttached
		}
		return PartOpen
	case ")", "]", "}":
		return PartClose
	case "'", "@":
		return PartSign
	case ",":
		return PartComma
	case ":":
		return PartColon
	case ";":
		return PartEnd
	}
	switch {
	case m == inData && (sign == "-" || sign == "=") && !before.endsOperand():
		return PartSign
	case sign == "=":
		return PartEquals
	}
	return PartPlain
}

// continuesOperand reports whether a bracket belongs to what comes before it, whether or not it touches that.
func continuesOperand(bracket string, m mode, before Piece) bool {
	switch {
	case before.Kind == tokenKeyword:
		return before.Text == "val" || before.Text == "bag" || before.Text == "map"
	case m == inFormula:
		return bracket == "(" && (before.Kind == tokenName || before.Plays == PartClose)
	}
	return m == inData && before.endsOperand()
}
