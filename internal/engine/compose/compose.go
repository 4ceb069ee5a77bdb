// Package compose minimises a network part by part.
//
// Take this model:
//
//	Source = 'a(0).Source + 'a(1).Source;
//	Relay  = a(x).'b(x).Relay;
//	Sink   = b(x).'out(x).Sink;
//	Main   = (Source | Relay | Sink) \ {a, b};
//
// It has three components under one composition, which is a hub. The splitter explores each alone.
// An end is one thing that a component offers: Source has the ends 'a(0) and 'a(1), and Relay has
// the end a, for any message. A use is a state of the component that has that offer. An end climbs
// through the hubs above it, a hop for each, until a restriction stops it. At each hub it waits at
// the port of its channel, and is introduced to the ends that wait there in the other direction.
// That gives both a meeting, which is a way to take their uses. So Relay learns that x can be 0
// or 1, gets the ends 'b(0) and 'b(1), and Sink learns the same from those.
//
// Each pair of ends that meet is a link, with a channel of its own: here there are four, m0 to m3.
// An end that no restriction stops, as 'out(0), gets an outside label. Each component is now a
// part: a plain LTS over those names, which can be composed with any others, however they were nested.
//
// Strong and branching bisimilarity, with or without divergence, are congruences for composition,
// restriction and hiding, so any part may be replaced by its quotient. Composing Source and Relay
// gives one part, in which their two links are hidden, and which is minimised in turn.
//
// A part can be far larger alone than in its context, so no fixed order is safe. Each round has
// a budget of states. It tries to compose all the parts at once; if that is too large, it composes
// linked pairs, smallest first, while they fit. Then the budget grows fourfold. Replacing parts by
// quotients never makes the whole larger, so a bad choice costs only its budget. A group is a set
// of components that the caller knows are best composed before the first round.
package compose

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"ccscheck/bisim"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	engine "ccscheck/internal/engine/network"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

// Unfit is the reason why an agent cannot be minimised part by part.
type Unfit string

func (u Unfit) Error() string { return string(u) }

// Options adjusts [Minimise].
type Options struct {
	By bisim.Relation
	// Hide, if set, says which visible labels become tau.
	Hide    func(label string, action lts.Action) bool
	Explore explore.Options
	// FirstBudget is the states that a composition may have in the first round.
	FirstBudget int
	// Groups lists sets of components to compose before the first round, in order.
	Groups [][]int
}

// A link is a channel between two components.
type link struct {
	channel string
	owners  [2]int
}

// An outsideLabel is one of the whole network.
type outsideLabel struct {
	text   string
	action lts.Action
}

type network struct {
	opts    Options
	links   []link
	outside map[string]outsideLabel // by the label that stands for it in the parts
	parts   map[int]*lts.LTS        // by a number that is never used again
	// partOf gives the part that each component is in.
	partOf []int
	next   int
}

// Minimise gives the quotient of the network t.
func Minimise(ctx context.Context, store *term.Store, t term.Term, opts Options) (*lts.LTS, error) {
	if !store.IsNetwork(t) {
		return nil, Unfit("the agent does not start as a composition")
	}
	n := &network{opts: opts, outside: map[string]outsideLabel{"tau": {text: "tau"}}, parts: map[int]*lts.LTS{}}
	components, err := n.split(ctx, store, t)
	for i := 0; i < len(components) && err == nil; i++ {
		n.parts[i], err = bisim.Reduce(ctx, components[i], bisim.Options{By: opts.By})
		n.partOf, n.next = append(n.partOf, i), i+1
	}
	for i := 0; i < len(opts.Groups) && err == nil; i++ {
		err = n.composeGroup(ctx, opts.Groups[i])
	}
	for budget := opts.FirstBudget; err == nil; budget *= 4 {
		last := opts.Explore.MaxStates > 0 && budget >= opts.Explore.MaxStates
		if last {
			budget = opts.Explore.MaxStates
		}
		whole, stop := n.compose(ctx, slices.Sorted(maps.Keys(n.parts)), budget)
		if errors.Is(stop, lts.ErrMaxStates) {
			before := len(n.parts)
			if err = n.composePairs(ctx, budget); !last || len(n.parts) < before {
				continue
			}
		}
		if stop != nil {
			return nil, cmp.Or(err, stop)
		}
		return n.restoreLabels(whole)
	}
	return nil, err
}

