package deadlock

// Exploring the model, and telling its actions as Linda's operations.

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
	"ccscheck/lts"
)

// Check explores the model breadth-first, until it finds a deadlock or has seen every state.
// If a bound of opts or ctx stops it first, it gives an undecided result together with that error.
func (m *Model) Check(ctx context.Context, opts ccs.ExploreOptions) (Result, error) {
	result := Result{main: linda.Instance{Process: m.main, Number: 1}}
	agent, err := m.agent(ctx)
	if err != nil {
		return result, beyondModels(err)
	}
	space := agent.Space(opts)
	defer space.Close()
	var l *lts.LTS
	var dead lts.State
	states := 1
	for err == nil && dead == 0 && (l == nil || !l.Complete()) {
		l, err = space.Explore(ctx, states)
		if l == nil {
			break
		}
		result.Size = l.Size()
		dead = findDeadlock(l)
		states = l.Explored() + l.Explored()/4 + 1
	}
	if l != nil {
		m.readOutcomes(l, &result)
	}
	switch stopped, wasStopped := errors.AsType[*lts.StoppedError](err); {
	case dead != 0:
		result.Verdict = lts.False
		result.Trace, result.Waiting = m.tell(pathTo(l, dead))
		return result, nil
	case wasStopped:
		result.Size = stopped.Seen
	case err == nil && len(result.Cutoffs) == 0:
		result.Verdict = lts.True
	}
	return result, beyondModels(err)
}

func (m *Model) agent(ctx context.Context) (*ccs.Agent, error) {
	model, err := ccs.Parse(ctx, "translation.ccs", m.text, ccs.Options{})
	if err != nil {
		return nil, err
	}
	return model.Agent(ctx, "System")
}

// beyondModels rewords a fault of the model, whose text the user has not seen. Only a fixed limit can cause one.
func beyondModels(err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && !limit.Reached(err) {
		return fmt.Errorf("the specifications are too large to verify; in their translation, %s", fault.Message)
	}
	return err
}

// findDeadlock gives the first state that is a deadlock, or 0. The initial state is never one.
func findDeadlock(l *lts.LTS) lts.State {
	for s := range lts.State(l.Explored()) {
		if isDeadlock(l, s) {
			return s
		}
	}
	return 0
}

func isDeadlock(l *lts.LTS, s lts.State) bool {
	out := l.Out(s)
	return len(out) == 1 && l.Action(out[0].Label).Channel == "deadlock"
}

// pathTo gives the actions of a shortest path. States are numbered breadth-first, so the first way into each is one.
func pathTo(l *lts.LTS, end lts.State) (actions []lts.Action) {
	back := make([]lts.Edge, end+1)
	for s := range end {
		for _, e := range l.Out(s) {
			if e.To <= end && back[e.To].Label == lts.Tau { // the model has no silent step
				back[e.To] = lts.Edge{Label: e.Label, To: s}
			}
		}
	}
	for s := end; s != 0; s = back[s].To {
		actions = append(actions, l.Action(back[s].Label))
	}
	slices.Reverse(actions)
	return actions
}

// readOutcomes notes the ways in which paths stopped short.
func (m *Model) readOutcomes(l *lts.LTS, r *Result) {
	const mostWarnings = 20
	seen := make([]bool, len(l.Labels()))
	for _, e := range l.Rows().Edges {
		if seen[e.Label] {
			continue
		}
		seen[e.Label] = true
		action := l.Action(e.Label)
		channel, values := action.Channel, action.Values
		switch {
		case channel == "bound":
			cause := Cause(values[0].Text)
			if !slices.ContainsFunc(r.Cutoffs, func(c Cutoff) bool { return c.Cause == cause }) {
				r.Cutoffs = append(r.Cutoffs, Cutoff{cause, linda.Place(m.site(values[1]).Place())})
			}
		case len(r.Warnings) == mostWarnings:
		case channel == "dropped":
			r.Warnings = append(r.Warnings, diag.Errorf(m.site(values[0]), "an overflow or a division by zero drops a path here"))
		case channel == "stuck":
			r.Warnings = append(r.Warnings, diag.Errorf(m.points[values[0].Text],
				"an instance can come here, where it may neither go on nor end; that does not count as waiting"))
		}
	}
}

// tell names the instances of a path. Those that have made the same choice are alike, so any of them will do.
func (m *Model) tell(actions []lts.Action) (trace, waiting []Step) {
	type instance struct {
		linda.Instance
		choice lts.Value
	}
	live := []instance{{linda.Instance{Process: m.main, Number: 1}, actions[0].Values[0]}}
	numbers := map[string]int{m.main: 1}
	for _, action := range actions[1:] {
		values := action.Values
		at := slices.IndexFunc(live, func(i instance) bool { return i.choice.Matches(values[0]) })
		step, next := m.step(live[at].Instance, values[0]), values[2].Items
		step.Got = m.tuple(values[1])
		switch step.Event.Kind {
		case linda.End:
			live = slices.Delete(live, at, at+1)
		case linda.Eval:
			name := step.Event.Tuple[0].Str()
			numbers[name]++
			step.Started = linda.Instance{Process: name, Number: numbers[name]}
			live = append(live, instance{step.Started, next[1]})
			fallthrough
		default:
			live[at].choice = next[0]
		}
		trace = append(trace, step)
	}
	for _, i := range live {
		waiting = append(waiting, m.step(i.Instance, i.choice))
	}
	slices.SortFunc(waiting, func(a, b Step) int {
		x, y := a.Event.Instance, b.Event.Instance
		return cmp.Or(cmp.Compare(x.Process, y.Process), cmp.Compare(x.Number, y.Number))
	})
	return trace, waiting
}

func (m *Model) step(i linda.Instance, offer lts.Value) Step {
	parts := offer.Items
	step := Step{Event: linda.Event{Instance: i, Tuple: m.tuple(parts[1])}, Place: linda.Place(m.site(parts[2]).Place())}
	for kind, symbol := range kindSymbols {
		if symbol == parts[0].Text {
			step.Event.Kind = kind
		}
	}
	return step
}

// The functions below read values that the model itself made, which cannot be malformed.

func (m *Model) site(number lts.Value) diag.Pos { return m.sites[number.Int-1] }

func (m *Model) tuple(fields lts.Value) (t linda.Tuple) {
	for _, field := range fields.Items {
		t = append(t, m.field(field))
	}
	return t
}

func (m *Model) field(v lts.Value) linda.Field {
	switch {
	case v.Kind == lts.KindInt:
		return linda.Int(v.Int)
	case v.Kind == lts.KindSymbol && v.Text == "formalInt":
		return linda.AnyInt
	case v.Kind == lts.KindSymbol:
		return linda.AnyStr
	case m.hexStrings:
		bytes, _ := hex.DecodeString(v.Text)
		return linda.Str(string(bytes))
	}
	return linda.Str(v.Text)
}
