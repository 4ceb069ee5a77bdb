package main

import (
	"errors"
	"fmt"
	"testing"

	"ccscheck/ccs"
	"ccscheck/conform"
	"ccscheck/lts"
)

const seeds = 10

func loadSpec(t *testing.T) *conform.Spec {
	t.Helper()
	opts := conform.Options{Load: ccs.Options{Constants: map[string]string{"W": "2", "C": "2"}}}
	spec, err := conform.Load(t.Context(), "example:protocols/window", "Sys", opts)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

// checkOwnLogs runs the link freely, and holds each event to the model as it happens.
func checkOwnLogs(t *testing.T, c config) error {
	spec := loadSpec(t)
	for seed := range uint64(seeds) {
		checker, err := spec.Checker(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if err := newLink(c, seed).run(1000, func(label string) error { return checker.Feed(t.Context(), label) }); err != nil {
			return err
		}
		if checker.Events() < 10 { // a link that does nothing conforms too
			return fmt.Errorf("seed %d gave only %d events", seed, checker.Events())
		}
	}
	return nil
}

// runGeneratedLogs has the link do what each log of the model says.
func runGeneratedLogs(t *testing.T, c config) error {
	suite, err := loadSpec(t).Tests(t.Context())
	if err != nil || !suite.Complete {
		t.Fatalf("got %+v and %v", suite, err)
	}
	for _, log := range suite.Logs {
		for seed := range uint64(seeds) {
			l := newLink(c, seed)
			for i, label := range log {
				if err := perform(l, label); err != nil {
					return fmt.Errorf("seed %d, event %d: %w", seed, i+1, err)
				}
			}
		}
	}
	return nil
}

// perform gives an input, or expects an output. The network runs until the link is ready for that.
func perform(l *link, label string) error {
	action := lts.ParseAction(label)
	for range 1000 {
		l.tick()
		if action.Direction == lts.Input {
			if l.sender.accept(int(action.Values[0].Int)) {
				return nil
			}
		} else if data, has := l.receiver.deliver(); has {
			if delivered(data) != label {
				return fmt.Errorf("got %s, wanted %s", delivered(data), label)
			}
			return nil
		}
	}
	return fmt.Errorf("%s never happened", label)
}

func TestItsOwnLogsConform(t *testing.T) {
	if err := checkOwnLogs(t, sound); err != nil {
		t.Error(err)
	}
}

func TestItRunsTheGeneratedLogs(t *testing.T) {
	if err := runGeneratedLogs(t, sound); err != nil {
		t.Error(err)
	}
}

func TestOnlyGeneratedLogsCatchASmallWindow(t *testing.T) {
	small := config{window: 1, numbers: 2}
	if err := checkOwnLogs(t, small); err != nil {
		t.Error(err)
	}
	if runGeneratedLogs(t, small) == nil {
		t.Error("it ran all the generated logs")
	}
}

func TestBothCatchThePlantedBug(t *testing.T) {
	err := checkOwnLogs(t, planted)
	if _, departs := errors.AsType[*conform.Departure](err); !departs {
		t.Errorf("its own logs gave %v, and no departure", err)
	}
	t.Log(err)
	if err = runGeneratedLogs(t, planted); err == nil {
		t.Error("it ran all the generated logs")
	}
	t.Log(err)
}
