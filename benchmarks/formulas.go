package main

import (
	"context"
	"fmt"
	"os"
	"strings"
)

// The titles of the claims in models/bench.
const (
	deadlock    = "deadlock"
	alternation = "alternation"
	equivalence = "equivalence"
)

// A claim is one check or refute of a model.
type claim struct {
	model model
	title string
}

func (c claim) String() string { return c.model.String() + ", " + c.title }

func formulaTable(ctx context.Context, b *bench, claims []claim) table {
	goal := target{speed: 30}
	t := table{
		title: "Checking formulas, against mCRL2",
		note: "ccscheck starts from the source. mCRL2 is given the LTS as .aut, and runs lts2pbes and then pbessolve: " +
			"its time is their sum, and its memory the larger. The verdicts must agree. Target: " + goal.String() + ".",
		columns: append([]column{{"states", ""}, {"holds", ""}}, comparisonColumns("mCRL2")...),
	}
	if t.skipped = missing("lts2pbes", "pbessolve"); t.skipped != "" {
		return t
	}
	return fill(t, claims, func(c claim) ([]cell, error) {
		whole, err := b.exportClaim(ctx, c)
		if err != nil {
			return nil, err
		}
		own, err := b.decide(ctx, c.model.verify(c.title))
		if err != nil {
			return nil, err
		}
		peer, err := b.peer(ctx,
			[]string{"lts2pbes", "--data=actions.mcrl2", "--formula=claim.mcf", "plain.aut", "claim.pbes"},
			[]string{"pbessolve", "claim.pbes"})
		if err == nil && !peer.TimedOut {
			err = checkVerdict(peer.Stdout, own.holds)
		}
		return append([]cell{countCell(whole.States), truthCell(own.holds)}, comparison{own.Cost, peer.Cost}.cells(goal)...), err
	})
}

// exportClaim writes the three files that lts2pbes needs, and gives the size of the LTS.
func (b *bench) exportClaim(ctx context.Context, c claim) (size, error) {
	whole, err := b.sizeOf(ctx, c.model.explore("-o", "whole.aut"))
	if err != nil {
		return whole, err
	}
	aut, err := os.ReadFile(b.path("whole.aut"))
	if err != nil {
		return whole, err
	}
	plain, actions := relabel(string(aut))
	formula, err := actions.formula(c)
	if err != nil {
		return whole, err
	}
	for name, text := range map[string]string{"plain.aut": plain, "actions.mcrl2": actions.declaration(), "claim.mcf": formula} {
		if err := b.write(name, text); err != nil {
			return whole, err
		}
	}
	return whole, nil
}

// checkVerdict compares what pbessolve printed with ccscheck's verdict.
func checkVerdict(output string, want bool) error {
	if got := strings.TrimSpace(output); got != fmt.Sprint(want) {
		return fmt.Errorf("ccscheck says %t, but pbessolve %q", want, got)
	}
	return nil
}
