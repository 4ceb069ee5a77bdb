package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// A relation is a bisimilarity, as ccscheck and ltsconvert name it.
type relation struct{ name, peer string }

var (
	strong    = relation{"strong", "bisim"}
	branching = relation{"branching", "branching-bisim"}
	weak      = relation{"weak", "weak-bisim"}
	relations = []relation{strong, branching, weak}
)

// A reduction minimises a model's .aut file.
type reduction struct {
	model model
	by    relation
}

func (r reduction) String() string { return r.model.String() + ", " + r.by.name }

func reduceTable(ctx context.Context, b *bench, jobs []reduction) table {
	goal := target{speed: 5, memory: 1.0 / 3}
	t := table{
		title: "Reducing .aut to .aut, against mCRL2",
		note: "Both ccscheck and ltsconvert read one file, which ccscheck wrote, and write its quotient. " +
			"The quotients' states must agree, and for strong bisimilarity their transitions. Target: " + goal.String() + ".",
		columns: append([]column{{"states", ""}, {"quotient", ""}}, comparisonColumns("mCRL2")...),
	}
	if t.skipped = missing("ltsconvert"); t.skipped != "" {
		return t
	}
	return fill(t, jobs, func(job reduction) ([]cell, error) {
		whole, err := b.sizeOf(ctx, job.model.explore("-o", "whole.aut"))
		if err != nil {
			return nil, err
		}
		own, err := b.count(ctx, []string{"explore", "whole.aut", "--reduce", job.by.name, "-o", "own.aut"})
		if err != nil {
			return nil, err
		}
		peer, err := b.peer(ctx, []string{"ltsconvert", "--equivalence=" + job.by.peer, "whole.aut", "peer.aut"})
		if err == nil && !peer.TimedOut {
			err = checkQuotient(b.path("peer.aut"), job.by, own.size)
		}
		return append([]cell{countCell(whole.States), countCell(own.States)}, comparison{own.Cost, peer.Cost}.cells(goal)...), err
	})
}

// checkQuotient compares ltsconvert's quotient with the size of ccscheck's.
// Only the strong and weak quotients have one right number of transitions.
func checkQuotient(path string, by relation, want size) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	got, err := parseAutHeader(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if got.States != want.States || (by == strong || by == weak) && got != want {
		return fmt.Errorf("ccscheck's quotient has %s, but ltsconvert's %s", want, got)
	}
	return nil
}

func parseAutHeader(r io.Reader) (s size, err error) {
	line, err := bufio.NewReader(r).ReadString('\n')
	if err == nil {
		var initial int64
		_, err = fmt.Sscanf(strings.ReplaceAll(line, " ", ""), "des(%d,%d,%d)", &initial, &s.Transitions, &s.States)
	}
	if err != nil {
		return s, fmt.Errorf("%q is no .aut header: %w", line, err)
	}
	return s, nil
}
