package evidence

import "ccscheck/internal/draw/scene"

// ViewOf lays out all of a state, with a row for each component.
func ViewOf(s *State) scene.View { return scene.List(nil, s.scene, true) }
