package workbench

// A graph is sent a few states at a time. Only a quotient needs the whole state space.

import (
	"cmp"
	"context"
	"fmt"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
)

func (s *Server) graphRoutes() routes {
	return routes{
		"graph": job(s, s.openGraph), "states": quick(s, s.states), "moves": quick(s, s.moves), "changes": quick(s, s.changes),
		"follow": quick(s, s.follow), "reached": quick(s, s.reached), "state": quick(s, s.showState), "stop": quick(s, s.showStop),
	}
}

// The most states of one call, and the most moves and components that are sent of a state.
const mostStates, mostMoves, mostComponents = 1000, 200, 200

// A graph is a [walk] or a [quotient]. Its states are numbered from 0, and its methods take only those that it has.
type graph interface {
	closer
	size() int
	state(context.Context, lts.State) (state, error)
	// moves gives a state's moves from the first to be listed on, as many as one call takes.
	moves(ctx context.Context, number lts.State, first int) ([]move, error)
	// scene gives a state or, if a fate is given, the state of its class that has it.
	scene(context.Context, lts.State, fateKind) (*ccs.Scene, error)
	// scenes gives two states to be compared.
	scenes(ctx context.Context, from, to lts.State) (before, after *ccs.Scene, err error)
}

var errManyStates = fmt.Errorf("a call takes up to %d states", mostStates)

func lacks(g graph, numbers ...lts.State) error {
	for _, number := range numbers {
		if int(number) >= g.size() {
			return fmt.Errorf("the graph has no state %d", number)
		}
	}
	return nil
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
	if r.Quotient == "" {
		w, err := newWalk(ctx, agent)
		if err == nil {
			a.send(openedGraph{View: s.graphs.add(w)})
		}
		return err
	}
	q, err := newQuotient(ctx, agent, r.Quotient, a.exploring(s.opts.Explore))
	if err == nil {
		a.send(openedGraph{Initial: q.reduced.Initial(), States: q.whole.States(), Classes: q.size(), View: s.graphs.add(q)})
	}
	return err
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

type statesRequest struct {
	View   string      `json:"view"`
	States []lts.State `json:"states"`
}

type state struct {
	Number     lts.State `json:"number"`
	Text       string    `json:"text"`
	Components []string  `json:"components,omitempty"`
	// Rows has a line for each component, or for each parameter of the only one.
	// Agent is only in the initial state, and is what the graph was asked for.
	Rows  []string `json:"rows,omitempty"`
	Agent string   `json:"agent,omitempty"`
	// Members counts the states of a class. The texts are then those of the first.
	Members int    `json:"members,omitempty"`
	Moves   []move `json:"moves"`
	// More counts the moves that are left out. Fault is an error that keeps them all from being known.
	More  int    `json:"more,omitempty"`
	Fault string `json:"fault,omitempty"`
	// Deadlock is never set for threads, which have no move only when all have ended or stay at a signal.
	// Ended says that no component is left, which is also a deadlock. A class has each if one of its states does.
	Deadlock bool `json:"deadlock,omitempty"`
	Ended    bool `json:"ended,omitempty"`
	// Fates has a state of a class for each way in which one can go on, and that the moves of the class do not show.
	Fates []fate `json:"fates,omitempty"`
}

func hasEnded(s *ccs.Scene) bool { return len(s.Facts) == 0 && len(s.Components) == 0 }

type move struct {
	step
	To    lts.State `json:"to"`
	Fault string    `json:"fault,omitempty"`
	// Who names the components that take it.
	Who string `json:"who,omitempty"`
}

// listed gives as many moves as one call takes, from the first that is asked for.
func listed[Move any](moves []Move, first int) []Move {
	moves = moves[min(max(first, 0), len(moves)):]
	return moves[:min(len(moves), mostMoves)]
}

func (s *Server) states(ctx context.Context, r statesRequest) ([]state, error) {
	return use(&s.graphs, r.View, func(g graph) ([]state, error) {
		if len(r.States) > mostStates {
			return nil, errManyStates
		}
		states := []state{}
		for _, number := range r.States {
			if err := lacks(g, number); err != nil {
				return nil, err
			}
			found, err := g.state(ctx, number)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			states = append(states, found)
		}
		return states, nil
	})
}

type movesRequest struct {
	View  string    `json:"view"`
	State lts.State `json:"state"`
	First int       `json:"first"`
}

func (s *Server) moves(ctx context.Context, r movesRequest) ([]move, error) {
	return use(&s.graphs, r.View, func(g graph) ([]move, error) {
		if err := lacks(g, r.State); err != nil {
			return nil, err
		}
		return g.moves(ctx, r.State, r.First)
	})
}
