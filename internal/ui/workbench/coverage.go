package workbench

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/verify"
)

func (s *Server) coverageRoutes() routes {
	return routes{"coverage": job(s, s.cover)}
}

// mostGaps bounds each list of a coverage, unless the whole is asked for.
const mostGaps = 1000

type coverageRequest struct {
	document
	Whole bool `json:"whole"`
}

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
	// Agent is the one whose definition has the prefix.
	Agent string `json:"agent,omitempty"`
}

func gapsOf[Site any](sites []Site, describe func(Site) gap, whole bool) gaps {
	g := gaps{Sites: []gap{}}
	if !whole {
		g.More = max(0, len(sites)-mostGaps)
	}
	for _, s := range sites[:len(sites)-g.More] {
		g.Sites = append(g.Sites, describe(s))
	}
	return g
}

func prefixGap(p verify.PrefixCoverage) gap {
	return gap{p.Position, diag.Shorten(p.Text, longestText), diag.Shorten(p.Agent, longestText)}
}

func agentGap(a verify.AgentCoverage) gap {
	return gap{Position: a.Position, Text: diag.Shorten(a.Name, longestText)}
}

func (s *Server) cover(ctx context.Context, r coverageRequest, a *answer[coverage]) error {
	model, err := s.load(ctx, r.document)
	if err != nil {
		return err
	}
	c := verify.Cover(ctx, verify.Claims(model), verify.Options{Explore: a.exploring(s.opts.Explore)})
	result := coverage{
		Summary: c.Summary(), Complete: c.Complete(),
		Unfired:   gapsOf(c.Unfired(), prefixGap, r.Whole),
		Unentered: gapsOf(c.Unentered(), agentGap, r.Whole),
		Unused:    gapsOf(c.Unused, agentGap, r.Whole),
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
