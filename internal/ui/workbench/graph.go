package workbench

// A graph is sent a few states at a time. Only a quotient needs the whole state space.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

func (s *Server) graphRoutes() routes {
	return routes{
		"graph": job(s, s.openGraph), "states": quick(s, s.states), "follow": quick(s, s.follow),
		"reached": quick(s, s.reached), "state": quick(s, s.showState), "stop": quick(s, s.showStop),
	}
}

// The most states of one call, and the most moves and components that are sent of a state.
const mostStates, mostMoves, mostComponents = 1000, 200, 200

// A graph has a walker or a quotient.
type graph struct {
	walker *ccs.Walker
	agent  *ccs.Agent
	// followed is the last trace that was followed, and told the moves of it that the walker need not tell again.
	followed []ccs.Move
	told     int

	space    *ccs.Space
	quotient *lts.LTS
	classes  []class
}

type class struct {
	first lts.State
	size  int
}

func (g *graph) close() {
	if g.space != nil {
		g.space.Close()
	}
}

type graphRequest struct {
	document
	// Agent is a process expression, unless Claim picks the left side of a claim or, with Right, its right side.
	Agent    string         `json:"agent"`
	Claim    *int           `json:"claim"`
	Right    bool           `json:"right"`
	Quotient bisim.Relation `json:"quotient"`
	// Replaces names a view that the page has done with.
	Replaces string `json:"replaces"`
}

type openedGraph struct {
	View    string    `json:"view"`
	Initial lts.State `json:"initial"`
	// States and Classes are counted for a quotient only.
	States  int `json:"states,omitempty"`
	Classes int `json:"classes,omitempty"`
}

func (s *Server) openGraph(ctx context.Context, r graphRequest, a *answer[openedGraph]) error {
	s.graphs.drop(r.Replaces)
	agent, err := s.loadAgent(ctx, r)
	if err != nil {
		return err
	}
	g, opened := &graph{agent: agent}, openedGraph{}
	if r.Quotient == "" {
		g.walker, err = agent.Walker(ctx)
	} else {
		g.space = agent.Space(a.exploring(s.opts.Explore))
		opened, err = g.reduce(ctx, r.Quotient)
	}
	if err != nil {
		g.close()
		return err
	}
	opened.View = s.graphs.add(g)
	a.send(opened)
	return nil
}

func (s *Server) loadAgent(ctx context.Context, r graphRequest) (*ccs.Agent, error) {
	if r.Claim != nil {
		claim, err := s.loadClaim(ctx, r.document, *r.Claim)
		if r.Right && claim.Right != nil {
			return claim.Right, err
		}
		return claim.Left, err
	}
	model, err := s.load(ctx, r.document)
	if err != nil {
		return nil, err
	}
	return model.Agent(ctx, r.Agent)
}

func (g *graph) reduce(ctx context.Context, by bisim.Relation) (openedGraph, error) {
	whole, err := g.space.Explore(ctx, math.MaxInt)
	if err != nil {
		return openedGraph{}, err
	}
	quotient, classOf, err := bisim.Classes(ctx, whole, bisim.Options{By: by})
	if err != nil {
		return openedGraph{}, err
	}
	g.quotient, g.classes = quotient, make([]class, quotient.States())
	for s, c := range slices.Backward(classOf) {
		g.classes[c] = class{lts.State(s), g.classes[c].size + 1}
	}
	return openedGraph{Initial: quotient.Initial(), States: whole.States(), Classes: quotient.States()}, nil
}

type statesRequest struct {
	View   string      `json:"view"`
	States []lts.State `json:"states"`
}

type state struct {
	Number     lts.State `json:"number"`
	Text       string    `json:"text"`
	Components []string  `json:"components,omitempty"`
	// Members counts the states of a class. Text is then that of the first.
	Members int    `json:"members,omitempty"`
	Moves   []move `json:"moves"`
	// More counts the moves that are left out. Fault is an error that keeps them all from being known.
	More  int    `json:"more,omitempty"`
	Fault string `json:"fault,omitempty"`
	// Deadlock is never set for threads, which have no move only when all have ended or stay at a signal.
	Deadlock bool `json:"deadlock,omitempty"`
}

