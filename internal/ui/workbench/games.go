package workbench

import (
	"context"

	"ccscheck/internal/ui/game"
)

func (s *Server) gameRoutes() routes {
	return routes{"game": job(s, s.openGame), "play": quick(s, s.play)}
}

type match struct{ game.Game }

func (m *match) close() { m.Close() }

type gameRequest struct {
	document
	Claim    int    `json:"claim"`
	Replaces string `json:"replaces"`
}

// openGame solves a claim's game, and gives the name of its view.
func (s *Server) openGame(ctx context.Context, r gameRequest, a *answer[string]) error {
	s.games.drop(r.Replaces)
	claim, err := s.loadClaim(ctx, r.document, r.Claim)
	if err != nil {
		return err
	}
	g, err := game.New(ctx, claim, a.exploring(s.opts.Explore))
	if err == nil {
		a.send(s.games.add(&match{g}))
	}
	return err
}

type playRequest struct {
	View    string `json:"view"`
	Choices []int  `json:"choices"`
	// First is the index of the first choice to list.
	First int `json:"first"`
}

func (s *Server) play(ctx context.Context, r playRequest) (game.Turn, error) {
	return use(&s.games, r.View, func(m *match) (game.Turn, error) { return m.PlayFrom(ctx, r.Choices, r.First) })
}
