package workbench

// The one state that the page shows in full, with the names of its parameters and what has changed.

import (
	"context"
	"fmt"

	"ccscheck/internal/draw/scene"
	"ccscheck/lts"
)

type showStateRequest struct {
	View  string    `json:"view"`
	State lts.State `json:"state"`
	// From, if set, is the state whose move the user took to get here.
	From *lts.State `json:"from"`
	// Fate, if set, asks for the state of a class that has it, and not for the first.
	Fate fateKind `json:"fate"`
	// All asks for the components and the items of values that are otherwise left out.
	All bool `json:"all"`
}

// showState shows a state of a graph.
func (s *Server) showState(ctx context.Context, r showStateRequest) (scene.View, error) {
	return use(&s.graphs, r.View, func(g graph) (scene.View, error) {
		if err := lacks(g, r.State); err != nil {
			return scene.View{}, err
		}
		before, after, err := g.scenes(ctx, r)
		if err != nil {
			return scene.View{}, err
		}
		return scene.List(before, after, r.All), nil
	})
}

type showStopRequest struct {
	View  string `json:"view"`
	Since int    `json:"since"`
	Taken int    `json:"taken"`
	All   bool   `json:"all"`
}

// showStop shows the state after Taken steps of the trace that was followed, and marks what has changed since an earlier count.
func (s *Server) showStop(ctx context.Context, r showStopRequest) (scene.View, error) {
	return useWalk(s, r.View, func(w *walk) (scene.View, error) {
		if r.Since < 0 || r.Since > r.Taken || r.Taken >= len(w.followed) {
			return scene.View{}, fmt.Errorf("steps %d to %d are not among the %d that were followed", r.Since, r.Taken, len(w.followed)-1)
		}
		before, err := w.endOf(ctx, w.followed[r.Since])
		if err != nil {
			return scene.View{}, err
		}
		after, err := w.endOf(ctx, w.followed[r.Taken])
		if err != nil {
			return scene.View{}, err
		}
		return scene.List(before, after, r.All), nil
	})
}
