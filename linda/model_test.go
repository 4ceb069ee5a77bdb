package linda_test

// These tests read recorded histories as traces, and ask the model checker whether the CCS models of
// tuple space have them. Space has a failed request repeated, so it allows any delay. SpaceBAll keeps
// it waiting, and so also requires that an out wakes the right requests at once.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/linda"
	"ccscheck/lts"
)

// A program has this many instances, each with this many requests, of which at most modelOuts are outs.
const modelInstances, modelRequests, modelOuts = 3, 6, 2

// modelTuples names the tuples and the template of the models.
var modelTuples = map[string]linda.Tuple{
	"a":   {linda.Str("k"), linda.Int(0)},
	"b":   {linda.Str("k"), linda.Int(1)},
	"any": {linda.Str("k"), linda.AnyInt},
}

// A spaceModel is one of the models, with room for every tuple of a program.
type spaceModel struct {
	*lts.LTS
	agent   string
	repeats bool
}

func loadSpaceModels(t *testing.T) (repeating, blocking spaceModel) {
	load := func(file, agent string, repeats bool) spaceModel {
		model, err := ccs.Load(t.Context(), file, ccs.Options{Constants: map[string]string{
			"N": fmt.Sprint(modelInstances), "Cap": fmt.Sprint(modelInstances * modelOuts), "Tuple": "{a, b}",
		}})
		must(t, err)
		space, err := model.Agent(t.Context(), agent)
		must(t, err)
		system, err := space.Explore(t.Context(), ccs.ExploreOptions{})
		must(t, err)
		return spaceModel{system, agent, repeats}
	}
	return load("example:linda/linda", "Space", true), load("example:linda/blocking", "SpaceBAll", false)
}

func modelName(tuple linda.Tuple) string {
	for name, t := range modelTuples {
		if slices.Equal(t, tuple) {
			return name
		}
	}
	return tuple.String() // no model has it
}

// trace gives the actions of tuple space in a history. Instances are numbered as they start.
func (m spaceModel) trace(history []linda.Event) (labels []string) {
	channels := map[linda.Kind]string{linda.In: "in", linda.Read: "rd", linda.Inp: "inp", linda.Readp: "rdp"}
	pids, asked := map[linda.Instance]int{}, map[linda.Instance]int{}
	for at, e := range history {
		add := func(channel string, tuple linda.Tuple) {
			labels = append(labels, fmt.Sprintf("%s[%d](%s)", channel, pids[e.Instance], modelName(tuple)))
		}
		switch e.Kind {
		case linda.Start:
			pids[e.Instance] = len(pids) + 1
		case linda.Eval:
			labels = append(labels, fmt.Sprintf("eval[%d](%d)", pids[e.Instance], len(pids)+1))
		case linda.Out:
			add("out", e.Tuple)
		case linda.In, linda.Read, linda.Inp, linda.Readp:
			asked[e.Instance] = at
			add(channels[e.Kind]+"req", e.Tuple)
			if m.repeats && (e.Kind == linda.In || e.Kind == linda.Read) && !gotAtOnce(history, at) {
				labels = append(labels, "'fail")
			}
		case linda.Got:
			request := history[asked[e.Instance]]
			if m.repeats && !gotAtOnce(history, asked[e.Instance]) {
				add("rep"+channels[request.Kind]+"req", request.Tuple)
			}
			add("'"+channels[request.Kind], e.Tuple)
		case linda.None:
			labels = append(labels, "'fail")
		case linda.End:
		case linda.Cancel:
			if !m.repeats { // otherwise the request is just not repeated
				labels = append(labels, e.String())
			}
		default:
			labels = append(labels, e.String()) // no model has it
		}
	}
	return labels
}

func gotAtOnce(history []linda.Event, request int) bool {
	next := request + 1
	return next < len(history) && history[next].Kind == linda.Got && history[next].Instance == history[request].Instance
}

// want requires the given verdict on whether a history is a weak trace of the model.
func (m spaceModel) want(t *testing.T, verdict lts.Verdict, history []linda.Event) {
	t.Helper()
	trace := m.trace(history)
	builder := lts.NewBuilder(t.Context())
	for i, label := range trace {
		builder.Add(lts.State(i), builder.Label(label), lts.State(i+1))
	}
	run, err := builder.Build(0)
	must(t, err)
	result, err := bisim.Compare(t.Context(), run, m.LTS, bisim.Options{By: bisim.WeakTrace, Refines: true})
	must(t, err)
	if result.Verdict != verdict {
		t.Fatalf("is it a weak trace of %s? got %v, want %v\ntrace: %s\nhistory: %v",
			m.agent, result.Verdict, verdict, strings.Join(trace, "."), history)
	}
}

