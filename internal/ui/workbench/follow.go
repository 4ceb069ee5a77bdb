package workbench

// Following a trace on the graph of its agent.

import (
	"context"
	"errors"
	"fmt"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// useWalk is [use] for the calls that a quotient cannot answer.
func useWalk[Result any](s *Server, view string, run func(*walk) (Result, error)) (Result, error) {
	return use(&s.graphs, view, func(g graph) (none Result, _ error) {
		if w, isWalk := g.(*walk); isWalk {
			return run(w)
		}
		return none, errors.New("a trace cannot be followed in a quotient")
	})
}

type followRequest struct {
	View  string `json:"view"`
	Steps []step `json:"steps"`
}

// follow gives the states along a trace, from the initial one.
func (s *Server) follow(ctx context.Context, r followRequest) ([]lts.State, error) {
	return useWalk(s, r.View, func(w *walk) ([]lts.State, error) {
		var steps []ccs.Step
		for _, s := range r.Steps {
			steps = append(steps, s.toFollow())
		}
		path, err := w.walker.Follow(ctx, steps)
		states := []lts.State{0}
		w.followed = w.followed[:1]
		for i, m := range path {
			states, w.followed = append(states, m.To), append(w.followed, w.followed[i].then(m))
			if w.arrivals[m.To] == nil {
				w.arrivals[m.To] = w.followed[i+1]
			}
		}
		return states, err
	})
}

type reachedRequest struct {
	View  string `json:"view"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// reached gives the states after the First to the Last step of the trace that was followed, as that run reached them.
func (s *Server) reached(ctx context.Context, r reachedRequest) ([]string, error) {
	return useWalk(s, r.View, func(w *walk) ([]string, error) {
		if r.First < 0 || r.Last >= len(w.followed) || r.Last-r.First >= mostStates {
			return nil, fmt.Errorf("a call takes up to %d of the %d steps that were followed", mostStates, len(w.followed)-1)
		}
		texts := []string{}
		for at := r.First; at <= r.Last; at++ {
			story, err := w.tell(ctx, w.followed[at])
			if err != nil {
				return nil, err
			}
			texts = append(texts, diag.Shorten(story.End, longestText))
		}
		return texts, nil
	})
}
