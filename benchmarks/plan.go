package main

import (
	"context"
	"fmt"
	"time"
)

// A plan says what to measure, and at which sizes.
type plan struct {
	name, caveat string
	// patience is the time after which a command is not repeated.
	patience time.Duration

	growth                 []growth
	spin                   []model
	tlc                    []twin
	protocols              []protocol
	reductions             []reduction
	invariants             []invariant
	claims                 []claim
	late                   []model
	scale                  []scaling
	largest                []model
	compositional          []claim
	autoSpin, autoTLC      []model
	autoDirect             []protocol
	workloads              []workload
	proofs                 []model
	keyed                  []keyedJob
	spinBakeries, bakeries []bakery
	filters                []filterLock
}

// A section makes one table.
type section struct {
	name    string
	measure func(context.Context, *bench) table
}

func (p plan) sections() []section {
	var all []section
	for _, g := range p.growth {
		all = append(all, section{"growth-" + g.name, g.measure})
	}
	return append(all,
		sectionOf("spin", spinTable, p.spin),
		sectionOf("tlc", tlcTable, p.tlc),
		sectionOf("protocols", protocolTable, p.protocols),
		sectionOf("reduce", reduceTable, p.reductions),
		sectionOf("formulas", formulaTable, p.claims),
		sectionOf("invariants", invariantTable, p.invariants),
		sectionOf("late", lateTable, p.late),
		sectionOf("scale", scaleTable, p.scale),
		sectionOf("largest", largestTable, p.largest),
		sectionOf("compositional", compositionalTable, p.compositional),
		sectionOf("auto-spin", autoSpinTable, p.autoSpin),
		sectionOf("auto-tlc", autoTLCTable, p.autoTLC),
		sectionOf("auto-direct", autoDirectTable, p.autoDirect),
		sectionOf("bakery-spin", bakerySpinTable, p.spinBakeries),
		sectionOf("bakery", bakeryTable, p.bakeries),
		sectionOf("fairness", fairnessTable, p.filters),
		sectionOf("prove", proveTable, p.proofs),
		sectionOf("linda-monitor", monitorTable, p.workloads),
		sectionOf("linda-keyed", keyedTable, p.keyed),
	)
}

func sectionOf[Job fmt.Stringer](name string, measure func(context.Context, *bench, []Job) table, jobs []Job) section {
	return section{name, func(ctx context.Context, b *bench) table { return measure(ctx, b, jobs) }}
}

func quickPlan() plan {
	return plan{
		name:     "quick",
		caveat:   "At these sizes starting a process is much of the cost; the targets are meant for -full.",
		patience: 50 * time.Millisecond,
		growth: []growth{
			lindaGrowth("processes", "N=%d", 2, 1, 2, 3),
			lindaGrowth("capacity", "Cap=%d", 4, 1, 2, 4, 8),
			lindaGrowth("tuples", "Tuple=1..%d", 3, 1, 2, 3, 4),
			familyGrowth(scheduler, 10, 4, 6, 8, 10, 12, 14),
			familyGrowth(philosophers, 8, 4, 6, 8, 10),
			familyGrowth(buffers, 10, 4, 6, 8, 10, 12),
		},
		spin:      []model{scheduler.at(13), philosophers.at(10), buffers.at(11)},
		tlc:       []twin{commitTwin(5), lamportTwin(3)},
		protocols: []protocol{{"german", "N=3", ""}, {"ring", "N=7", ""}, {"twophase", "N=6", ""}},
		reductions: []reduction{
			{scheduler.at(10), strong}, {scheduler.at(10), branching}, {scheduler.at(10), weak},
			{philosophers.at(8), strong}, {philosophers.at(8), branching}, {philosophers.at(6), weak},
			{buffers.at(9), strong}, {buffers.at(9), branching}, {buffers.at(9), weak},
		},
		claims: []claim{
			{scheduler.at(8), deadlock}, {scheduler.at(8), alternation},
			{philosophers.at(7), deadlock}, {philosophers.at(7), alternation},
			{buffers.at(7), deadlock}, {buffers.at(7), alternation},
		},
		invariants: invariants(3),
		late:       []model{scheduler.at(13), philosophers.at(10), buffers.at(11), lindaD("N=%d").at(3)},
		scale: []scaling{
			{scheduler.at(12), 15}, {philosophers.at(9), 11}, {buffers.at(11), 13}, {lindaD("Cap=%d").at(4), 16},
		},
		compositional: []claim{{scheduler.at(12), equivalence}},
		autoSpin:      []model{election.at(6), pipeline(6).at(4)},
		autoTLC:       []model{commit.at(4), coherence.at(2)},
		autoDirect:    []protocol{{"whole-lamport", "Clock=4", ""}},
		spinBakeries:  []bakery{{3, 4, "A", false, false, 0}},
		bakeries:      []bakery{{3, 4, "B", false, false, 0}, {3, 4, "D", true, false, 37}},
		filters:       []filterLock{3},
		proofs:        proofs(5, 20),
		workloads:     lindaWorkloads(20_000),
		keyed:         []keyedJob{{1000, 100_000, 1000, 20_000}, {1000, 100_000, 0, 20_000}},
	}
}

