package program

// The resolver goes on after a fault, so that one run reports several.

import (
	"errors"
	"iter"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
)

// maxFaults is how many faults one run reports.
const maxFaults = 10

func (p *Program) full() bool {
	return len(p.faults) >= maxFaults && p.surveying == nil || p.stop != nil
}

// halted counts some work, and reports whether there is no use in resolving further.
func (p *Program) halted(work int) bool {
	if p.stop == nil {
		p.stop = p.poll.Spend(16 * (1 + work))
	}
	return p.full()
}

func (p *Program) fault(e *diag.Error) {
	if !p.full() {
		p.faults = append(p.faults, e)
	}
}

// refuse ends the resolving at a limit.
func (p *Program) refuse(err error) {
	if p.stop == nil {
		p.stop = err
	}
}

// errorf records a fault. It returns an expression that is never evaluated.
func (w *walker) errorf(at syntax.Position, format string, args ...any) *node {
	if !w.full() {
		w.faults = append(w.faults, diag.Errorf(w.unit.Pos(at), format, args...))
	}
	return faulty()
}

func (w *walker) suggest(name string, known iter.Seq[string]) string {
	if w.full() || len(w.faults) >= maxFaults {
		return ""
	}
	madeUp := func(other string) bool { return slices.Contains(w.unit.Source.MadeUp, other) }
	return diag.Suggest(name, slices.Values(slices.DeleteFunc(slices.Collect(known), madeUp)))
}

func (p *Program) twice(kind, name string, first, second diag.Pos) {
	if !p.full() {
		p.faults = append(p.faults, diag.Errorf(second, "the %s %s is defined twice", kind, name).Also(first, "this is its first definition"))
	}
}

func (w *walker) arity(at syntax.Position, what, noun string, wanted, found int, declared diag.Pos) {
	if wanted == found || w.full() {
		return
	}
	fault := diag.Errorf(w.unit.Pos(at), "the %s takes %s, but has %d here", what, diag.Count(wanted, noun), found)
	if declared.Source != nil {
		fault = fault.Also(declared, "it is declared here")
	}
	w.faults = append(w.faults, fault)
}

// takeFaults gives the faults so far as one error, by file and then by position, and forgets them.
func (p *Program) takeFaults() error {
	faults, stop := p.faults, p.stop
	p.faults, p.stop = nil, nil
	if stop != nil {
		return stop
	}
	files := make([]string, len(faults))
	for i, f := range faults {
		files[i] = f.File
	}
	slices.SortStableFunc(faults, func(a, b *diag.Error) int {
		return slices.Compare([]int{slices.Index(files, a.File), a.Line, a.Column}, []int{slices.Index(files, b.File), b.Line, b.Column})
	})
	all := make([]error, len(faults))
	for i, f := range faults {
		all[i] = f
	}
	return errors.Join(all...)
}
