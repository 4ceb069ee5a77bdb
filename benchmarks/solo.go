package main

// The targets that ccscheck meets or misses without a peer.

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

func lateTable(ctx context.Context, b *bench, models []model) table {
	const limit = 2
	t := table{
		title: "A network behind a prefix",
		note:  fmt.Sprintf("Counting go.Sys, which has one state and one transition more than Sys. Target: at most %d times as long.", limit),
		columns: []column{
			{"states", ""}, {"Sys", "s"}, {"go.Sys", "s"}, {"time ratio", ""},
			{"Sys memory", "bytes"}, {"go.Sys memory", "bytes"}, {"target", ""},
		},
	}
	return fill(t, models, func(m model) ([]cell, error) {
		plain, err := b.count(ctx, m.explore())
		if err != nil {
			return nil, err
		}
		late, err := b.count(ctx, m.args("explore", "go."+m.agent))
		if err != nil {
			return nil, err
		}
		if late.size != (size{plain.States + 1, plain.Transitions + 1}) {
			return nil, fmt.Errorf("%s has %s, but go.%[1]s %[3]s", m.agent, plain.size, late.size)
		}
		ratio := float64(late.Wall) / float64(plain.Wall)
		return []cell{
			countCell(plain.States), timeCell(plain.Cost), timeCell(late.Cost), numberCell(ratio),
			memoryCell(plain.Cost), memoryCell(late.Cost), atMost(ratio, limit).cell(),
		}, nil
	})
}

// A scaling pairs a model with the size at which it has about ten times the transitions.
type scaling struct {
	small model
	large int
}

func (s scaling) String() string { return fmt.Sprint(s.small, " to ", s.large) }

func scaleTable(ctx context.Context, b *bench, jobs []scaling) table {
	const limit = 2
	t := table{
		title: "Cost of a transition at about ten times the size",
		note:  fmt.Sprintf("Nanoseconds and bytes are for each transition counted. Target: both within %d times what they were.", limit),
		columns: []column{
			{"transitions before", ""}, {"growth", ""}, {"ns before", ""}, {"ns after", ""}, {"time ratio", ""},
			{"bytes before", ""}, {"bytes after", ""}, {"memory ratio", ""}, {"target", ""},
		},
	}
	return fill(t, jobs, func(job scaling) ([]cell, error) {
		small, err := b.count(ctx, job.small.explore())
		if err != nil {
			return nil, err
		}
		large, err := b.count(ctx, job.small.at(job.large).explore())
		if err != nil {
			return nil, err
		}
		slower := large.nanosATransition() / small.nanosATransition()
		larger := large.bytesATransition() / small.bytesATransition()
		return []cell{
			countCell(small.Transitions), numberCell(float64(large.Transitions) / float64(small.Transitions)),
			numberCell(small.nanosATransition()), numberCell(large.nanosATransition()), numberCell(slower),
			numberCell(small.bytesATransition()), numberCell(large.bytesATransition()), numberCell(larger),
			min(atMost(slower, limit), atMost(larger, limit)).cell(),
		}, nil
	})
}

func largestTable(ctx context.Context, b *bench, models []model) table {
	const limit = 8 * humanize.GByte
	t := table{
		title: "The largest count",
		note:  "Target: within " + humanize.Bytes(limit) + ".",
		columns: []column{
			{"states", ""}, {"transitions", ""}, {"time", "s"}, {"ns a transition", ""},
			{"memory", "bytes"}, {"bytes a state", ""}, {"target", ""},
		},
	}
	if len(models) == 0 {
		t.skipped = "only in the full run"
	}
	return fill(t, models, func(m model) ([]cell, error) {
		c, err := b.count(ctx, m.explore())
		return []cell{
			countCell(c.States), countCell(c.Transitions), timeCell(c.Cost), numberCell(c.nanosATransition()),
			memoryCell(c.Cost), numberCell(c.bytesAState()), atMost(float64(c.Peak), limit).cell(),
		}, err
	})
}

func compositionalTable(ctx context.Context, b *bench, claims []claim) table {
	const limit = time.Minute
	t := table{
		title:   "Deciding compositionally",
		note:    fmt.Sprintf("ccscheck verify --method compositional. Target: within %g s.", limit.Seconds()),
		columns: []column{{"holds", ""}, {"time", "s"}, {"memory", "bytes"}, {"target", ""}},
	}
	return fill(t, claims, func(c claim) ([]cell, error) {
		d, err := b.decideBy(ctx, "compositional", c.model.verify(c.title))
		return []cell{truthCell(d.holds), timeCell(d.Cost), memoryCell(d.Cost), atMost(d.Wall.Seconds(), limit.Seconds()).cell()}, err
	})
}
