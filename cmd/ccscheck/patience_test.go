package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/verify"
)

// This runs on a clock that moves only when all wait.
func TestOnlyWaitingUsesUpPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		p := patience{grace}
		taking := func(d time.Duration) error {
			return p.do(ctx, func() error { time.Sleep(d); return io.EOF })
		}
		got := []error{taking(2 * grace)}
		cancel()
		time.Sleep(2 * grace) // as when a report is read slowly
		got = append(got, taking(grace*2/3), taking(grace*2/3), taking(0))
		if want := []error{io.EOF, io.EOF, context.Canceled, context.Canceled}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		time.Sleep(grace)
	})
}

func TestAVerdictOutlastsWorkThatNeverStops(t *testing.T) {
	const text = `P = a.b.0;  check P |= DeadlockFree;  check P |= Never({c});  check b.0 |= tt;`
	model, err := ccs.Parse(t.Context(), "m.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The first search finds the verdicts, and the second is for evidence.
	searches := 0
	opts := verify.Options{Explore: ccs.ExploreOptions{Workers: 1, Progress: func(size lts.Size) {
		if size.Deadlocks == 0 {
			return
		}
		if searches++; searches == 2 {
			cancel()
			<-t.Context().Done()
		}
	}}}
	a := &app{patience: patience{1}}
	got := slices.Collect(a.runClaims(ctx, verify.Claims(model), opts))
	if a.patience.left != 0 || got[0].Verdict != lts.False || got[1].Verdict != lts.True || !errors.Is(got[2].Stop, context.Canceled) {
		t.Errorf("got %+v, with %v left", got, a.patience.left)
	}
}
