package ccs

import "context"

// ByPartialOrder is a placeholder. Whoever writes the real one deletes this file.
func (a *Agent) ByPartialOrder(context.Context, Question) (*Agent, error) {
	return nil, &UnfitError{"not built yet"}
}
