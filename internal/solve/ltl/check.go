package ltl

import (
	"context"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// Options adjusts [Check]. No option changes a verdict.
type Options struct {
	// Explain asks for the run behind the verdict false.
	Explain bool
	// Certify has a separate checker check the verdict. If it disagrees, Check returns an error, and has a bug.
	Certify bool
	// Workers is the number of goroutines; 0 means one for each core.
	Workers int
}

// A Result is the answer of [Check].
type Result struct {
	Verdict lts.Verdict
	// Run is nil unless it was asked for, and made before any bound was reached.
	Run *Run
	// Blame leads from the formula down to a part of it that fails on Run, in the state At.
	Blame []*Formula
	At    lts.State
	// Certified is false unless that was asked for, and done before any bound was reached.
	Certified bool
}

// Check decides whether every fair run of a system satisfies f.
//
// With a frontier, the verdict is False if a run in the explored part breaks f, and True if
// no run that may yet break it comes to the frontier. The error may be [ErrTooLarge].
func Check(ctx context.Context, s *System, f *Formula, opts Options) (Result, error) {
	var result Result
	err := result.decide(ctx, s, f, opts)
	if err == nil && opts.Certify && result.Verdict != lts.Undecided {
		err = certifyVerdict(ctx, s, f, result.Run)
		result.Certified = err == nil
	}
	if !opts.Explain {
		result.Run, result.Blame = nil, nil
	}
	// A bound may take the run or the certificate, but not the verdict.
	if err != nil && (result.Verdict == lts.Undecided || !limit.Reached(err)) {
		return Result{}, err
	}
	return result, nil
}

func (r *Result) decide(ctx context.Context, s *System, f *Formula, opts Options) error {
	p, err := newProduct(ctx, s, f)
	defer p.free()
	if err != nil {
		return err
	}
	end, err := p.reach()
	if err != nil {
		return err
	}
	wanted := opts.Explain || opts.Certify
	var components [][]vertex
	if end == 0 {
		if components, err = p.fairComponents(opts.Workers, wanted); err != nil {
			return err
		}
	}
	if end == 0 && len(components) == 0 {
		if !p.open {
			r.Verdict = lts.True
		}
		return nil
	}
	r.Verdict = lts.False
	if !wanted {
		return nil
	}
	var run *Run
	if end != 0 {
		run, err = p.finiteRun(f, end)
	} else {
		run, err = p.lasso(f, components)
	}
	if err != nil {
		return err
	}
	r.Run = run
	r.Blame, r.At, err = read(p.poll, s, run).blame(f)
	return err
}

// finiteRun gives the run to a vertex without obligations.
func (p *product) finiteRun(f *Formula, end vertex) (*Run, error) {
	path, err := p.pathTo(end)
	if err != nil {
		return nil, err
	}
	steps := p.edges(path)
	return newTrimmer(p.poll, p.system, f).finite(steps, len(steps) < len(path))
}
