// Package watch follows a Linda run from its events, and shows it as it goes.
package watch

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"ccscheck/linda"
)

// A State is what tuple space holds and who waits, after some events. The zero State is that before any.
type State struct {
	// Tuples counts those in the space.
	Tuples int

	piles  map[string]*pile
	newest *pile
	// last has the latest event of each live instance.
	last map[linda.Instance]linda.Event
}

// A pile is the copies of one tuple. Piles are linked in the order of their latest out.
type pile struct {
	text         string
	copies       int
	newer, older *pile
}

// Apply takes the next event.
func (s *State) Apply(e linda.Event) {
	if s.last == nil {
		s.piles, s.last = map[string]*pile{}, map[linda.Instance]linda.Event{}
	}
	request := s.last[e.Instance].Kind
	s.last[e.Instance] = e
	switch {
	case e.Refused, e.Kind == linda.End, e.Kind == linda.Crash:
		delete(s.last, e.Instance)
	case e.Kind == linda.Out, e.Kind == linda.Return:
		s.add(e.Tuple.String())
	case e.Kind == linda.Got && (request == linda.In || request == linda.Inp):
		s.remove(e.Tuple.String())
	}
}

func (s *State) add(text string) {
	p := s.piles[text]
	if p == nil {
		p = &pile{text: text}
		s.piles[text] = p
	} else {
		s.unlink(p)
	}
	if p.newer, p.older, s.newest = nil, s.newest, p; p.older != nil {
		p.older.newer = p
	}
	p.copies++
	s.Tuples++
}

func (s *State) remove(text string) {
	p := s.piles[text]
	if p == nil { // a history need not show where its tuples came from
		return
	}
	s.Tuples--
	if p.copies--; p.copies == 0 {
		s.unlink(p)
		delete(s.piles, text)
	}
}

func (s *State) unlink(p *pile) {
	if p.older != nil {
		p.older.newer = p.newer
	}
	if p.newer != nil {
		p.newer.older = p.older
	} else {
		s.newest = p.older
	}
}

// Contents gives each distinct tuple with the number of its copies, newest first.
func (s *State) Contents() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for p := s.newest; p != nil && yield(p.text, p.copies); p = p.older {
		}
	}
}

// Live counts the instances that have started and not ended.
func (s *State) Live() int { return len(s.last) }

// Waiting gives the ins and reads that have no answer yet, oldest first.
func (s *State) Waiting() []linda.Event {
	waiting := slices.DeleteFunc(slices.Collect(maps.Values(s.last)), func(e linda.Event) bool {
		return e.Kind != linda.In && e.Kind != linda.Read
	})
	slices.SortFunc(waiting, func(a, b linda.Event) int { return cmp.Compare(a.Line, b.Line) })
	return waiting
}
