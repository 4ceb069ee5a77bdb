// Package syntax reads the modelling language into syntax trees.
package syntax

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"ccscheck/internal/diag"
	"ccscheck/internal/limit"
)

// A Unit is a source that has been parsed. It knows where the tokens are.
type Unit struct {
	Source *diag.Source
	spans  []span
}

type span struct{ start, end int32 }

// Pos turns a position of the syntax tree into one of the source.
func (u *Unit) Pos(p lexer.Position) diag.Pos { return diag.Pos{Source: u.Source, Offset: p.Offset} }

// Text gives the tokens between two offsets on one line, without comments.
// If replace is not nil, it may change the token at each offset.
func (u *Unit) Text(from, to int, replace func(offset int, token string) string) string {
	i, _ := slices.BinarySearchFunc(u.spans, from, func(s span, from int) int { return int(s.start) - from })
	var text strings.Builder
	for ; i < len(u.spans) && int(u.spans[i].start) < to; i++ {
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

// ParseFile parses a whole model.
func ParseFile(ctx context.Context, source *diag.Source) (*File, *Unit, error) {
	return parse[File](ctx, source, inStatement, "a statement")
}

// ParseProcess parses a source that is one process.
func ParseProcess(ctx context.Context, source *diag.Source) (*Process, *Unit, error) {
	return parse[Process](ctx, source, inProcess, "a process")
}

// ParseFormula parses a source that is one formula.
func ParseFormula(ctx context.Context, source *diag.Source) (*Formula, *Unit, error) {
	return parse[Formula](ctx, source, inFormula, "a formula")
}

// ParseExpr parses a source that is one data expression.
func ParseExpr(ctx context.Context, source *diag.Source) (*Expr, *Unit, error) {
	return parse[Expr](ctx, source, inData, "an expression")
}

// definition tells participle the token types. The tokens come from parse, which knows the starting mode.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType { return symbols }

func (definition) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("syntax: the lexer needs a starting mode")
}

var grammar = sync.OnceValue(func() *participle.Parser[File] {
	return participle.MustBuild[File](participle.Lexer(definition{}), participle.UseLookahead(0))
})

func parse[Tree File | Process | Formula | Expr](ctx context.Context, source *diag.Source, start mode, wanted string) (*Tree, *Unit, error) {
	l := newScanner(source, start)
	poll := limit.NewPoller(ctx)
	for more := true; more; {
		var err error
		if more, err = l.scanToken(); err != nil {
			return nil, nil, err
		}
		if err := poll.Spend(1); err != nil {
			return nil, nil, err
		}
	}
	tokens, err := lexer.Upgrade(l)
	if err != nil {
		return nil, nil, err
	}
	parser, err := participle.ParserForProduction[Tree](grammar())
	if err != nil {
		return nil, nil, err
	}
	tree, err := parser.ParseFromLexer(tokens)
	if err != nil {
		return nil, nil, l.explain(err, start, wanted)
	}
	unit := &Unit{Source: source, spans: make([]span, 0, len(l.tokens))}
	for _, t := range l.tokens {
		if t.Pos.Line != supplied {
			unit.spans = append(unit.spans, span{int32(t.Pos.Offset), int32(t.Pos.Offset + len(t.Value))})
		}
	}
	return tree, unit, nil
}

func newScanner(source *diag.Source, start mode) *scanner {
	return &scanner{source: source, stack: []frame{{mode: start}}, statements: start == inStatement}
}
