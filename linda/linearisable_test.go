package linda_test

// These tests check the definition of Herlihy and Wing (1990): each call seems to take effect at one
// moment between its start and its return. Only what the callers see is used, never the space's own history.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"ccscheck/linda"
)

// bagTuples are few, so that callers compete and tuples repeat. They differ in length, type and each field.
var bagTuples = [...]linda.Tuple{
	{linda.Str("k"), linda.Int(0)},
	{linda.Str("k"), linda.Int(1)},
	{linda.Str(""), linda.Int(1)},
	{linda.Str("k"), linda.Str("1")},
	{linda.Int(0), linda.Int(0), linda.Str("k")},
	{linda.Int(0), linda.Int(1), linda.Str("k")},
	{linda.Int(0), linda.Int(1), linda.Str("")},
}

// A plainBag counts each of bagTuples.
type plainBag [len(bagTuples)]int

// A bagCall is a request with its outcome. The tuple got is nil unless one was returned.
type bagCall struct {
	kind      linda.Kind
	arg, got  linda.Tuple
	withdrawn bool
}

// bagFits is matching, written again so that a fault in Tuple.Matches cannot excuse itself.
func bagFits(template, tuple linda.Tuple) bool {
	return slices.EqualFunc(template, tuple, func(u, f linda.Field) bool {
		return u == f || u == linda.AnyInt && !f.IsStr() || u == linda.AnyStr && f.IsStr()
	})
}

func bagIndex(tuple linda.Tuple) int {
	return slices.IndexFunc(bagTuples[:], func(t linda.Tuple) bool { return slices.Equal(t, tuple) })
}

// step says whether a bag could give the call its outcome, and what it then holds.
func (b plainBag) step(c bagCall) (bool, plainBag) {
	switch {
	case c.withdrawn:
		return true, b
	case c.kind == linda.Out:
		b[bagIndex(c.arg)]++
		return true, b
	case c.got == nil:
		for i, n := range b {
			if n > 0 && bagFits(c.arg, bagTuples[i]) {
				return false, b
			}
		}
		return c.kind == linda.Inp || c.kind == linda.Readp, b
	}
	i := bagIndex(c.got)
	if i < 0 || b[i] == 0 || !bagFits(c.arg, c.got) {
		return false, b
	}
	if c.kind == linda.In || c.kind == linda.Inp {
		b[i]--
	}
	return true, b
}

func linearise(history []porcupine.Operation) porcupine.CheckResult {
	return porcupine.CheckOperationsTimeout(porcupine.Model{
		Init: func() any { return plainBag{} },
		Step: func(state, call, _ any) (bool, any) { return state.(plainBag).step(call.(bagCall)) },
	}, history, time.Minute)
}

// request runs a primitive other than Eval.
func request(ctx context.Context, space linda.Space, kind linda.Kind, arg linda.Tuple) (got linda.Tuple, found bool, err error) {
	switch kind {
	case linda.Out:
		return nil, false, space.Out(ctx, arg...)
	case linda.Inp:
		return space.Inp(ctx, arg...)
	case linda.Readp:
		return space.Readp(ctx, arg...)
	case linda.In:
		got, err = space.In(ctx, arg...)
	default:
		got, err = space.Read(ctx, arg...)
	}
	return got, true, err
}

// A contest is one concurrent history in the making.
type contest struct {
	t     *testing.T
	clock atomic.Int64
	// rival cancels the request that last asked to be cancelled by an out.
	rival atomic.Pointer[context.CancelFunc]
}

// call makes one request, and notes when it began and returned.
func (c *contest) call(ctx context.Context, space linda.Space, kind linda.Kind, arg linda.Tuple) porcupine.Operation {
	call := bagCall{kind: kind, arg: arg}
	began := c.clock.Add(1)
	got, found, err := request(ctx, space, kind, arg)
	returned := c.clock.Add(1)
	if err != nil && (ctx.Err() == nil || !errors.Is(err, ctx.Err())) {
		c.t.Errorf("%v%v: %v", kind, arg, err)
	}
	if call.withdrawn = err != nil; !call.withdrawn && found {
		call.got = got
	}
	return porcupine.Operation{Input: call, Call: began, Return: returned}
}

