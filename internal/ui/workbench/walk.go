package workbench

// The graph of every state of an agent, which is worked out as far as it is asked for.
// A state is told as the end of a run, so that its components have the names that a trace gives them.

import (
	"context"
	"slices"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/draw/scene"
	"ccscheck/internal/evidence"
	"ccscheck/lts"
)

type walk struct {
	agent  *ccs.Agent
	walker *ccs.Walker
	// arrivals has the first run that was seen to reach each state, and followed each start of the last trace that was followed.
	arrivals map[lts.State]*run
	followed []*run
	// told has each start of the run that the walker told last, and path its moves.
	told []*run
	path []ccs.Move

	lastState lts.State
	lastMoves []ccs.Move
}

// A run is a shorter one and one more move. That of no moves has only a length.
type run struct {
	before *run
	move   ccs.Move
	length int
}

func (r *run) then(m ccs.Move) *run { return &run{r, m, r.length + 1} }

func newWalk(ctx context.Context, agent *ccs.Agent) (*walk, error) {
	walker, err := agent.Walker(ctx)
	start := &run{}
	return &walk{agent: agent, walker: walker, arrivals: map[lts.State]*run{0: start}, followed: []*run{start}, told: []*run{start}}, err
}

func (w *walk) close()    {}
func (w *walk) size() int { return w.walker.States() }

// tell gives the story of a run, which is valid until the next call. The steps that it shares with the last cost no time.
func (w *walk) tell(ctx context.Context, r *run) (*ccs.Story, error) {
	var added []*run
	for ; r.length >= len(w.told) || w.told[r.length] != r; r = r.before {
		added = append(added, r)
	}
	w.told, w.path = w.told[:r.length+1], w.path[:r.length]
	for _, next := range slices.Backward(added) {
		w.told, w.path = append(w.told, next), append(w.path, next.move)
	}
	return w.walker.Retell(ctx, w.path, r.length)
}

func (w *walk) endOf(ctx context.Context, r *run) (*ccs.Scene, error) {
	story, err := w.tell(ctx, r)
	if err != nil {
		return nil, err
	}
	return story.Scene, nil
}

// scene gives the end of the first run to a state. One that was only met beside a trace has none, and so no names.
func (w *walk) scene(ctx context.Context, number lts.State, _ fateKind) (*ccs.Scene, error) {
	if w.arrivals[number] == nil {
		return w.walker.Scene(number), nil
	}
	return w.endOf(ctx, w.arrivals[number])
}

func (w *walk) state(ctx context.Context, number lts.State) (state, error) {
	here, err := w.scene(ctx, number, "")
	if err != nil {
		return state{}, err
	}
	s := state{Number: number, Text: diag.Shorten(w.walker.Text(number), longestText), Rows: scene.Summary(here), Ended: hasEnded(here)}
	if number == 0 {
		s.Agent = diag.Shorten(w.agent.String(), longestText)
	}
	components := w.walker.Components(number)
	s.Components = words.Apart(components[:min(len(components), mostComponents)], 200)
	moves, err := w.movesFrom(ctx, number)
	if err != nil {
		s.Fault = err.Error()
	}
	for _, m := range moves {
		if from := w.arrivals[number]; from != nil && m.Fault == nil && w.arrivals[m.To] == nil {
			w.arrivals[m.To] = from.then(m)
		}
	}
	s.Moves = movesOf(listed(moves, 0), namesOf(here, components))
	s.More, s.Deadlock = len(moves)-len(s.Moves), len(moves) == 0 && err == nil && w.agent.CanDeadlock()
	return s, nil
}

// namesOf gives what a scene calls its components or, if it has no names, the texts that they have.
func namesOf(s *ccs.Scene, components []string) []string {
	if len(s.Components) == 0 || s.Components[0].Name == "" {
		return words.Apart(components, 48)
	}
	return s.Names()
}

func movesOf(moves []ccs.Move, names []string) []move {
	sent := []move{}
	for _, m := range moves {
		told := evidence.StepOf(m.Step, names)
		next := move{step: stepOf(told), To: m.To}
		if m.Fault != nil {
			next.Fault = m.Fault.Error()
		}
		var who []string
		for _, party := range []*evidence.Party{told.Sender, told.Receiver} {
			if party != nil && len(names) > 1 {
				who = append(who, party.Component)
			}
		}
		next.Who = strings.Join(who, " → ")
		sent = append(sent, next)
	}
	return sent
}

func (w *walk) moves(ctx context.Context, number lts.State, first int) ([]move, error) {
	here, err := w.scene(ctx, number, "")
	if err != nil {
		return nil, err
	}
	moves, err := w.movesFrom(ctx, number)
	return movesOf(listed(moves, first), namesOf(here, w.walker.Components(number))), err
}

// movesFrom remembers its last answer, since a call often asks about several moves of one state.
func (w *walk) movesFrom(ctx context.Context, number lts.State) (_ []ccs.Move, err error) {
	if w.lastMoves == nil || w.lastState != number {
		w.lastState = number
		w.lastMoves, err = w.walker.Moves(ctx, number)
	}
	return w.lastMoves, err
}

// scenes tells the second state as a move of the first reaches it, if one does.
func (w *walk) scenes(ctx context.Context, from, to lts.State) (before, after *ccs.Scene, err error) {
	if before, err = w.scene(ctx, from, ""); err != nil {
		return nil, nil, err
	}
	own, err := w.scene(ctx, to, "")
	start, first := w.arrivals[from], w.arrivals[to]
	if err != nil || start == nil || first != nil && first.before == start {
		return before, own, err
	}
	moves, err := w.movesFrom(ctx, from)
	taken := slices.IndexFunc(moves, func(m ccs.Move) bool { return m.Fault == nil && m.To == to })
	if err != nil || taken < 0 {
		return before, own, err
	}
	if after, err = w.endOf(ctx, start.then(moves[taken])); err != nil {
		return nil, nil, err
	}
	// Another run may name the components otherwise, and the state's moves speak of them by the names of the first.
	for i := range min(len(own.Components), len(after.Components)) {
		after.Components[i].Name = own.Components[i].Name
	}
	return before, after, nil
}
