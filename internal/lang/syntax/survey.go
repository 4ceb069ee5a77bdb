package syntax

// Reads a text that is being edited. After a fault it goes on where the next statement seems to start,
// and it mends the broken one, so that what came before the fault is still declared and resolved.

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

// maxRereading bounds the tokens that a survey scans and parses. After a fault it reads some more than once.
const maxRereading = 4 * parsing.MaxTokens

type surveyor struct {
	*reader
	model *survey.Model
	file  *survey.File
	tree  *File
	probe diag.Pos
	work  int
	stop  error // a bound of the context
}

// Survey is like [ParseFile], but adds the file to a model, with all its faults. Its error is a bound that was reached.
func Survey(ctx context.Context, source *diag.Source, opts Options, model *survey.Model, probe diag.Pos) (*File, *Unit, error) {
	s := &surveyor{reader: newReader(ctx, source, inStatement, opts), model: model, file: &survey.File{Source: source}, tree: &File{}, probe: probe}
	model.Files = append(model.Files, s.file)
	s.file.Tokens = make([]survey.Token, 0, min(len(source.Text)/2, parsing.MaxTokens))
	for s.at < len(source.Text) && !s.exhausted() && len(s.file.Faults) < survey.MaxFaults {
		s.statement()
	}
	if s.exhausted() {
		s.file.Faults = append(s.file.Faults, diag.Faults(parsing.TooLong(s.pos(s.from)))...)
	}
	model.Mentions = slices.Grow(model.Mentions, len(s.file.Tokens)/2)
	model.Partial = model.Partial || s.at < len(source.Text)
	return s.tree, s.unit, s.stop
}

func (s *surveyor) exhausted() bool {
	return s.stop != nil || s.work > maxRereading || s.Spent+s.unit.Tokens()+len(s.tokens) > parsing.MaxTokens
}

// step scans one more token.
func (s *surveyor) step() (more bool, fault error) {
	before := setting{s.top().mode, s.operand, len(s.tokens)}
	more, fault = s.scanToken()
	for _, t := range s.tokens[before.tokens:] {
		if s.pos(t.Offset) == s.probe {
			s.offer(before, t)
		}
	}
	s.work++
	if s.stop == nil {
		s.stop = s.poll.Spend(16)
	}
	return more && !s.exhausted(), fault
}

// A refusal is the token at which the parser stopped, and what it wanted there.
type refusal struct {
	found  parsing.Token
	wanted string
}

var errRefused = errors.New("the parser has refused a token")

// try parses the tokens of one statement.
func (s *surveyor) try(tokens []parsing.Token) (*Statement, refusal) {
	var refused refusal
	p := parser{parsing.Listed(s.poll, s.source, tokens)}
	p.Explain = func(found parsing.Token, wanted string) error {
		refused = refusal{found, wanted}
		return errRefused
	}
	s.work += len(tokens)
	statement := parsing.Need(p.Stream, "a statement", p.maybeStatement)
	p.Expect(";")
	if p.Err == nil {
		return statement, refused
	}
	if !errors.Is(p.Err, errRefused) {
		s.stop = p.Err
	}
	return nil, refused
}

func (s *surveyor) statement() {
	s.from = s.at
	defer func() { s.tokens = s.tokens[:0] }()
	more, fault := s.step()
	for more && (len(s.tokens) == 0 || s.top().mode != inStatement) {
		more, fault = s.step()
	}
	if s.exhausted() {
		s.work = maxRereading + 1
		return
	}
	if len(s.tokens) == 0 && fault == nil {
		return
	}
	tree, refused := s.try(s.tokens)
	switch {
	case s.stop != nil:
	case tree != nil && fault == nil:
		s.keep(tree, survey.Statement{Start: s.tokens[0].Offset, End: s.at}, s.tokens)
	case fault != nil && refused.found.Kind == parsing.End:
		s.recover(fault, s.at)
	default:
		s.recover(s.explain(refused.found, refused.wanted), refused.found.Offset)
	}
}

// recover passes over a statement that has a fault at an offset.
func (s *surveyor) recover(fault error, at int) {
	s.file.Faults = append(s.file.Faults, diag.Faults(fault)...)
	start := at
	if len(s.tokens) > 0 {
		start = s.tokens[0].Offset
	}
	next := s.nextStatement(start, at)
	broken := survey.Statement{Start: start, End: next, Broken: true}
	tree, mended := s.mend(tokensBefore(s.tokens, min(at, next)))
	unread := survey.Span{Start: start, End: next}
	if tree != nil {
		unread.Start = mended
	} else if len(s.tokens) > 0 && s.tokens[0].Text == "import" {
		s.model.Partial = true
	}
	s.file.Unread = append(s.file.Unread, unread)
	s.keep(tree, broken, tokensBefore(s.tokens, next))
	s.at = next
	s.startStatement()
}

