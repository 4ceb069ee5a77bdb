package follow

// The steps of a stored LTS. The row of a state is just its number.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

type stored struct {
	system *lts.LTS
	// byKey holds the labels that spell each action, and awaited those of the event, in order.
	byKey   map[string][]lts.Label
	awaited []lts.Label
	poller  *limit.Poller
}

// Stored gives the system of a complete LTS.
func Stored(l *lts.LTS) System {
	s := &stored{system: l, byKey: map[string][]lts.Label{}, poller: limit.NewPoller(limit.Unbounded())}
	for label := 1; label < len(l.Labels()); label++ {
		key := actionKey(l.Labels()[label])
		s.byKey[key] = append(s.byKey[key], lts.Label(label))
	}
	return s
}

// actionKey is [lts.LabelKey], but also overlooks the kind of quotes, and the order within sets, bags and maps.
func actionKey(label string) string {
	parts := lts.MultiAction(lts.LabelKey(label))
	for i, part := range parts {
		if action := lts.ParseAction(part); (Event{part, action}).IsWellFormed() {
			sortWithin(action.Indices)
			sortWithin(action.Values)
			parts[i] = action.String()
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "|")
}

func sortWithin(values []lts.Value) {
	for _, v := range values {
		sortWithin(v.Items)
		width := 1
		if v.Kind == lts.KindMap {
			width = 2
		} else if v.Kind != lts.KindSet && v.Kind != lts.KindBag {
			continue
		}
		entries := slices.Collect(slices.Chunk(slices.Clone(v.Items), width))
		slices.SortFunc(entries, func(a, b []lts.Value) int { return strings.Compare(a[0].String(), b[0].String()) })
		copy(v.Items, slices.Concat(entries...))
	}
}

func (s *stored) within(ctx context.Context) {
	if s.poller.Context() != ctx {
		s.poller = limit.NewPoller(ctx)
	}
}

func (s *stored) initial() state { return state{uint32(s.system.Initial())} }

func (s *stored) await(e Event) error {
	s.awaited = s.byKey[actionKey(e.Text)]
	return nil
}

func (s *stored) effort() int         { return 0 } // the system is finite, so each level is finished
func (s *stored) tidy([]*level) error { return nil }

func (s *stored) out(from state) []lts.Edge { return s.system.Out(lts.State(from[0])) }

func (s *stored) expand(from state, silent, after *set) error {
	for _, e := range s.out(from) {
		if e.Label == lts.Tau {
			silent.add(state{uint32(e.To)})
		} else if slices.Contains(s.awaited, e.Label) {
			after.add(state{uint32(e.To)})
		}
	}
	return s.poller.Spend(1 + len(s.out(from)))
}

func (s *stored) refusal(states *set) (*Refusal, error) {
	labels := map[string]bool{}
	for from := range states.all() {
		for _, e := range s.out(from) {
			if e.Label != lts.Tau {
				labels[s.system.Labels()[e.Label]] = true
			}
		}
	}
	return &Refusal{Offered: slices.Sorted(maps.Keys(labels))}, nil
}
