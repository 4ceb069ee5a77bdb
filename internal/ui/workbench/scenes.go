package workbench

// The one state that the page shows in full, with the names of its parameters, and what steps change.

import (
	"cmp"
	"context"
	"fmt"

	"ccscheck/ccs"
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
		if err := lacks(g, r.State, *cmp.Or(r.From, &r.State)); err != nil {
			return scene.View{}, err
		}
		var before, after *ccs.Scene
		var err error
		// A step of a class need not be one of the state that shows it.
		if _, isWalk := g.(*walk); isWalk && r.From != nil {
			before, after, err = g.scenes(ctx, *r.From, r.State)
		} else {
			after, err = g.scene(ctx, r.State, r.Fate)
		}
		if err != nil {
			return scene.View{}, err
		}
		return scene.List(before, after, r.All), nil
	})
}

type changesRequest struct {
	View string `json:"view"`
	// Steps has pairs of a state and one that it leads to.
	Steps [][2]lts.State `json:"steps"`
}

// mostChanges is the most lines that say what one step changed.
const mostChanges = 3

// changes gives, for each step, a line for each component that it changed.
func (s *Server) changes(ctx context.Context, r changesRequest) ([][]string, error) {
	return use(&s.graphs, r.View, func(g graph) ([][]string, error) {
		if len(r.Steps) > mostStates {
			return nil, errManyStates
		}
		all := [][]string{}
		for _, step := range r.Steps {
			if err := cmp.Or(lacks(g, step[:]...), ctx.Err()); err != nil {
				return nil, err
			}
			before, after, err := g.scenes(ctx, step[0], step[1])
			if err != nil {
				return nil, err
			}
			lines := append([]string{}, scene.Differences(before, after)...)
			if len(lines) > mostChanges {
				lines = append(lines[:mostChanges-1], fmt.Sprintf("and %d more changes", len(lines)-mostChanges+1))
			}
			all = append(all, lines)
		}
		return all, nil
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
