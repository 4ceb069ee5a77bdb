package lsp

// Deciding claims beside the loop of messages.

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/editor"
	"ccscheck/verify"
)

// A run decides some claims of a view. They share their state spaces, and are stopped together.
type run struct {
	view    *view
	indices []int
	stop    context.CancelFunc
}

// A verdict is what a run found for the claim with some index.
type verdict struct {
	run   *run
	index int
	result
}

// start runs those of some claims that are not running already.
func (s *server) start(v *view, indices []int) {
	indices = slices.DeleteFunc(indices, func(index int) bool { return v.runs[index] != nil })
	if len(indices) == 0 {
		return
	}
	ctx, stop := context.WithCancel(s.session)
	r := &run{v, indices, stop}
	for _, index := range indices {
		v.runs[index] = r
		delete(v.results, index)
	}
	name, content := v.document.name, v.document.text.content
	go s.work(ctx, r, name, content)
}

// stop ends the runs of some claims. What they have yet to report is lost.
func (v *view) stop(indices []int) {
	for _, index := range indices {
		if r := v.runs[index]; r != nil {
			r.stop()
			maps.DeleteFunc(v.runs, func(_ int, other *run) bool { return other == r })
		}
	}
}

// work waits for its turn, and then reports on each claim of a run.
func (s *server) work(ctx context.Context, r *run, name, content string) {
	defer r.stop()
	select {
	case <-ctx.Done():
		return
	case s.turn <- struct{}{}:
	}
	defer func() { <-s.turn }()
	defer debug.FreeOSMemory() // the server may now be idle for hours

	left := r.indices
	report := func(found verify.Result) {
		select {
		case <-ctx.Done():
		case s.verdicts <- verdict{r, left[0], resultOf(found, s.opts.Explain)}:
		}
		left = left[1:]
	}
	_, err := guard(func() (bool, error) { return true, s.decide(ctx, r, name, content, report) })
	for err != nil && len(left) > 0 {
		unread := verify.Result{Title: "the model was not read", Fault: err}
		if limit.Reached(err) {
			unread.Stop, unread.Fault = err, nil
		}
		report(unread)
	}
}

func (s *server) decide(ctx context.Context, r *run, name, content string, report func(verify.Result)) error {
	ctx, stop := context.WithTimeout(ctx, s.opts.Timeout)
	defer stop()
	model, err := ccs.Parse(ctx, name, content, ccs.Options{Files: r.view.imports.files()})
	if err != nil {
		return err
	}
	all := verify.Claims(model)
	picked := make([]verify.Claim, len(r.indices))
	for i, index := range r.indices {
		picked[i] = all[index]
	}
	for found := range verify.Run(ctx, picked, verify.Options{Explore: s.opts.Explore, Method: s.opts.Method}) {
		report(found)
	}
	return nil
}

// record shows a verdict and those that wait behind it, unless a run was stopped or a text that it rests on has changed.
// Each publication holds all of a document's verdicts, so one for each of thousands of quick claims would be too many.
func (s *server) record(first verdict) {
	batch := []verdict{first}
	for range len(s.verdicts) {
		batch = append(batch, <-s.verdicts)
	}
	s.dropStale()
	changed := map[*document]bool{}
	for _, found := range batch {
		if v := found.run.view; v.document.view == v && v.runs[found.index] == found.run {
			delete(v.runs, found.index)
			v.results[found.index] = found.result
			changed[v.document] = true
		}
	}
	for d := range changed {
		s.publish(d)
		s.refreshLenses()
	}
}

// worst gives the status of a statement whose claims have all been decided.
func (v *view) worst(claim editor.Item) (worst verify.Status, decided bool) {
	order := []verify.Status{verify.Passed, verify.Undecided, verify.Failed, verify.Faulty}
	worst = verify.Passed
	for _, index := range claim.Claims {
		r, decided := v.results[index]
		if !decided {
			return worst, false
		}
		if slices.Index(order, r.status) > slices.Index(order, worst) {
			worst = r.status
		}
	}
	return worst, true
}
