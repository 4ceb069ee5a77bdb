package svl

// Resolves a text that is being edited. It goes on after a fault, with the next statement, declaration or claim.
// A fault leaves made-up values behind, so of the faults that could follow from those, it keeps only unknown names.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/survey"
)

// A stage is a part of a file. Each depends on those before it.
type stage uint8

const (
	inDeclarations stage = iota
	inCode
	inClaims
	nowhere
)

// surveying is what a loader keeps for a survey.
type surveying struct {
	survey.Model
	file *survey.File
	// symbols holds what is declared for the whole file, and binders the rest, by offset.
	symbols map[string]survey.Symbol
	binders map[int]survey.Symbol
	// mentioned keeps the code of a macro from being recorded at each use.
	mentioned map[survey.Mention]bool

	// faulty is the first stage with a fault. Certain is the last fault that no other can have caused.
	faulty  stage
	certain error
	inCode  map[string]bool // the words outside claims

	// offered is the start of the statement whose scope is in the offer.
	probe, offered int
}

// Survey reads a file for an editor. The probe is an offset, or is negative. The error is a bound that was reached.
func Survey(ctx context.Context, source *diag.Source, probe int) (*survey.Model, error) {
	found := &recovering{file: &survey.File{Source: source}, named: map[int]bool{}}
	f, whole, err := parseLeniently(ctx, found)
	if err != nil {
		return nil, err
	}
	s := &surveying{
		Model: survey.Model{Files: []*survey.File{found.file}, Partial: !whole}, file: found.file, symbols: map[string]survey.Symbol{},
		binders: map[int]survey.Symbol{}, mentioned: map[survey.Mention]bool{}, faulty: nowhere, probe: probe,
	}
	if len(s.file.Faults) > 0 {
		s.faulty = inCode
	}
	if !whole || slices.ContainsFunc(s.file.Statements, func(d survey.Statement) bool { return d.Broken }) {
		s.faulty = inDeclarations
	}
	s.tokenise(f, found.named)
	s.mentionDefinitions(f)
	l := newLoader(ctx, f)
	l.surveying = s
	l.declareAll()
	r := l.program(nil, nil)
	for _, c := range f.claims {
		r.surveyClaim(c)
	}
	s.mentionSignalsOfFormulas(f)
	s.offerWords()
	if fault, placed := errors.AsType[*diag.Error](l.err); placed {
		s.Faults, l.err = append(s.Faults, fault), nil
	}
	return &s.Model, l.err
}

// settle lets a survey go on after the fault, if any, that some stage has met.
func (l *loader) settle(now stage) {
	s := l.surveying
	if s == nil || l.err == nil || l.size > parsing.MaxTokens {
		return
	}
	fault, placed := errors.AsType[*diag.Error](l.err)
	if !placed {
		return
	}
	if s.faulty >= max(now, inCode) || errors.Is(fault, s.certain) {
		s.Faults = append(s.Faults, fault)
	}
	l.err, s.faulty = nil, min(s.faulty, now)
}

// stopSurely is stop for a fault that no other can have caused.
func (l *loader) stopSurely(fault *diag.Error) {
	l.stop(fault)
	if l.surveying != nil {
		l.surveying.certain = fault
	}
}

// suggests reports whether a fault should look for a name that was meant. That takes time.
func (l *loader) suggests() bool {
	const most = 10
	return l.surveying == nil || len(l.surveying.Faults) < most
}

// surveyClaim resolves a claim once, and about the file's own constants. So one with settings may be misjudged.
func (r *resolver) surveyClaim(c *claim) {
	s := r.surveying
	if faulty := s.faulty; len(c.settings) > 0 {
		s.faulty = inDeclarations
		defer func() { s.faulty = faulty }()
	}
	var at place
	var fixed []Constant
	for _, b := range c.settings {
		r.checkSetting(b)
		s.certain = r.err
		r.settle(inClaims)
		value := append(r.valuesOf(b, at), 0)[0]
		r.settle(inClaims)
		fixed = append(fixed, Constant{b.Name, value})
		at.locals = &scope{name: b.Text, pos: b.Pos, number: value, used: c.used, outer: at.locals}
	}
	r.claim(c, fixed)
	r.settle(inClaims)
}

// tokenise lists the tokens. A word that the parser did not read as a name is a keyword, unless the parser did not read it at all.
func (s *surveying) tokenise(f *file, named map[int]bool) {
	unread := slices.Clone(s.file.Unread)
	for _, c := range f.claims {
		if start := c.Formula.Pos.Offset; c.Kind == Satisfies {
			unread = append(unread, survey.Span{Start: start, End: start + len(c.Formula.Text)})
		}
	}
	slices.SortFunc(unread, func(a, b survey.Span) int { return a.Start - b.Start })
	text := s.file.Source.Text
	for t := scanLeniently(text, 0); t.Kind != parsing.End && len(s.file.Tokens) < parsing.MaxTokens; t = scanLeniently(text, t.End()) {
		for len(unread) > 0 && unread[0].End <= t.Offset {
			unread = unread[1:]
		}
		kind := survey.Sign
		switch {
		case t.Kind == parsing.Number:
			kind = survey.Number
		case t.Kind == parsing.String:
			kind = survey.String
		case t.Kind != parsing.Word:
		case named[t.Offset], len(unread) > 0 && unread[0].Start <= t.Offset && !slices.Contains(reserved, t.Text):
			kind = survey.Name
		default:
			kind = survey.Keyword
		}
		s.file.Tokens = append(s.file.Tokens, survey.Token{Start: t.Offset, End: t.End(), Kind: kind})
	}
	for i := range s.file.Statements {
		d := &s.file.Statements[i]
		if last := s.file.TokenFrom(d.End) - 1; last >= 0 && !d.Broken {
			d.End = max(d.Start, s.file.Tokens[last].End)
		}
	}
}

// isInCode reports whether a word stands anywhere outside the claims. Without a survey, it may.
func (s *surveying) isInCode(word string) bool {
	if s == nil {
		return true
	}
	if s.inCode == nil {
		s.inCode = map[string]bool{}
		for _, t := range s.file.Tokens {
			if d := s.file.StatementAt(t.Start); t.Kind == survey.Name && d != nil && d.Kind != survey.Claim {
				s.inCode[s.file.Source.Text[t.Start:t.End]] = true
			}
		}
	}
	return s.inCode[word]
}
