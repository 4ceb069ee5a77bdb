package network

// Where the store covers, a label is an action with the prefixes that take it, so counting labels counts the transitions
// of each prefix. A rule has its label before its partner's local state is known. So each input prefix of a slot is a
// listener of its own, and the label of a handshake has the prefix of the listener.

import (
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

type prefixListenerKey struct {
	routeKey
	prefix uint32
}

// prefixListener is [Network.listener] for just the prefix of an offer.
func (n *Network) prefixListener(l *lesson, offer int) uint32 {
	w, input := &n.wiring, l.offers.List[offer].Action
	key := prefixListenerKey{routeKey{input.Name, input.Arity, l.slot.id}, n.store.Prefixes(&l.offers, offer)[0]}
	index, isKnown := w.ofPrefix[key]
	if isKnown {
		return index
	}
	if w.ofPrefix == nil {
		w.ofPrefix = map[prefixListenerKey]uint32{}
	}
	index = n.addListener(l.slot, n.route(l.slot, input))
	w.ofPrefix[key], w.listeners[index].prefix = index, key.prefix
	return index
}

// coveredAlone gives the label of an offer that needs no partner. If it passes, the outside sees the action.
func (n *Network) coveredAlone(l *lesson, offer int, action term.Action, passes bool) lts.Label {
	d := term.Detail{Prefixes: n.store.Prefixes(&l.offers, offer)}
	if passes {
		d.Action = action
	}
	return n.detailedLabel(d)
}

// coveredHandshake gives the label of an output that meets a listener.
func (n *Network) coveredHandshake(output step, listener uint32) lts.Label {
	prefixes := n.store.Prefixes(&n.cache.lessons[output.lesson].offers, int(output.offer))
	prefixes[1] = n.wiring.listeners[listener].prefix
	return n.detailedLabel(term.Detail{Prefixes: prefixes})
}

// A Tally counts the transitions of a network whose store covers, by label.
type Tally []int

// Add counts some transitions.
func (t *Tally) Add(labels []lts.Label) {
	counts := *t
	for _, label := range labels {
		if int(label) >= len(counts) {
			counts = append(counts, make([]int, int(label)+1-len(counts))...)
		}
		counts[label]++
	}
	*t = counts
}

// Firings gives, by the point of each prefix, how many of the counted transitions it takes part in.
func (n *Network) Firings(t Tally) map[uint32]int {
	firings := map[uint32]int{}
	for label, count := range t {
		if count == 0 {
			continue
		}
		prefixes := n.labels.details[label].Prefixes
		firings[prefixes[0]] += count
		if prefixes[1] != prefixes[0] {
			firings[prefixes[1]] += count
		}
	}
	return firings
}
