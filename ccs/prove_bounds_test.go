package ccs_test

import (
	"context"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// A countdown is a context that is cancelled once it has been asked so often.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestALongRunToADeadlockOutlastsABound(t *testing.T) {
	const steps, plenty = 10_000, 1 << 30
	agent := provedAgent(t, "", strings.Repeat("a.", steps)+"0", "")
	ctx := &countdown{t.Context(), plenty}
	proof, err := agent.Prove(ctx, ccs.ProveOptions{})
	if err != nil || proof.Verdict != lts.False || proof.Story.Scene == nil {
		t.Fatalf("got %+v, %v", proof, err)
	}
	proof, err = agent.Prove(&countdown{t.Context(), plenty - ctx.left - 2}, ccs.ProveOptions{})
	if err != nil || proof.Verdict != lts.False || proof.Story.Scene != nil || len(proof.Story.Steps) != steps {
		t.Errorf("got %+v, %v", proof, err)
	}
}
