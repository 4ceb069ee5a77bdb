package workbench

// The one state that the page shows in full, with the names of its parameters and what has changed.

import (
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
}

// showState shows a state of a graph.
func (s *Server) showState(_ context.Context, r showStateRequest) (scene.View, error) {
	return use(&s.graphs, r.View, func(g *graph) (scene.View, error) {
		after := g.sceneOf(r.State)
		if after == nil {
			return scene.View{}, fmt.Errorf("the graph has no state %d", r.State)
		}
		var before *ccs.Scene
		if r.From != nil && g.walker != nil {
			before = g.sceneOf(*r.From)
		}
		// Outside a run, a component is known only by its place, which a fork or an end would shift.
		if before != nil && len(before.Components) != len(after.Components) {
			before = nil
		}
		return scene.Show(before, after), nil
	})
}

// sceneOf gives nil if there is no such state.
func (g *graph) sceneOf(number lts.State) *ccs.Scene {
	switch {
	case g.walker != nil && int(number) < g.walker.States():
		return g.walker.Scene(number)
	case int(number) < len(g.classes):
		return g.space.Scene(g.classes[number].first)
	}
	return nil
}

type showStopRequest struct {
	View  string `json:"view"`
	Since int    `json:"since"`
	Taken int    `json:"taken"`
}

// showStop shows the state after Taken steps of the trace that was followed, and marks what has changed since an earlier count.
func (s *Server) showStop(ctx context.Context, r showStopRequest) (scene.View, error) {
	return use(&s.graphs, r.View, func(g *graph) (scene.View, error) {
		if g.walker == nil || r.Since < 0 || r.Since > r.Taken || r.Taken > len(g.followed) {
			return scene.View{}, fmt.Errorf("steps %d to %d are not among the %d that were followed", r.Since, r.Taken, len(g.followed))
		}
		var scenes [2]*ccs.Scene
		for i, taken := range []int{r.Since, r.Taken} {
			story, err := g.retell(ctx, taken)
			if err != nil {
				return scene.View{}, err
			}
			scenes[i] = story.Scene
		}
		return scene.Show(scenes[0], scenes[1]), nil
	})
}

// retell gives the story of the first steps of the trace that was followed.
func (g *graph) retell(ctx context.Context, taken int) (*ccs.Story, error) {
	story, err := g.walker.Retell(ctx, g.followed[:taken], g.told)
	g.told = taken
	return story, err
}