func fullPlan() plan {
	return plan{
		name:     "full",
		patience: 2 * time.Second,
		growth: []growth{
			lindaGrowth("processes", "N=%d", 3, 1, 2, 3, 4),
			lindaGrowth("capacity", "Cap=%d", 16, 1, 2, 4, 8, 16, 32, 48, 64),
			lindaGrowth("tuples", "Tuple=1..%d", 8, 1, 2, 4, 6, 8, 12, 16),
			familyGrowth(scheduler, 14, 4, 6, 8, 10, 12, 14, 16, 18),
			familyGrowth(philosophers, 10, 4, 6, 8, 10, 12, 14),
			familyGrowth(buffers, 12, 4, 6, 8, 10, 12, 14, 16),
		},
		spin:      []model{scheduler.at(17), philosophers.at(13), buffers.at(14)},
		tlc:       []twin{commitTwin(7), commitTwin(8), lamportTwin(6)},
		protocols: largeProtocols(),
		// ltsconvert's weak reduction of the philosophers grows much faster than their graph.
		reductions: []reduction{
			{scheduler.at(15), strong}, {scheduler.at(15), branching}, {scheduler.at(14), weak},
			{philosophers.at(11), strong}, {philosophers.at(11), branching}, {philosophers.at(8), weak},
			{buffers.at(13), strong}, {buffers.at(13), branching}, {buffers.at(13), weak},
		},
		claims: []claim{
			{scheduler.at(13), deadlock}, {scheduler.at(12), alternation},
			{philosophers.at(10), deadlock}, {philosophers.at(10), alternation},
			{buffers.at(11), deadlock}, {buffers.at(11), alternation},
		},
		invariants: invariants(4),
		late:       []model{scheduler.at(17), philosophers.at(13), buffers.at(14), lindaD("N=%d").at(4)},
		scale: []scaling{
			{scheduler.at(16), 19}, {philosophers.at(12), 14}, {buffers.at(14), 16}, {lindaD("Cap=%d", "N=3").at(4), 16},
		},
		largest:       []model{scheduler.at(21)},
		compositional: []claim{{scheduler.at(100), equivalence}},
		autoSpin:      []model{election.at(16), election.at(160), pipeline(20).at(20), pipeline(200).at(100)},
		autoTLC:       []model{commit.at(6), commit.at(7), coherence.at(4), coherence.at(5)},
		autoDirect:    []protocol{{"whole-lamport", "Clock=6", ""}, {"whole-commit", "N=8", "no site"}},
		spinBakeries:  []bakery{{3, 4, "A", false, false, 0}, {3, 16, "A", false, false, 0}, {3, 4, "A", false, true, 0}},
		bakeries:      fourThreads(),
		filters:       []filterLock{3, 4},
		proofs:        append([]model{philosophers.at(400)}, proofs(25, 50, 100)...),
		workloads:     lindaWorkloads(400_000),
		keyed:         []keyedJob{{1000, 1_000_000, 1000, 1_000_000}, {1000, 1_000_000, 0, 1_000_000}},
	}
}

func lindaWorkloads(rounds int) []workload {
	return []workload{{1, 0, rounds, false}, {4, 0, rounds / 4, false}, {4, 1000, rounds / 4, false}, {4, 1000, rounds / 200, true}}
}
