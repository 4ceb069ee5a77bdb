// Package verify decides the claims of a model, as `ccscheck verify` does. The command is built on it.
//
// A test needs only [Check]:
//
//	func TestProtocol(t *testing.T) {
//		if err := verify.Check(t.Context(), "protocol.ccs", verify.Options{}); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// [File] gives each claim's [Result], and [Run] gives results one by one, for claims from anywhere.
// The context bounds the time, and lts.WithMaxMemory the memory.
//
// The structs of this package gain fields, so name the fields that you set.
package verify

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"time"

	"ccscheck/ccs"
	runner "ccscheck/internal/analysis/verify"
)

// Options adjusts how claims are decided. The zero Options is the command without flags.
// Only Load changes a verdict, though another option may let a bound be reached.
type Options struct {
	// Load is for reading the file; its Constants are the command's -D. [Run] reads none.
	Load ccs.Options
	// Only, if not nil, picks the claims of a file whose titles it matches.
	Only *regexp.Regexp
	// Explore holds --workers and --max-states.
	Explore ccs.ExploreOptions
	// Explain says which claims get evidence.
	Explain Explain
	// Certify has a separate checker check each verdict again.
	Certify bool
	// Compositional is short for the Method of that name.
	Compositional bool
	// Method is Auto unless it is set. Seed starts random search.
	Method Method
	Seed   uint64
	// ClaimTimeout, unless 0, bounds the time of each claim.
	ClaimTimeout time.Duration
	// Strict has [Check] fail on a warning too.
	Strict bool
	// Decided, unless nil, is given the verdict of the claim with some index as soon as that is known, before any evidence.
	// It is for a caller that may not wait for the result. It may be called again for a claim, and out of turn.
	Decided func(claim int, r Result)
}

// A Method is a way to decide claims. docs/methods.md describes them. Its method Validate refuses an unknown one.
type Method = runner.Method

// The methods. One that would not keep a claim's answer gives way to Direct.
const (
	Auto           = runner.Auto
	Direct         = runner.Direct
	Symmetry       = runner.Symmetry
	PartialOrder   = runner.PartialOrder
	BothReductions = runner.BothReductions
	Compositional  = runner.Compositional
	Random         = runner.Random
)

// Explain says which claims get evidence.
type Explain int

// The choices. ExplainAll is the command's --evidence. ExplainFalse adds to the failed claims those that are false as expected.
const (
	ExplainFailed Explain = iota
	ExplainAll
	ExplainNone
	ExplainFalse
)

// Check decides the claims of a file, or of the built-in model that example:NAME stands for.
// It gives nil only if there are some, and all pass. Otherwise the error has each of the others, with its evidence.
func Check(ctx context.Context, name string, opts Options) error {
	model, err := ccs.Load(ctx, name, opts.Load)
	if err != nil {
		return err
	}
	results, warnings := decide(ctx, model, opts), model.Warnings()
	if len(results) == 0 {
		return fmt.Errorf("%s has no claim to check", name)
	}
	var failures []error
	for _, r := range results {
		failures, warnings = append(failures, r.Err()), append(warnings, r.Warnings...)
	}
	if opts.Strict {
		for _, w := range warnings {
			failures = append(failures, fmt.Errorf("warning: %w", w))
		}
	}
	return errors.Join(failures...)
}

// File decides the claims of a file, and gives their results in order. Its error says that the file could not be read.
func File(ctx context.Context, name string, opts Options) ([]Result, error) {
	model, err := ccs.Load(ctx, name, opts.Load)
	if err != nil {
		return nil, err
	}
	return decide(ctx, model, opts), nil
}

func decide(ctx context.Context, model *ccs.Model, opts Options) []Result {
	return slices.Collect(Run(ctx, Pick(Claims(model), opts.Only), opts))
}

// Run decides claims in order, and yields each result when it has it. Claims about one agent share its state space.
func Run(ctx context.Context, claims []Claim, opts Options) iter.Seq[Result] {
	inner := make([]runner.Claim, len(claims))
	for i, c := range claims {
		inner[i] = c.question
		inner[i].Title, inner[i].Expected = c.Title, c.Expected
	}
	settings := runner.Options{
		Explore: opts.Explore, Certify: opts.Certify, Method: opts.Method, Seed: opts.Seed, ClaimTimeout: opts.ClaimTimeout,
		ExplainFailed: opts.Explain != ExplainNone, ExplainPassed: opts.Explain == ExplainAll, ExplainFalse: opts.Explain == ExplainFalse,
	}
	if opts.Decided != nil {
		settings.Decided = func(i int, o runner.Outcome) { opts.Decided(i, resultOf(inner[i], o, opts)) }
	}
	if opts.Compositional && opts.Method == "" {
		settings.Method = Compositional
	}
	return func(yield func(Result) bool) {
		for claim, outcome := range runner.Run(ctx, inner, settings) {
			if !yield(resultOf(claim, outcome, opts)) {
				return
			}
		}
	}
}
