package main

import (
	"context"
	"slices"
	"sync"

	"ccscheck/linda"
)

// A sliceSpace is the tuple space that one would write first: a slice under a mutex.
type sliceSpace struct {
	mu      sync.Mutex
	changed sync.Cond
	tuples  []linda.Tuple
}

func newSliceSpace() *sliceSpace {
	s := &sliceSpace{}
	s.changed.L = &s.mu
	return s
}

func (s *sliceSpace) Out(_ context.Context, tuple ...linda.Field) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tuples = append(s.tuples, slices.Clone(tuple))
	s.changed.Broadcast()
	return nil
}

func (s *sliceSpace) In(_ context.Context, template ...linda.Field) (linda.Tuple, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if at := slices.IndexFunc(s.tuples, linda.Tuple(template).Matches); at >= 0 {
			found := s.tuples[at]
			s.tuples = slices.Delete(s.tuples, at, at+1)
			return found, nil
		}
		s.changed.Wait()
	}
}
