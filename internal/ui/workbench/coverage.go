package workbench

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/verify"
)

func (s *Server) coverageRoutes() routes {
	return routes{"coverage": job(s, s.cover)}
}

// mostGaps bounds each list of a coverage on the page.
const mostGaps = 1000

type coverage struct {
	Summary  string `json:"summary"`
	Complete bool   `json:"complete"`
	// Stop is the bound that cut it short, and Fault an error in the model.
	Stop      string `json:"stop,omitempty"`
	Fault     string `json:"fault,omitempty"`
	Unfired   gaps   `json:"unfired"`
	Unentered gaps   `json:"unentered"`
	Unused    gaps   `json:"unused"`
}

// gaps lists some parts of a model that no run uses. More counts those that were left out.
type gaps struct {
	Sites []gap `json:"sites"`
	More  int   `json:"more"`
}

type gap struct {
	Position string `json:"position"`
	Text     string `json:"text"`
}

func gapsOf[Site any](sites []Site, describe func(Site) gap) gaps {
	g := gaps{Sites: []gap{}, More: max(0, len(sites)-mostGaps)}
	for _, s := range sites[:len(sites)-g.More] {
		g.Sites = append(g.Sites, describe(s))
	}
	return g
}

func prefixGap(p verify.PrefixCoverage) gap {
	return gap{p.Position, diag.Shorten(p.Text, longestText)}
}
func agentGap(a verify.AgentCoverage) gap { return gap{a.Position, diag.Shorten(a.Name, longestText)} }

func (s *Server) cover(ctx context.Context, d document, a *answer[coverage]) error {
	model, err := s.load(ctx, d)
	if err != nil {
		return err
	}
	c := verify.Cover(ctx, verify.Claims(model), verify.Options{Explore: a.exploring(s.opts.Explore)})
	result := coverage{
		Summary: c.Summary(), Complete: c.Complete(),
		Unfired: gapsOf(c.Unfired(), prefixGap), Unentered: gapsOf(c.Unentered(), agentGap), Unused: gapsOf(c.Unused, agentGap),
	}
	if c.Stop != nil {
		result.Stop = s.opts.Explain(c.Stop)
	}
	if c.Fault != nil {
		result.Fault = c.Fault.Error()
	}
	a.send(result)
	return nil
}
