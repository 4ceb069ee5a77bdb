// Package spec checks the instances of a Linda program against specifications of the
// primitives that each may run. docs/linda-specifications.md defines the language.
package spec

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// An Error is a fault, or a warning, at a place in a specification.
type Error = diag.Error

// A Set holds the specifications of a program's processes. It is a [linda.Monitor].
type Set struct {
	// Warn takes the warnings of a run, one at a time: a process has no file, an error in
	// arithmetic dropped a path, or a view passed a limit. Set it before the first Follow, or leave it nil.
	Warn func(error)

	dir       string
	views     map[string][]*view // by process
	warnings  []*Error
	undecided atomic.Bool

	mutex     sync.Mutex // guards what follows, and calls of Warn
	unchecked map[string]bool
	faulty    map[*syntax.Expr]bool
}

var _ linda.Monitor = (*Set)(nil)

// Load reads each NAME.spec at the root of files, apart from hidden ones. Messages put dir before the
// files' names. The error joins those of all the files; each fault in a text is an *[Error].
func Load(ctx context.Context, files fs.FS, dir string) (*Set, error) {
	parsed, err := syntax.Load(ctx, files, dir)
	if err != nil {
		return nil, err
	}
	s := &Set{dir: dir, views: map[string][]*view{}, unchecked: map[string]bool{}, faulty: map[*syntax.Expr]bool{}}
	poll := limit.NewPoller(ctx)
	for _, file := range parsed {
		s.warnings = append(s.warnings, file.Warnings...)
		for _, tree := range file.Views {
			v, err := compile(poll, tree)
			if err != nil {
				return nil, err
			}
			s.views[file.Process] = append(s.views[file.Process], v)
		}
	}
	return s, nil
}

// Processes gives the names of the processes that have a file, in order.
func (s *Set) Processes() []string { return slices.Sorted(maps.Keys(s.views)) }

// Warnings gives the warnings about the files' texts.
func (s *Set) Warnings() []*Error { return slices.Clone(s.warnings) }

// Undecided reports whether a view has passed a limit and stopped checking an instance.
// The mismatches that were reported are real, but there may be others.
func (s *Set) Undecided() bool { return s.undecided.Load() }

// Follow begins to check an instance. It gives nil if the process has no file. It is safe for concurrent use.
func (s *Set) Follow(instance linda.Instance) linda.Follower {
	views := s.views[instance.Process]
	if views == nil {
		s.warnUnchecked(instance.Process)
		return nil
	}
	f := make(follower, len(views))
	for i, v := range views {
		f[i] = newTrack(s, v, instance)
	}
	return f
}

// A follower has a track for each view, or nil for one that has reported or whose instance is over.
type follower []*track

func (f follower) Observe(event linda.Event) []linda.Mismatch {
	var mismatches []linda.Mismatch
	for i, t := range f {
		if t == nil {
			continue
		}
		if !t.observe(event.Kind, event.Tuple) {
			own := event
			own.Tuple = slices.Clone(event.Tuple)
			mismatches = append(mismatches, linda.Mismatch{Event: own, View: t.view.name, Place: t.view.place(), Expected: t.expected()})
			f[i] = nil
		} else if event.Kind == linda.End {
			f[i] = nil
		}
	}
	return mismatches
}

func (s *Set) warnUnchecked(process string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Warn == nil || s.unchecked[process] {
		return
	}
	s.unchecked[process] = true
	s.Warn(&Error{Message: fmt.Sprintf("the process %s runs unchecked: there is no %s.spec in %s%s",
		process, process, filepath.Clean(s.dir), diag.Suggest(process, maps.Keys(s.views)))})
}

func (s *Set) warnFault(instance linda.Instance, f fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Warn == nil || s.faulty[f.expr] {
		return
	}
	s.faulty[f.expr] = true
	s.Warn(diag.Errorf(f.expr.Pos, "%s, so %s drops this path", f, instance))
}

func (s *Set) warnUndecided(instance linda.Instance, v *view, reason string) {
	s.undecided.Store(true)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Warn != nil {
		s.Warn(diag.Errorf(v.pos, "the view %s no longer checks %s: %s", v.name, instance, reason))
	}
}
