package syntax_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/testkit/chunked"
)

func TestErrors(t *testing.T) {
	chunked.Run(t, "testdata/errors.txt", func(text string) error {
		_, _, err := syntax.ParseFile(t.Context(), &diag.Source{Name: "m.ccs", Text: text}, syntax.Options{})
		return err
	})
}

// A countdown is cancelled when it has been asked a number of times.
type countdown struct {
	context.Context
	asked, allowed int
}

func (c *countdown) Err() error {
	if c.asked++; c.asked > c.allowed {
		return context.Canceled
	}
	return nil
}

// The lexer has asked for the last time before the parser starts, so the last question is the parser's.
func TestParserStopsInsideOneStatement(t *testing.T) {
	for _, text := range []string{
		"P = " + strings.Repeat("tau.", 5000) + "0",
		"P = " + strings.Repeat("0 + ", 5000) + "0",
		"const N = " + strings.Repeat("1 + ", 5000) + "0",
		"prop A = " + strings.Repeat("not ", 10000) + "tt",
	} {
		run := func(text string, allowed int) (int, error) {
			ctx := &countdown{Context: t.Context(), allowed: allowed}
			_, _, err := syntax.ParseFile(ctx, &diag.Source{Text: text}, syntax.Options{})
			return ctx.asked, err
		}
		lexer, _ := run(text+" &", 1<<30)
		all, err := run(text, 1<<30)
		if err != nil || all < lexer+10 {
			t.Fatalf("%.20s: the lexer asked %d times and both %d times, with error %v", text, lexer, all, err)
		}
		allowed := (lexer + all) / 2
		if asked, err := run(text, allowed); !errors.Is(err, context.Canceled) || asked != allowed+1 {
			t.Errorf("%.20s: got %v after %d questions, wanted a stop after %d", text, err, asked, allowed+1)
		}
	}
}