type move struct {
	step
	To    lts.State `json:"to"`
	Fault string    `json:"fault,omitempty"`
}

func (s *Server) states(ctx context.Context, r statesRequest) ([]state, error) {
	return use(&s.graphs, r.View, func(g *graph) ([]state, error) {
		if len(r.States) > mostStates {
			return nil, fmt.Errorf("a call takes up to %d states", mostStates)
		}
		states := []state{}
		for _, number := range r.States {
			switch {
			case g.walker != nil && int(number) < g.walker.States():
				states = append(states, g.walked(ctx, number))
			case int(number) < len(g.classes):
				states = append(states, g.reduced(number))
			default:
				return nil, fmt.Errorf("the graph has no state %d", number)
			}
			last := &states[len(states)-1]
			last.Deadlock = len(last.Moves) == 0 && last.Fault == "" && g.agent.CanDeadlock()
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		return states, nil
	})
}

func (g *graph) walked(ctx context.Context, number lts.State) state {
	s := state{Number: number, Text: diag.Shorten(g.walker.Text(number), longestText), Moves: []move{}}
	components := g.walker.Components(number)
	s.Components = words.Apart(components[:min(len(components), mostComponents)], 200)
	moves, err := g.walker.Moves(ctx, number)
	if s.More = max(0, len(moves)-mostMoves); err != nil {
		s.Fault = err.Error()
	}
	for _, m := range moves[:len(moves)-s.More] {
		sent := move{step: stepOf(evidence.StepOf(m.Step, components)), To: m.To}
		if m.Fault != nil {
			sent.Fault = m.Fault.Error()
		}
		s.Moves = append(s.Moves, sent)
	}
	return s
}

func (g *graph) reduced(number lts.State) state {
	c, edges := g.classes[number], g.quotient.Out(number)
	s := state{Number: number, Text: diag.Shorten(g.space.Text(c.first), longestText), Members: c.size, Moves: []move{}, More: max(0, len(edges)-mostMoves)}
	for _, e := range edges[:len(edges)-s.More] {
		label := g.quotient.Labels()[e.Label]
		text := label
		if e.Label != lts.Tau {
			text = cmp.Or(g.agent.PhraseOf(g.quotient.Action(e.Label)), label)
		}
		s.Moves = append(s.Moves, move{step: step{Label: label, Text: text}, To: e.To})
	}
	return s
}

type followRequest struct {
	View  string `json:"view"`
	Steps []step `json:"steps"`
}

// follow gives the states along a trace, from the initial one.
func (s *Server) follow(ctx context.Context, r followRequest) ([]lts.State, error) {
	return use(&s.graphs, r.View, func(g *graph) ([]lts.State, error) {
		if g.walker == nil {
			return nil, errors.New("a trace cannot be followed in a quotient")
		}
		var steps []ccs.Step
		for _, s := range r.Steps {
			steps = append(steps, ccs.Step{Label: s.Label, Choice: s.Choice, Hidden: s.Hidden})
		}
		path, err := g.walker.Follow(ctx, steps)
		g.followed, g.told = path, 0
		states := []lts.State{0}
		for _, m := range path {
			states = append(states, m.To)
		}
		return states, err
	})
}

type reachedRequest struct {
	View  string `json:"view"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// reached gives the states after the First to the Last step of the trace that was followed, as that run reached them.
func (s *Server) reached(ctx context.Context, r reachedRequest) ([]string, error) {
	return use(&s.graphs, r.View, func(g *graph) ([]string, error) {
		if g.walker == nil || r.First < 0 || r.Last > len(g.followed) || r.Last-r.First >= mostStates {
			return nil, fmt.Errorf("a call takes up to %d of the %d steps that were followed", mostStates, len(g.followed))
		}
		texts := []string{}
		for at := r.First; at <= r.Last; at++ {
			story, err := g.retell(ctx, at)
			if err != nil {
				return nil, err
			}
			texts = append(texts, diag.Shorten(story.End, longestText))
		}
		return texts, nil
	})
}
