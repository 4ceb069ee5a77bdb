// Package network compiles an agent into tables that yield successors quickly.
//
// A state is split into a frame, which is its tree of compositions and filters,
// and one sequential component in each slot of the frame. A component's local
// states are numbered when they are first met, and their moves are computed once,
// by package term. Data is evaluated there and nowhere else. A global state is
// then a vector of local numbers, packed into words, and a successor is that
// vector with one or two fields changed.
//
// When a component forks or finishes, the state moves to another frame, which is
// compiled in the same way. So each term has exactly one key, and a network behind
// a prefix is as fast as one at the top.
package network

import (
	"context"
	"slices"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// Budgets bounds the memory that is spent to go faster. When one is used up,
// the same states and transitions are computed more slowly.
type Budgets struct {
	// Slots is for all frames together. A network without a frame is one component.
	Slots int
	// PlanSlots is for the plans that take states from frame to frame.
	PlanSlots int
	// LinkEntries is for the tables of handshakes.
	LinkEntries int
	// WordBits is how many bits of each word of a vector are used.
	WordBits int
}

// DefaultBudgets gives the budgets for real work.
func DefaultBudgets() Budgets {
	return Budgets{Slots: 1 << 18, PlanSlots: 1 << 21, LinkEntries: 1 << 24, WordBits: 63}
}

// A Network is an agent as an [explore.System].
type Network struct {
	store   *term.Store
	budgets Budgets
	initial explore.Key

	frames    []*frame
	byOutline map[*term.Term]*frame
	widest    int // the most slots in a frame
	slotCount uint32
	vectors   vectors

	// Replies are what inputs do with messages. They are stored as two arrays, since the hot loop needs only one.
	replyDeltas []uint64
	replyDests  [][]dest

	labels     []string
	labelIndex map[string]lts.Label
	actions    []action // by label
}

// An action is what a label was made from.
type action struct {
	direction program.Direction
	name      *term.Name
	values    []value.Value
}

// New compiles the network that starts as t. The network takes the store over.
func New(store *term.Store, t *term.Term, budgets Budgets) *Network {
	n := &Network{
		store: store, budgets: budgets, byOutline: map[*term.Term]*frame{},
		replyDeltas: []uint64{noReply: 0, askReply: special, soloReply: 0}, replyDests: make([][]dest, soloReply+1),
		labels: []string{"tau"}, labelIndex: map[string]lts.Label{"tau": lts.Tau}, actions: []action{{direction: program.Silent}},
	}
	n.addFrame(store.Hole(0), []int{1})
	n.initial = n.Key(t)
	return n
}

// Initial gives the key of the first state.
func (n *Network) Initial() explore.Key { return n.initial }

// Labels gives the labels met so far.
func (n *Network) Labels() []string { return n.labels }

// Alphabet gives the labels met so far, with their actions. It does not keep the network alive.
func (n *Network) Alphabet() *lts.Alphabet {
	actions := n.actions
	return lts.NewAlphabet(slices.Clip(n.labels), func(label lts.Label) lts.Action {
		a := actions[label]
		move := term.Move{Direction: a.direction, Name: a.name, Values: a.values}
		return move.Action(a.values)
	})
}

// NewExpander gives an expander for one goroutine.
func (n *Network) NewExpander() explore.Expander {
	return &expander{Network: n, memo: memo{resting: firstRest}}
}

func (n *Network) label(m *term.Move, received []value.Value) lts.Label {
	text := m.Label(received)
	label, ok := n.labelIndex[text]
	if !ok {
		label = lts.Label(len(n.labels))
		n.labels = append(n.labels, text)
		n.labelIndex[text] = label
		if m.Direction == program.Output {
			received = m.Values
		}
		n.actions = append(n.actions, action{m.Direction, m.Name, received})
	}
	return label
}

// Store gives the store of the network's terms, set to work within the bounds of ctx.
func (n *Network) Store(ctx context.Context) *term.Store {
	n.store.Within(ctx)
	return n.store
}

// Key gives the key of a state. It must not run beside an expander.
func (n *Network) Key(t *term.Term) explore.Key {
	f, components := n.split(t, term.Estimate)
	if f == nil {
		f, components = n.frames[0], []*term.Term{t}
	}
	locals := make([]uint32, len(components))
	for i, c := range components {
		locals[i] = f.number(i, c)
	}
	return n.vectors.key(f.pack(nil, locals))
}

// Term gives the state that a key stands for. It must not run beside an expander.
func (n *Network) Term(key explore.Key) *term.Term {
	x := expander{Network: n}
	x.unpack(key)
	return x.frame.fill(func(slot int) *term.Term { return x.frame.slots[slot].locals[x.locals[slot]].term })
}

// split gives the frame of t and its components, or nil if there is no room for a new frame.
// Once refused, a frame is always refused, so a term's key never changes.
func (n *Network) split(t *term.Term, estimate func(*term.Term) int) (*frame, []*term.Term) {
	slots := int(t.Components)
	if slots > max(n.widest, n.budgets.Slots) {
		return nil, nil
	}
	components := make([]*term.Term, 0, slots)
	hole := n.store.Hole(0)
	outline := n.store.MapComponents(t, func(c *term.Term) *term.Term {
		components = append(components, c)
		return hole
	})
	f := n.byOutline[outline]
	if f == nil && slots <= n.budgets.Slots {
		n.budgets.Slots -= slots
		sizes := make([]int, slots)
		for i, c := range components {
			if i > 0 && c == components[i-1] {
				sizes[i] = sizes[i-1]
			} else {
				sizes[i] = estimate(c)
			}
		}
		f = n.addFrame(outline, sizes)
	}
	return f, components
}