// randomCall makes a request. One that may wait is cancelled beforehand, by a timer, or just as another caller puts a tuple.
func (c *contest) randomCall(r *rand.Rand, space linda.Space) porcupine.Operation {
	ctx := c.t.Context()
	kinds := []linda.Kind{linda.Out, linda.Out, linda.Out, linda.In, linda.In, linda.In, linda.Read, linda.Inp, linda.Readp}
	kind, arg := kinds[r.IntN(len(kinds))], bagTuples[r.IntN(len(bagTuples))]
	if kind == linda.Out {
		if cancel := c.rival.Swap(nil); cancel != nil {
			if r.IntN(2) == 0 {
				(*cancel)()
			} else {
				defer (*cancel)()
			}
		}
		return c.call(ctx, space, kind, arg)
	}
	if kind == linda.In || kind == linda.Read {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(r.IntN(1000))*time.Microsecond)
		defer cancel()
		switch r.IntN(8) {
		case 0:
			cancel()
		case 1, 2, 3, 4:
			c.rival.Store(&cancel)
		}
	}
	return c.call(ctx, space, kind, withFormals(arg, func() bool { return r.IntN(3) > 0 }))
}

// withFormals makes a template of a tuple, asking for each field whether to make it formal.
func withFormals(tuple linda.Tuple, formal func() bool) linda.Tuple {
	template := slices.Clone(tuple)
	for i, f := range template {
		if formal() {
			template[i] = linda.AnyInt
			if f.IsStr() {
				template[i] = linda.AnyStr
			}
		}
	}
	return template
}

// contend lets each handle make random requests at once. Then it empties the space, so that the
// history shows any tuple that was lost or made up.
func contend(t *testing.T, seed uint64, spaces []linda.Space) []porcupine.Operation {
	const calls = 25
	c := contest{t: t}
	histories := make([][]porcupine.Operation, len(spaces))
	var callers sync.WaitGroup
	for i, space := range spaces {
		callers.Go(func() {
			r := rand.New(rand.NewPCG(seed, uint64(i)))
			for range calls {
				histories[i] = append(histories[i], c.randomCall(r, space))
			}
		})
	}
	callers.Wait()
	history := slices.Concat(histories...)
	for _, tuple := range bagTuples {
		for range calls*len(spaces) + 1 {
			op := c.call(t.Context(), spaces[0], linda.Inp, tuple)
			if history = append(history, op); op.Input.(bagCall).got == nil {
				break
			}
		}
	}
	return history
}

func describeHistory(history []porcupine.Operation) (text string) {
	slices.SortFunc(history, func(a, b porcupine.Operation) int { return int(a.Call - b.Call) })
	for _, op := range history {
		c := op.Input.(bagCall)
		text += fmt.Sprintf("%d..%d %v%v got %v, withdrawn: %t\n", op.Call, op.Return, c.kind, c.arg, c.got, c.withdrawn)
	}
	return text
}

// localHandles gives the handles of n instances of one run, which lasts until the test ends.
func localHandles(t *testing.T, n int) []linda.Space {
	handles, ended := make(chan linda.Space), make(chan error)
	var lent atomic.Int64
	program := linda.Program{"lender": func(ctx context.Context, space linda.Space) error {
		if lent.Add(1) < int64(n) {
			if err := space.Eval(ctx, "lender"); err != nil {
				t.Error(err)
			}
		}
		handles <- space
		<-ctx.Done()
		return nil
	}}
	go func() {
		_, err := program.Run(t.Context(), "lender", linda.Options{})
		ended <- err
	}()
	t.Cleanup(func() { wantCancelled(t, <-ended) })
	spaces := make([]linda.Space, n)
	for i := range spaces {
		spaces[i] = <-handles
	}
	return spaces
}

