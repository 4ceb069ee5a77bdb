package ccs

// Models that were translated from programs of threads.

import (
	"context"

	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/interference"
	"ccscheck/internal/front/svl/translate"
	"ccscheck/internal/lang/program"
	"ccscheck/mucalc"
)

func isThreads(name string) bool { return extension(name) == ".svl" }

func translateThreads(ctx context.Context, file program.File, opts Options) (*translate.Model, error) {
	f, err := svl.Load(ctx, file.Source, svl.Options{Constants: opts.Constants, SpareConstants: opts.SpareConstants})
	if err != nil {
		return nil, err
	}
	return translate.File(ctx, f)
}

// Translation gives the model in CCS that a program of threads stands for. For any other model it gives "".
func (m *Model) Translation() string {
	if m.threads == nil {
		return ""
	}
	return m.threads.Source.Text
}

// threadClaims adds to the claims of the translation what only the program knows.
func (m *Model) threadClaims(translated []Claim) (claims []Claim) {
	for _, c := range m.threads.Claims {
		if c.Kind != svl.Reduces {
			if translated[0].generated = c.Kind != svl.Satisfies; c.Kind == svl.Satisfies {
				translated[0].labels = func() []string { return translate.Labels(c.Signals) }
			}
			claims, translated = append(claims, translated[0]), translated[1:]
			continue
		}
		claims = append(claims, Claim{Title: c.Title, Expected: c.Expected, Left: m.idle, decide: func(ctx context.Context) (*mucalc.Formula, error) {
			return reduces(ctx, c)
		}})
	}
	return claims
}

// reduces gives tt or ff, with a note that says why.
func reduces(ctx context.Context, c *svl.Claim) (*mucalc.Formula, error) {
	result, err := interference.Analyse(ctx, c.Program, 0)
	if err != nil {
		return nil, err
	}
	b, verdict := mucalc.NewBuilder(), mucalc.False
	if result.Verdict == interference.Reduces {
		verdict = mucalc.True
	}
	note := mucalc.Note{Text: result.Summary(), Position: c.Pos.Place().String()}
	return b.Build(ctx, b.Note(verdict, func() mucalc.Note { return note }))
}

// IsThreads reports whether the agent is one of a program of threads.
func (a *Agent) IsThreads() bool { return a.threads != nil }
