package network

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// labels numbers the visible actions in the order in which they are met.
type labels struct {
	numbers  table[term.Action]
	actions  []term.Action
	texts    []string
	alphabet *lts.Alphabet // the last that was asked for
	// probes are the labels from 1 on. They have no place in numbers, and the zero action in actions.
	probes []lts.Action
	// Where the store has owners, a step has the label of its detail, and several labels may have one text.
	ofDetail map[term.Detail]lts.Label
	details  []term.Detail // by label
}

func newLabels() labels {
	return labels{actions: []term.Action{{}}, texts: []string{"tau"}, ofDetail: map[term.Detail]lts.Label{}}
}

func hashAction(a term.Action) uint32 {
	return uint32(intern.Mix(uint64(a.Direction), uint64(a.Name), uint64(a.Message)))
}

// find gives the label of a visible action, or tau if it has none yet.
func (l *labels) find(a term.Action) lts.Label { return lts.Label(l.numbers.get(hashAction(a), a)) }

// label gives the label of a visible action, which is added if it is new.
func (n *Network) label(a term.Action) lts.Label {
	l := &n.labels
	label := l.find(a)
	if label == lts.Tau {
		label = lts.Label(len(l.texts))
		l.numbers.set(hashAction(a), a, uint32(label))
		l.actions = limit.Append(l.actions, a)
		l.texts = limit.Append(l.texts, n.store.Label(a))
	}
	return label
}

func (n *Network) detailedLabel(d term.Detail) lts.Label {
	l := &n.labels
	label, isKnown := l.ofDetail[d]
	if !isKnown {
		label = lts.Label(len(l.texts))
		l.ofDetail[d] = label
		l.details = append(append(l.details, make([]term.Detail, int(label)-len(l.details))...), d)
		l.actions = limit.Append(l.actions, d.Action)
		l.texts = limit.Append(l.texts, n.store.Label(d.Action))
	}
	return label
}

// labelAlone gives the label of an offer that needs no partner. A silent one has no route.
func (n *Network) labelAlone(l *lesson, offer int, message term.Message, r *route) lts.Label {
	action, passes := l.offers.List[offer].Receiving(message), r != nil && r.fate == term.Passed
	if passes {
		action.Name = r.outside
	}
	switch {
	case n.store.HasOwners():
	case n.store.Covers():
		return n.coveredAlone(l, offer, action, passes)
	case passes:
		return n.label(action)
	default:
		return lts.Tau
	}
	d := n.store.Detail(&l.offers, offer, message)
	if passes {
		d.Action = action
	} else if r != nil {
		d.Action, d.Behind = term.Action{}, action
		d.Behind.Name = r.outside
	}
	return n.detailedLabel(d)
}

// labelHandshake gives the label of an output that meets another slot, where its channel has the given name.
func (n *Network) labelHandshake(sender *slot, receiver int, name term.Name, output term.Action) lts.Label {
	if !n.store.HasOwners() {
		return lts.Tau
	}
	input := term.Action{Name: name, Message: output.Message, Arity: output.Arity, Direction: program.Input}
	return n.detailedLabel(term.Detail{Behind: input, Handshake: true, Owners: [2]int{sender.owner, sender.frame.slots[receiver].owner}})
}

// Detail gives what a label stands for, in a network whose store has owners. Tau and the probes have none.
func (n *Network) Detail(label lts.Label) (d term.Detail, has bool) {
	if int(label) <= len(n.labels.probes) {
		return d, false
	}
	return n.labels.details[label], true
}

// Alphabet gives the labels met so far, with their actions. It keeps the network's values alive, but not its terms.
func (n *Network) Alphabet() *lts.Alphabet {
	if n.labels.alphabet == nil || len(n.labels.alphabet.Texts()) < len(n.labels.texts) {
		actions, probes, heap := n.labels.actions, n.labels.probes, n.store.Heap().Fork()
		n.labels.alphabet = lts.NewAlphabet(slices.Clip(n.labels.texts), func(label lts.Label) lts.Action {
			if label != lts.Tau && int(label) <= len(probes) {
				return probes[label-1]
			}
			return actions[label].Structure(heap)
		})
	}
	return n.labels.alphabet
}