// socketHandles gives n clients of a space that is served until the test ends. The history may be nil.
func socketHandles(t *testing.T, network string, n int, history io.Writer) []linda.Space {
	address := "localhost:0"
	if network == "unix" {
		dir, err := os.MkdirTemp("", "linda") // a test's own directory is too long for a socket
		must(t, err)
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		address = filepath.Join(dir, "s")
	}
	listener, err := linda.Listen(address)
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		_, err := linda.Serve(ctx, listener, linda.ServeOptions{Options: linda.Options{History: history}})
		ended <- err
	}()
	t.Cleanup(func() {
		stop()
		wantCancelled(t, <-ended)
	})
	spaces := make([]linda.Space, n)
	for i := range spaces {
		client, err := linda.Dial(ctx, listener.Addr().String(), "client")
		must(t, err)
		t.Cleanup(func() { must(t, client.Close()) })
		spaces[i] = client
	}
	return spaces
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCancelled(t *testing.T, err error) {
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the run ended with %v, want it to last until it is cancelled", err)
	}
}

func TestHistoriesAreLinearisable(t *testing.T) {
	for _, network := range []string{"goroutines", "unix", "tcp"} {
		handles := func(t *testing.T, n int) []linda.Space {
			if network == "goroutines" {
				return localHandles(t, n)
			}
			return socketHandles(t, network, n, nil)
		}
		t.Run(network, func(t *testing.T) {
			outcomes := map[string]int{}
			for seed := range uint64(40) {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					history := contend(t, seed, handles(t, 4))
					if result := linearise(history); result != porcupine.Ok {
						t.Fatalf("got %s for the history\n%s", result, describeHistory(history))
					}
					for _, op := range history {
						c := op.Input.(bagCall)
						outcomes[fmt.Sprint(c.kind, c.got != nil)]++
					}
				})
			}
			// Out has one outcome. Each other request must both have got a tuple and have got none.
			if len(outcomes) != 9 {
				t.Errorf("some outcome never occurred: %v", outcomes)
			}
		})
	}
}

// A brokenSpace has one planted fault.
type brokenSpace struct {
	linda.Space
	fault string
}

func (s brokenSpace) Out(ctx context.Context, tuple ...linda.Field) error {
	if s.fault == "duplicates are merged" {
		if _, found, err := s.Space.Readp(ctx, tuple...); found || err != nil {
			return err
		}
	}
	return s.Space.Out(ctx, tuple...)
}

func (s brokenSpace) In(ctx context.Context, template ...linda.Field) (linda.Tuple, error) {
	switch {
	case s.fault == "in only copies":
		return s.Read(ctx, template...)
	case s.fault == "a cancelled in takes a tuple" && ctx.Err() != nil:
		_, _, err := s.Inp(context.WithoutCancel(ctx), template...)
		return nil, errors.Join(ctx.Err(), err)
	}
	return s.Space.In(ctx, template...)
}

func (s brokenSpace) Readp(ctx context.Context, template ...linda.Field) (linda.Tuple, bool, error) {
	switch {
	case s.fault == "a formal first field finds nothing" && template[0].IsFormal():
		return nil, false, nil
	case s.fault == "readp takes and puts back":
		// No single caller can see this fault.
		tuple, found, err := s.Inp(ctx, template...)
		if found {
			time.Sleep(time.Millisecond)
			err = s.Out(ctx, tuple...)
		}
		return tuple, found, err
	}
	return s.Space.Readp(ctx, template...)
}

func TestBrokenSpacesAreNotLinearisable(t *testing.T) {
	for _, fault := range []string{
		"duplicates are merged", "in only copies", "a cancelled in takes a tuple",
		"a formal first field finds nothing", "readp takes and puts back",
	} {
		t.Run(fault, func(t *testing.T) {
			for seed := range uint64(500) {
				spaces := localHandles(t, 4)
				for i, space := range spaces {
					spaces[i] = brokenSpace{space, fault}
				}
				if linearise(contend(t, seed, spaces)) == porcupine.Illegal {
					return
				}
			}
			t.Error("every history passed")
		})
	}
}
