package ccs

import (
	"context"
	"errors"

	"ccscheck/ccs/internal/network"
	"ccscheck/internal/explore"
	"ccscheck/lts"
)

// A Space is an agent's state space, explored as far as it has been asked for.
// Several questions can share one. It belongs to one goroutine at a time.
type Space struct {
	agent   *Agent
	opts    ExploreOptions
	network *network.Network
	search  *explore.Search
	keyOf   func(lts.State) explore.Key
	latest  *lts.LTS
	err     error
}

// Space gives a space in which nothing is explored yet. Close it to free its memory promptly.
func (a *Agent) Space(opts ExploreOptions) *Space { return &Space{agent: a, opts: opts} }

// Explore goes on until at least the given number of states are explored, or
// all are, and gives the LTS so far. Errors are those of [Agent.Explore], and final.
func (s *Space) Explore(ctx context.Context, states int) (*lts.LTS, error) {
	if s.err != nil || s.latest != nil && (s.latest.Complete() || s.latest.Explored() >= states) {
		return s.latest, s.err
	}
	s.latest = nil
	if s.search == nil {
		if s.network, s.err = s.agent.compile(ctx); s.err != nil {
			return nil, s.err
		}
		opts := s.opts.internal()
		opts.Store = true
		s.search = explore.New(s.network, opts)
		s.keyOf = s.search.Key
	}
	s.err = s.search.RunTo(ctx, states)
	if s.err != nil && !errors.Is(s.err, lts.ErrMaxStates) {
		s.Close()
		return nil, s.err
	}
	var err error
	if s.latest, err = s.search.LTS(ctx); err != nil {
		s.err = &lts.StoppedError{Cause: err, Seen: s.search.Size()}
	}
	return s.latest, s.err
}

// Close frees what the exploration holds. Each LTS that it gave stays valid.
func (s *Space) Close() {
	if s.search != nil {
		s.search.Discard()
	}
	s.search, s.network, s.latest = nil, nil, nil
	if s.err == nil || errors.Is(s.err, lts.ErrMaxStates) {
		s.err = errors.New("ccs: the space is closed")
	}
}
