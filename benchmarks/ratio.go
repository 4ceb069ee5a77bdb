package main

import (
	"fmt"
	"math"

	"ccscheck/benchmarks/internal/measure"
)

// An outcome says whether a target was reached. Several together have the least of theirs.
type outcome int

const (
	missed outcome = iota
	unknown
	met
)

func (o outcome) cell() cell {
	return textCell([...]string{missed: "missed", unknown: "unknown", met: "met"}[o])
}

// measured tells a figure from the 0 or NaN that comes of a system without peak memory.
func measured(x float64) bool { return x > 0 && !math.IsInf(x, 0) }

func atMost(x, limit float64) outcome {
	switch {
	case !measured(x):
		return unknown
	case x <= limit:
		return met
	default:
		return missed
	}
}

// A target is the least speed-up over a peer and, unless 0, the largest share of its memory.
type target struct{ speed, memory float64 }

func (t target) String() string {
	text := fmt.Sprintf("%g times as fast", t.speed)
	if t.memory > 0 {
		text += fmt.Sprintf(" in %.2f of the memory", t.memory)
	}
	return text
}

// A comparison holds the costs of one job for ccscheck and for a peer.
type comparison struct{ own, peer measure.Cost }

func (c comparison) speedUp() float64     { return float64(c.peer.Wall) / float64(c.own.Wall) }
func (c comparison) memoryShare() float64 { return float64(c.own.Peak) / float64(c.peer.Peak) }

func (c comparison) against(t target) outcome {
	o := atMost(t.speed, c.speedUp())
	if t.memory > 0 {
		o = min(o, atMost(c.memoryShare(), t.memory))
	}
	if c.peer.TimedOut {
		// The peer would have used more, so a miss proves nothing.
		return max(o, unknown)
	}
	return o
}

func comparisonColumns(peer string) []column {
	return []column{
		{"time", "s"}, {peer + " time", "s"}, {"times as fast", ""},
		{"memory", "bytes"}, {peer + " memory", "bytes"}, {"memory share", ""}, {"answers", ""}, {"target", ""},
	}
}

// cells fills comparisonColumns for a job on which the tools did not disagree.
func (c comparison) cells(t target) []cell {
	speed, share, answers := numberCell(c.speedUp()), numberCell(c.memoryShare()), textCell("agree")
	if c.peer.TimedOut {
		speed, share, answers = speed.qualified("over"), share.qualified("under"), textCell("peer timed out")
	}
	return []cell{
		timeCell(c.own), timeCell(c.peer), speed,
		memoryCell(c.own), memoryCell(c.peer), share, answers, c.against(t).cell(),
	}
}
