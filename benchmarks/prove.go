package main

import (
	"context"
	"encoding/json"
	"errors"

	"ccscheck/benchmarks/internal/measure"
)

// proofs gives the families that prove is measured on, at some sizes.
func proofs(sizes ...int) (all []model) {
	symmetric := philosophers
	symmetric.fixed = []string{"Fixed=false"}
	for _, f := range []family{
		philosophers, symmetric,
		{name: "host", file: "example:classic/host", agent: "Sys", define: "N=%d"},
		{name: "counter station", file: "example:stations/counter", agent: "Sys", define: "N=%d"},
	} {
		for _, n := range sizes {
			all = append(all, f.at(n))
		}
	}
	return all
}

func proveTable(ctx context.Context, b *bench, models []model) table {
	t := table{
		title:   "Proving deadlock freedom",
		note:    "Each must be proved or refuted.",
		columns: []column{{"holds", ""}, {"variables", ""}, {"constraints", ""}, {"cases", ""}, {"time", "s"}, {"memory", "bytes"}},
	}
	return fill(t, models, func(m model) ([]cell, error) {
		result, err := b.fastest(func() (measure.Result, error) { return b.runOwn(ctx, m.args("prove", m.agent)) })
		var proof struct {
			Holds                         bool
			Variables, Constraints, Cases int64
		}
		if err := errors.Join(err, json.Unmarshal([]byte(result.Stdout), &proof)); err != nil {
			return nil, err
		}
		return []cell{
			truthCell(proof.Holds), countCell(proof.Variables), countCell(proof.Constraints), countCell(proof.Cases),
			timeCell(result.Cost), memoryCell(result.Cost),
		}, nil
	})
}
