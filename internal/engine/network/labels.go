package network

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

// labels numbers the visible actions in the order in which they are met.
type labels struct {
	numbers  table[term.Action]
	actions  []term.Action
	texts    []string
	alphabet *lts.Alphabet // the last that was asked for
}

func newLabels() labels { return labels{actions: []term.Action{{}}, texts: []string{"tau"}} }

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

// Alphabet gives the labels met so far, with their actions. It keeps the network's values alive, but not its terms.
func (n *Network) Alphabet() *lts.Alphabet {
	if n.labels.alphabet == nil || len(n.labels.alphabet.Texts()) < len(n.labels.texts) {
		actions, heap := n.labels.actions, n.store.Heap().Fork()
		n.labels.alphabet = lts.NewAlphabet(slices.Clip(n.labels.texts), func(label lts.Label) lts.Action { return actions[label].Structure(heap) })
	}
	return n.labels.alphabet
}
