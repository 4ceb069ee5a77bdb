package ccs

import "context"

// BySymmetry is a placeholder. Whoever writes the real one deletes this file.
func (a *Agent) BySymmetry(context.Context, Question) (*Agent, error) {
	return nil, &UnfitError{"not built yet"}
}