func tokensBefore(tokens []parsing.Token, offset int) []parsing.Token {
	for len(tokens) > 0 && tokens[len(tokens)-1].Offset >= offset {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// nextStatement scans on to the end of a statement with a fault. That is a semicolon after the fault, or a line that
// starts like a statement and is indented no further. The fault may be on that line, as in `P = a.` before `Q = 0;`.
func (s *surveyor) nextStatement(start, fault int) int {
	text := s.source.Text
	indent, faultyLine := start-lineStart(text, start), lineStart(text, fault)
	for i := 0; i < len(s.tokens) || s.scanPastFaults(); i++ {
		t, previous := s.tokens[i], s.tokens[max(i-1, 0)]
		switch {
		case t.Kind == tokenSupplied:
		case t.Text == ";" && t.Offset >= fault:
			rest := text[t.End():]
			blank := skipBlank(rest, true)
			if blank == len(rest) || strings.ContainsAny(rest[:blank], "\r\n") || startsStatement(rest[blank:]) {
				return t.End()
			}
		case t.Offset > start && t.Offset >= faultyLine && startsLine(text, t.Offset, indent):
			if startsStatement(text[t.Offset:]) && (previous.Text != "," || !isUpper(t.Text)) {
				return t.Offset
			}
		}
	}
	return len(text)
}

// scanPastFaults adds a token to a broken statement, and reports whether there was one.
func (s *surveyor) scanPastFaults() bool {
	s.skimming = true
	defer func() { s.skimming = false }()
	for known := len(s.tokens); len(s.tokens) == known; {
		if s.top().mode == inStatement || s.depth > parsing.MaxNesting {
			s.startStatement()
			s.scanner.statement, s.top().mode = "", inProcess
		}
		more, fault := s.step()
		switch {
		case !more && fault == nil, s.exhausted():
			return false
		case len(s.tokens) > known:
		case fault != nil && strings.HasPrefix(s.rest(), "/*"):
			return false
		case fault != nil:
			_, size := utf8.DecodeRuneInString(s.rest())
			s.at += size
		}
	}
	return true
}

func lineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

// startsLine reports whether at most so many spaces, and nothing else, come before an offset on its line.
func startsLine(text string, offset, indent int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return offset-len(before) <= indent && (strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r"))
}

// startsStatement reports whether text starts with a statement's keyword, or with the head of an agent or an equation.
func startsStatement(text string) bool {
	word := wordAt(text, false)
	rest := text[len(word):]
	if _, isKeyword := statementModes[word]; isKeyword {
		return !prefixFollows(rest)
	}
	return isUpper(word) && (startsWithEquals(afterBlank(rest)) || paramsAt(rest) != nil || equationFollows(rest))
}

// keep adds a statement to the file. The tree is nil if it could not be mended.
func (s *surveyor) keep(tree *Statement, statement survey.Statement, tokens []parsing.Token) {
	var previous parsing.Token
	for _, t := range tokens {
		if t.Kind != tokenSupplied {
			s.unit.spans = append(s.unit.spans, span{int32(t.Offset), int32(t.End())})
			s.file.Tokens = append(s.file.Tokens, survey.Token{Start: t.Offset, End: t.End(), Kind: surveyKind(previous, t)})
			previous = t
		}
	}
	if statement.End < len(s.source.Text) || !statement.Broken {
		statement.End = max(previous.End(), statement.Start)
	}
	if tree != nil {
		s.tree.Statements = append(s.tree.Statements, tree)
		if tree.Claim != nil {
			statement.Kind = survey.Claim
		}
		if tree.Claim != nil && tree.Claim.Title != nil {
			statement.Title = tree.Claim.Title.Text()
		}
	}
	s.file.Statements = append(s.file.Statements, statement)
}

func surveyKind(previous, t parsing.Token) survey.Kind {
	if t.Text == "_" || previous.Kind == tokenEquation || previous.Kind == tokenKeyword && previous.Text == "by" && t.Kind == tokenWord {
		return survey.Keyword
	}
	switch t.Kind {
	case tokenKeyword, tokenTau:
		return survey.Keyword
	case tokenInt:
		return survey.Number
	case tokenString:
		return survey.String
	case tokenWord:
		return survey.Channel
	case tokenName, tokenIdent, tokenEquation, tokenParameter, tokenAgent:
		return survey.Name
	default:
		return survey.Sign
	}
}
