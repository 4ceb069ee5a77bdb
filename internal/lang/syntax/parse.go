// Package syntax reads the modelling language into syntax trees.
package syntax

import (
	"context"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

// A Unit is a source that has been parsed. It knows where the tokens are.
type Unit struct {
	Source *diag.Source
	spans  []span
}

type span struct{ start, end int32 }

// Pos turns a position of the syntax tree into one of the source.
func (u *Unit) Pos(p Position) diag.Pos { return diag.Pos{Source: u.Source, Offset: p.Offset} }

// Text gives the tokens between two offsets on one line, without comments.
// If replace is not nil, it may change the token at each offset.
func (u *Unit) Text(from, to int, replace func(offset int, token string) string) string {
	var text strings.Builder
	for i := u.before(from); i < len(u.spans) && int(u.spans[i].start) < to; i++ {
		s := u.spans[i]
		if text.Len() > 0 && u.spans[i-1].end < s.start {
			text.WriteByte(' ')
		}
		token := u.Source.Text[s.start:s.end]
		if replace != nil {
			token = replace(int(s.start), token)
		}
		text.WriteString(token)
	}
	return text.String()
}

// before counts the tokens that start before an offset.
func (u *Unit) before(offset int) int {
	i, _ := slices.BinarySearchFunc(u.spans, offset, func(s span, offset int) int { return int(s.start) - offset })
	return i
}

// Count gives the number of tokens between two offsets.
func (u *Unit) Count(from, to int) int { return u.before(to) - u.before(from) }

// Tokens gives the number of tokens in the source.
func (u *Unit) Tokens() int { return len(u.spans) }

// Options adjusts a parse.
type Options struct {
	// SilentT makes t another name for tau, as in the Workbench of the New Century.
	SilentT bool
	// Spent is how many of [parsing.MaxTokens] other files have taken.
	Spent int
	// Fields holds the names of the fields of the model's constructors.
	Fields map[string]bool
	// Parameters holds the names of the parameters of the agents that @ names. Outside processes, they are fields too.
	Parameters map[string]bool
}

// ParseFile parses a whole model. It holds the tokens of one statement at a time.
func ParseFile(ctx context.Context, source *diag.Source, opts Options) (*File, *Unit, error) {
	// Scanning keeps no tree, so a text that may be too long is measured first.
	for r := newReader(ctx, source, inStatement, opts); opts.Spent+len(source.Text) > parsing.MaxTokens && r.at < len(source.Text); {
		if err := r.scan(); err != nil {
			return nil, nil, err
		}
	}
	r, file := newReader(ctx, source, inStatement, opts), &File{}
	for r.at < len(source.Text) || r.top().mode != inStatement {
		part, err := parse(r, "a statement", parser.file)
		if err != nil {
			return nil, nil, err
		}
		file.Statements = append(file.Statements, part.Statements...)
	}
	return file, r.unit, nil
}

// ParseProcess parses a source that is one process.
func ParseProcess(ctx context.Context, source *diag.Source, opts Options) (*Process, *Unit, error) {
	r := newReader(ctx, source, inProcess, opts)
	tree, err := parse(r, "a process", parser.maybeProcess)
	return tree, r.unit, err
}

// ParseFormula parses a source that is what follows the `|=` of a claim.
func ParseFormula(ctx context.Context, source *diag.Source, opts Options) (*Question, *Unit, error) {
	r := newReader(ctx, source, inFormula, opts)
	tree, err := parse(r, "a formula", parser.maybeSatisfied)
	return tree, r.unit, err
}

// ParseExpr parses a source that is one data expression.
func ParseExpr(ctx context.Context, source *diag.Source, opts Options) (*Expr, *Unit, error) {
	r := newReader(ctx, source, inData, opts)
	tree, err := parse(r, "an expression", parser.maybeExpr)
	return tree, r.unit, err
}

// A reader feeds a source to the parser.
type reader struct {
	*scanner
	Options
	start mode
	from  int // the offset at which the scanner's tokens begin
	poll  *limit.Poller
	unit  *Unit
}

func newReader(ctx context.Context, source *diag.Source, start mode, opts Options) *reader {
	r := &reader{Options: opts, start: start, poll: limit.NewPoller(ctx), unit: &Unit{Source: source}}
	r.scanner = r.newScanner()
	return r
}

func (r *reader) newScanner() *scanner {
	l := &scanner{source: r.unit.Source, at: r.from, stack: []frame{{mode: r.start}}, statements: r.start == inStatement, silentT: r.SilentT}
	l.isField = func(name string) bool { return r.Fields[name] || r.Parameters[name] && l.stack[0].mode != inProcess }
	return l
}

// scan reads the tokens of the next statement or, outside a file, all of them.
func (r *reader) scan() error {
	r.from, r.tokens = r.at, r.tokens[:0]
	for more := true; more; {
		var err error
		if more, err = r.scanToken(); err != nil {
			return err
		}
		if r.Spent+r.unit.Tokens()+len(r.tokens) > parsing.MaxTokens {
			return parsing.TooLong(r.pos(r.previous().Offset))
		}
		if err := r.poll.Spend(16); err != nil {
			return err
		}
		if r.statements && r.previous().Text == ";" {
			break
		}
	}
	for _, t := range r.tokens {
		if t.Kind != tokenSupplied {
			r.unit.spans = append(r.unit.spans, span{int32(t.Offset), int32(t.End())})
		}
	}
	return nil
}

// parse reads what [reader.scan] gives as one production, which users know as wanted.
func parse[Tree File | Process | Question | Expr](r *reader, wanted string, maybe func(parser) *Tree) (*Tree, error) {
	if err := r.scan(); err != nil {
		return nil, err
	}
	p := parser{parsing.Listed(r.poll, r.source, r.tokens)}
	p.Explain = r.explain
	tree := maybe(p)
	switch {
	case tree == nil:
		p.Unexpected(wanted)
	case r.statements:
		p.ExpectEnd(wanted)
	default:
		p.ExpectEnd("an operator or the end")
	}
	if p.Err != nil {
		return nil, p.Err
	}
	return tree, nil
}
