package translate

// A translated file, as a front end gives it.

import (
	"context"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/interference"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// Main is the agent of the program itself.
const Main = string(behaviour)

// Read is the front end of programs of threads.
func Read(ctx context.Context, file program.File, opts front.Options) (front.Model, error) {
	f, err := svl.Load(ctx, file.Source, svl.Options{Constants: opts.Constants, SpareConstants: opts.Spare})
	if err != nil {
		return nil, err
	}
	m, err := translateFile(ctx, f)
	if err != nil {
		return nil, err
	}
	return m, nil
}

type model struct {
	// source maps its positions to those of the file.
	source *diag.Source
	// claims has the file's claims. The source has the same, but for those of the kind Reduces.
	claims []*svl.Claim

	places  map[string]*place
	systems map[string]*system
	// formulas holds the spans of the source that the user wrote.
	formulas [][2]int
	// fairer has the formula with `fairly`, for each claim that could have that word and does not.
	fairer map[*svl.Claim]*diag.Source
}

func (m *model) Translation() front.Translation {
	return front.Translation{File: program.File{Source: m.source}, Entries: []string{Main}, Printable: true, Rests: true}
}

func (m *model) Claims(int) (claims []front.Claim) {
	translated := 0
	for _, c := range m.claims {
		if c.Kind == svl.Reduces {
			claims = append(claims, reduction(c))
			continue
		}
		claim := front.Claim{Index: translated, Generated: c.Kind != svl.Satisfies, Fairer: m.fairer[c]}
		if c.Kind == svl.Satisfies {
			claim.Labels = func() []string { return labels(c.Signals) }
		}
		claims = append(claims, claim)
		translated++
	}
	return claims
}

// reduction gives the claim that a program reduces to a function, which its text decides.
func reduction(c *svl.Claim) front.Claim {
	decide := func(ctx context.Context, maxStates int) (front.Decision, error) {
		result, err := interference.Analyse(ctx, c.Program, maxStates)
		if err != nil {
			return front.Decision{}, err
		}
		decision := front.Decision{Verdict: lts.False, Reason: result.Summary(), Position: c.Pos.Place().String()}
		if result.Verdict == interference.Reduces {
			decision.Verdict = lts.True
		}
		return decision, nil
	}
	return front.Claim{Pos: c.Pos, Title: c.Title, Expected: c.Expected, Decide: decide}
}

func (m *model) Generated(pos diag.Pos) bool {
	holds := func(span [2]int) bool { return span[0] <= pos.Offset && pos.Offset < span[1] }
	return pos.Source == m.source && !slices.ContainsFunc(m.formulas, holds)
}
