// Package deadlock asks whether instances that keep to their Linda specifications can all wait for ever.
//
// [Translate] turns a folder of specifications into a CCS model, and [Model.Check] explores it.
// docs/linda-verify.md says what the answer rests on.
package deadlock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
	"ccscheck/lts"
)

// Bounds keep a model finite. Start from [DefaultBounds].
type Bounds struct {
	// An anonymous int ranges from MinInt to MaxInt.
	MinInt, MaxInt int64
	// Instances bounds the evals of a run, and Tuples the tuples in the space at one time.
	Instances, Tuples int
	// Largest bounds the magnitude of a computed integer, and the length of a computed string, in an out.
	// It also bounds a CNT that is not just compared with a constant.
	// If it is 0, it is 1,000 more than the largest constant.
	Largest int64
}

// headroom is how far the default of [Bounds.Largest] is above the largest constant.
const headroom = 1000

// DefaultBounds gives the bounds that the command uses unless it is told otherwise.
func DefaultBounds() Bounds { return Bounds{MinInt: 0, MaxInt: 2, Instances: 16, Tuples: 200} }

// Options adjusts [Translate].
type Options struct {
	Bounds Bounds
	// Dir is put before the names of files in messages.
	Dir string
}

// A Model is the translation of some specifications. Its methods are safe for concurrent use.
type Model struct {
	text, main   string
	bounds       Bounds
	strings      []string
	warnings     []*ccs.Error
	abstractions []string
	// sites holds the position behind each site number from 1, and points that behind each point's name.
	sites  []diag.Pos
	points map[string]diag.Pos
	// hexStrings says that the model has the bytes of each string in hexadecimal.
	hexStrings bool
}

// Translate reads each NAME.spec at the root of files and translates its first view.
// The system starts as one instance of main and an empty space. A fault in a file is a [ccs.Error].
func Translate(ctx context.Context, files fs.FS, main string, opts Options) (*Model, error) {
	switch b := opts.Bounds; {
	case b.MinInt > b.MaxInt:
		return nil, fmt.Errorf("the range %d..%d has no integers", b.MinInt, b.MaxInt)
	case b.Instances < 0 || b.Tuples < 0 || b.Largest < 0:
		return nil, errors.New("a bound cannot be negative")
	}
	specs, err := syntax.Load(ctx, files, opts.Dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, f := range specs {
		names = append(names, f.Process)
	}
	if !slices.Contains(names, main) {
		return nil, errors.New(diag.Printable(fmt.Sprintf("%s has no file %s.spec for the main process%s",
			cmp.Or(opts.Dir, "the folder"), main, diag.Suggest(main, slices.Values(names)))))
	}
	return translate(ctx, specs, main, opts.Bounds)
}

// String gives the model as the text of a .ccs file. Its first claim is that there is no deadlock
// within the bounds, and its second that no bound is met.
func (m *Model) String() string { return m.text }

// Bounds gives the bounds of the model, with the default of Largest filled in.
func (m *Model) Bounds() Bounds { return m.bounds }

// Abstractions says, in a sentence each, how the model's requests may differ from a program's.
func (m *Model) Abstractions() []string { return slices.Clone(m.abstractions) }

// Warnings points at cycles of jumps, and at evals of processes that have no file.
func (m *Model) Warnings() []*ccs.Error { return slices.Clone(m.warnings) }

// A Result is the answer of [Model.Check].
type Result struct {
	// Verdict is True if there is no deadlock, and False if there is one.
	// It is Undecided if none was found, but a path was cut off or the search was stopped.
	Verdict lts.Verdict
	// Size counts what was explored.
	Size lts.Size
	// Trace leads to a deadlock, and Waiting holds the request of each instance that is live there.
	Trace, Waiting []Step
	// Cutoffs holds each bound that a path met, with one place where it did.
	Cutoffs []Cutoff
	// Warnings points at the errors of arithmetic and the dead ends that paths met.
	Warnings []*ccs.Error

	main linda.Instance
}

// A Step is a request of an instance, or its end.
type Step struct {
	// Event has the instance, the kind and the tuple.
	Event linda.Event
	// Got is the tuple that answered the request, or nil if none did.
	Got linda.Tuple
	// Started is the instance that an eval started.
	Started linda.Instance
	// Place is that of the primitive, or of the NIL.
	Place linda.Place
}

// A Cause is a reason to cut a path off.
type Cause string

// The causes. The first three are fields of [Bounds].
const (
	Instances Cause = "instances"
	Tuples    Cause = "tuples"
	Largest   Cause = "largest"
	// Unspecified is an eval of a process that has no file, and so might do anything.
	Unspecified Cause = "unspecified"
)

// A Cutoff is a place where a path was not followed further.
type Cutoff struct {
	Cause Cause
	Place linda.Place
}

// History gives the trace of a deadlock as the events of a run, with the waiting requests last.
// It is nil for any other result.
func (r Result) History() (events []linda.Event) {
	if r.Verdict != lts.False {
		return nil
	}
	add := func(i linda.Instance, kind linda.Kind, tuple linda.Tuple) {
		events = append(events, linda.Event{Line: len(events) + 2, Instance: i, Kind: kind, Tuple: tuple})
	}
	add(r.main, linda.Start, nil)
	for _, step := range slices.Concat(r.Trace, r.Waiting) {
		e := step.Event
		switch add(e.Instance, e.Kind, e.Tuple); {
		case step.Got != nil:
			add(e.Instance, linda.Got, step.Got)
		case e.Kind == linda.Inp || e.Kind == linda.Readp:
			add(e.Instance, linda.None, nil)
		case e.Kind == linda.Eval:
			add(step.Started, linda.Start, nil)
		}
	}
	return events
}
