package ccs

// States as structures, for the views that name their parameters and mark what has changed.

import (
	"ccscheck/internal/draw/scene"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/lts"
)

// A Scene is a state as ccscheck's own views need it. Its contents may change from release to release.
type Scene = scene.State

// Scene is [Walker.Text] as a structure.
func (w *Walker) Scene(s lts.State) *Scene { return w.scene(w.states[s], w.describe(w.states[s])) }

// Scene is [Space.Text] as a structure. It is nil once the space is closed.
func (s *Space) Scene(state lts.State) *Scene {
	if s.network == nil {
		return nil
	}
	v, t := s.firstReached(state)
	return v.scene(t, v.describe(t))
}

// scene gives each component its place as its lane.
func (v speaker) scene(t term.Term, described front.Description) *Scene {
	if described.Facts != nil {
		return &Scene{Facts: described.Facts}
	}
	s := &Scene{}
	if len(described.Text) <= scene.ShortWidth {
		s.Around = v.store.Around(t)
	}
	for i, component := range v.store.Components(t) {
		c := scene.Component{Lane: i, Call: v.call(component)}
		if c.Call == nil {
			c.Text = v.store.Text(component)
		}
		s.Components = append(s.Components, c)
	}
	return s
}

// call gives nil for a component that is at no call.
func (v speaker) call(component term.Term) *scene.Call {
	agent := v.store.Agent(component)
	if agent == "" {
		return nil
	}
	return &scene.Call{Agent: agent, Params: v.store.Params(component), Args: v.store.Args(component)}
}