// randomProcess makes seeded requests. With patience above 0, it gives each up after that long.
func randomProcess(seed uint64, instance int, patience time.Duration) linda.Process {
	return func(ctx context.Context, space linda.Space) error {
		r := rand.New(rand.NewPCG(seed, uint64(instance)))
		kinds := []linda.Kind{linda.In, linda.Read, linda.Inp, linda.Readp}
		for _, place := range r.Perm(modelRequests) {
			kind, arg := kinds[r.IntN(len(kinds))], []string{"a", "b", "any"}[r.IntN(3)]
			if place < modelOuts {
				kind, arg = linda.Out, []string{"a", "b"}[r.IntN(2)]
			}
			if r.IntN(2) == 0 {
				runtime.Gosched()
			}
			ctx, cancel := ctx, func() {}
			if patience > 0 && kind != linda.Out {
				ctx, cancel = context.WithTimeout(ctx, patience)
			}
			_, _, err := request(ctx, space, kind, modelTuples[arg])
			cancel()
			if err != nil && !errors.Is(err, context.DeadlineExceeded) {
				return err
			}
		}
		return nil
	}
}

// recordRun gives the history of a random program, which runs until each instance has ended or waits.
func recordRun(t *testing.T, seed uint64) []linda.Event {
	program := linda.Program{}
	for i := range modelInstances {
		program[fmt.Sprint("p", i)] = func(ctx context.Context, space linda.Space) error {
			if i+1 < modelInstances {
				if err := space.Eval(ctx, fmt.Sprint("p", i+1)); err != nil {
					return err
				}
			}
			return randomProcess(seed, i, 0)(ctx, space)
		}
	}
	var text bytes.Buffer
	result, err := program.Run(t.Context(), "p0", linda.Options{History: &text})
	must(t, err)
	history := readEvents(t, &text)
	if len(history) != result.Events {
		t.Fatalf("the history has %d events of %d", len(history), result.Events)
	}
	return history
}

func readEvents(t *testing.T, text io.Reader) (history []linda.Event) {
	reader := linda.NewHistoryReader("history", text)
	for {
		e, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return history
		}
		must(t, err)
		history = append(history, e)
	}
}

func TestRunsAreTracesOfTheModels(t *testing.T) {
	repeating, blocking := loadSpaceModels(t)
	for seed := range uint64(60) {
		history := recordRun(t, seed)
		repeating.want(t, lts.True, history)
		blocking.want(t, lts.True, history)
	}
}

// The blocking model has no way to withdraw a request, so only the other one applies.
func TestServedRunsWithTimeoutsAreTracesOfTheModel(t *testing.T) {
	repeating, _ := loadSpaceModels(t)
	cancels := 0
	for seed := range uint64(30) {
		var text bytes.Buffer
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			var clients sync.WaitGroup
			for i, space := range socketHandles(t, "unix", modelInstances, &text) {
				clients.Go(func() {
					if err := randomProcess(seed, i, 2*time.Millisecond)(t.Context(), space); err != nil {
						t.Error(err)
					}
				})
			}
			clients.Wait()
		})
		history := readEvents(t, &text)
		repeating.want(t, lts.True, history)
		if slices.ContainsFunc(history, func(e linda.Event) bool { return e.Kind == linda.Cancel }) {
			cancels++
		}
	}
	if cancels == 0 {
		t.Error("no request was withdrawn")
	}
}

func TestTamperedHistoriesAreNotTraces(t *testing.T) {
	repeating, blocking := loadSpaceModels(t)
	for _, tamper := range []struct {
		name string
		// forge gives an event to put in the place of e, or one with no Kind if there is none.
		forge func(before, e linda.Event) linda.Event
		// repeating is the verdict of that model. The blocking one refuses every forgery.
		repeating lts.Verdict
	}{
		{"a tuple is overlooked", func(before, e linda.Event) (forged linda.Event) {
			if e.Kind == linda.Got && (before.Kind == linda.Inp || before.Kind == linda.Readp) {
				forged = linda.Event{Instance: e.Instance, Kind: linda.None}
			}
			return forged
		}, lts.False},
		{"a tuple is made up", func(before, e linda.Event) (forged linda.Event) {
			if e.Kind == linda.None && modelName(before.Tuple) != "any" {
				forged = linda.Event{Instance: e.Instance, Kind: linda.Got, Tuple: before.Tuple}
			}
			return forged
		}, lts.False},
		{"a waiting request sleeps on", func(before, e linda.Event) (forged linda.Event) {
			if e.Kind == linda.Got && before.Kind == linda.Out {
				forged = linda.Event{Instance: before.Instance, Kind: linda.Readp, Tuple: before.Tuple}
			}
			return forged
		}, lts.True},
	} {
		t.Run(tamper.name, func(t *testing.T) {
			forgeries := 0
			for seed := uint64(0); forgeries < 8; seed++ {
				if seed == 1000 {
					t.Fatalf("only %d histories could be tampered with", forgeries)
				}
				history := recordRun(t, seed)
				for at := 1; at < len(history); at++ {
					if forged := tamper.forge(history[at-1], history[at]); forged.Kind != 0 {
						forgery := append(slices.Clone(history[:at]), forged)
						repeating.want(t, tamper.repeating, forgery)
						blocking.want(t, lts.False, forgery)
						forgeries++
					}
				}
			}
		})
	}
}