// composeGroup merges the parts that some components are in, unless that is too large.
func (n *network) composeGroup(ctx context.Context, components []int) error {
	const largestGroup = 4_000_000
	var parts []int
	for _, component := range components {
		parts = append(parts, n.partOf[component])
	}
	slices.Sort(parts)
	if parts = slices.Compact(parts); len(parts) < 2 {
		return nil
	}
	merged, err := n.compose(ctx, parts, cmp.Or(n.opts.Explore.MaxStates, largestGroup))
	if err == nil {
		n.replace(parts, merged)
	} else if !errors.Is(err, lts.ErrMaxStates) {
		return err
	}
	return nil
}

// composePairs merges linked parts while they fit in the budget.
func (n *network) composePairs(ctx context.Context, budget int) error {
	tooLarge := map[[2]int]bool{}
	// The budget is for one composition, and a few failures use up a round's patience.
	const patience = 4
	for len(n.parts) > 2 && len(tooLarge) < patience {
		var best [2]int
		bestSize := 0
		for _, l := range n.links {
			a, b := n.partOf[l.owners[0]], n.partOf[l.owners[1]]
			pair, size := [2]int{min(a, b), max(a, b)}, n.parts[a].States()*n.parts[b].States()
			if a != b && (bestSize == 0 || size < bestSize) && !tooLarge[pair] {
				best, bestSize = pair, size
			}
		}
		if bestSize == 0 {
			break
		}
		merged, err := n.compose(ctx, best[:], budget)
		switch {
		case errors.Is(err, lts.ErrMaxStates):
			tooLarge[best] = true
		case err != nil:
			return err
		default:
			n.replace(best[:], merged)
		}
	}
	return nil
}

func (n *network) replace(parts []int, merged *lts.LTS) {
	for _, part := range parts {
		delete(n.parts, part)
	}
	for component, part := range n.partOf {
		if slices.Contains(parts, part) {
			n.partOf[component] = n.next
		}
	}
	n.parts[n.next] = merged
	n.next++
}

// compose gives the quotient of some parts, which are listed in order.
func (n *network) compose(ctx context.Context, parts []int, budget int) (*lts.LTS, error) {
	store := term.NewStore(ctx, nil)
	terms := make([]term.Term, len(parts))
	for i, part := range parts {
		terms[i] = store.Stored(n.parts[part])
	}
	inside := func(component int) bool { _, found := slices.BinarySearch(parts, n.partOf[component]); return found }
	var internal []string
	for _, l := range n.links {
		if inside(l.owners[0]) && inside(l.owners[1]) {
			internal = append(internal, l.channel)
		}
	}
	opts := n.opts.Explore
	opts.Store, opts.MaxStates = true, budget
	search := explore.New(engine.New(store, store.Filtered(store.Restriction(internal), store.Parallel(terms)), engine.DefaultBudgets()), opts)
	defer search.Discard()
	if err := search.Run(ctx); err != nil {
		return nil, err
	}
	product, err := search.LTS(ctx)
	if err != nil {
		return nil, err
	}
	const reducingWork = 8 // for each transition
	if err := limit.Report(ctx, limit.Stride{Work: reducingWork * product.Transitions()}); err != nil {
		return nil, err
	}
	return bisim.Reduce(ctx, product, bisim.Options{By: n.opts.By})
}

func (n *network) restoreLabels(l *lts.LTS) (*lts.LTS, error) {
	texts := make([]string, len(l.Labels()))
	actions := make([]lts.Action, len(texts))
	for i, label := range l.Labels() {
		texts[i], actions[i] = n.outside[label].text, n.outside[label].action
	}
	return lts.NewAlphabet(texts, func(label lts.Label) lts.Action { return actions[label] }).FromRows(l.Rows())
}
