// Package network gives the successors of an agent's states, quickly and on all cores.
//
// Take a state of this model:
//
//	Cell(v) = 'get(v).Cell(v) + put(w).Cell(w);
//	User    = get(x).'put(1 - x).'done.User;
//	Main    = (Cell(0) | User) \ {get, put};
//
// Its frame is its compositions and filters, (_ | _) \ {get, put}. A composition is a hub, and each
// _ is a slot, which holds one component. The components that a slot has held are its local states,
// numbered as they were met: Cell(0) is 0 in the first slot, and Cell(1) will be 1. A state is a
// vector of those numbers, packed into the words of a key.
//
// The channel get at that hub is a port. User's inputs on get make the second slot a listener
// there. One message for one listener, such as get(0) for User, is a link. Each way for a local
// state to move is a rule. Cell(0) has one, its output over that link, and 'done.User has one
// that needs no partner. The route of a channel from a slot to the top says which ports it
// passes, and what label it gets if no filter stops it.
//
// An effect says what becomes of a component: mostly a delta, the bits that flip in the key.
// A rule has its sender's effect, which is its step, and the effect of a link on a local state
// of the listener is its reply. So a successor is a key XORed with two deltas.
//
// All this is learned when it is first needed, and data is evaluated only then. A job, which
// expands one batch of states, notes what it lacks as wishes. The wishes of all jobs are
// evaluated on all cores, their results are numbered in order, and the jobs go on. Rules and
// effects are only a cache, which is dropped when it outgrows its budget. Where the same few
// neighbours meet in the same local states again and again, a worker's memo has their transitions.
//
// When a component forks or finishes, its effect is a reshaping, and a plan takes the state
// to another frame. So each term has exactly one key, and a network behind a prefix is as fast
// as one at the top. A term that has no frame, such as a single agent, is whole: its key is the
// term itself, and nothing is kept of its moves, since it is expanded only once.
package network

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/value"
)

// Budgets bounds the memory that is spent to go faster. When one is used up,
// the same states and transitions are computed more slowly.
type Budgets struct {
	// Slots is for all frames together.
	Slots int
	// PlanSlots is for all plans together.
	PlanSlots int
	// CacheBytes is for rules and effects. It doubles whenever much that was dropped is needed again.
	CacheBytes int
	// MemoAfter is how many states a worker expands before a memo could repay its memory.
	MemoAfter int
	// WordBits is how many bits of each word of a vector are used.
	WordBits int
}

// DefaultBudgets gives the budgets for real work.
func DefaultBudgets() Budgets {
	return Budgets{Slots: 1 << 18, PlanSlots: 1 << 21, CacheBytes: 4 << 20, MemoAfter: 1 << 16, WordBits: 64}
}

// A Network is an agent as an [explore.System].
type Network struct {
	store   *term.Store
	budgets Budgets
	start   term.Term
	initial explore.Key

	frames    []*frame
	byOutline map[term.Term]*frame
	sizes     map[int]bool // the numbers of slots that frames have
	widest    int          // the most of those
	slotCount uint32
	width     int // the most words that a key can have so far
	vectors   vectors
	labels    labels
	wiring    wiring
	cache     cache
	// revision counts the changes that outdate a memo: a new listener, a wider field, a dropped cache.
	revision uint64

	// observers is nil unless states get probes.
	observers []*observer
	// pruner is nil unless states keep only some of their transitions.
	pruner *pruner
	// merging is nil unless symmetric states are one.
	merging *merging

	scheduler
	// evaluated counts the steps and replies whose targets were evaluated.
	work, evaluated int
	// wideEffort is what states of many components have cost beyond others.
	wideEffort int
}

// New compiles the network that starts as t. The network takes the store over.
func New(store *term.Store, t term.Term, budgets Budgets) *Network {
	n := &Network{store: store, budgets: budgets, start: t, byOutline: map[term.Term]*frame{}, sizes: map[int]bool{}, width: 1, labels: newLabels()}
	store.DeferFaults()
	n.dropCache()
	n.initial = n.Key(t)
	return n
}

// Initial gives the key of the first state.
func (n *Network) Initial() explore.Key { return n.initial }

// Start gives the first state as it was written.
func (n *Network) Start() term.Term { return n.start }

// Store gives the store of the network's terms, set to work within the bounds of ctx.
func (n *Network) Store(ctx context.Context) *term.Store {
	n.store.Within(ctx)
	return n.store
}

// Heap gives the heap of the values in the network's terms.
func (n *Network) Heap() *value.Heap { return n.store.Heap() }

// Work measures what has been spent on terms and their moves. It does not depend on the number of workers.
func (n *Network) Work() int { return n.work }

// Effort implements [explore.System].
func (n *Network) Effort() int {
	const workCost, evaluationCost = 3, 40
	return workCost*n.work + evaluationCost*n.evaluated + n.wideEffort
}

// Place implements [explore.System]. Equal pieces of text are one state, and the search may have used any of them.
func (n *Network) Place(ctx context.Context, path []explore.Key, fault *diag.Error) {
	if n.merging != nil {
		n.placeUnmerged(ctx, path, fault)
		return
	}
	store, reached := n.Store(ctx), n.start
	for _, key := range path {
		next, err := store.Follow(reached, n.Term(key))
		if err != nil {
			return
		}
		reached = next
	}
	if own := store.FaultOf(reached, fault.Message); own != nil {
		fault.Place, fault.Related = own.Place, own.Related
	}
}

// Key gives the key of a state.
func (n *Network) Key(t term.Term) explore.Key {
	t = n.store.Canonical(t)
	f, components := n.split(t, n.store.Estimate, n.store.Owner)
	if f == nil {
		return explore.Key{wholeWord(t)}
	}
	locals := make([]uint32, len(components))
	for i, c := range components {
		locals[i] = f.number(i, c)
	}
	return n.keyOf(f.pack(nil, locals))
}

// Term gives the canonical term that a key stands for.
func (n *Network) Term(key explore.Key) term.Term {
	if isWhole(&key) {
		return wholeTerm(&key)
	}
	words := key[:]
	if isTree(&key) {
		words = (&worker{Network: n}).openTree(&key)
	}
	f := n.frames[frameNumber(words[0])]
	locals := make([]uint32, len(f.slots))
	f.hear(words, locals, make([]*sign, len(locals)))
	return n.store.Canonical(f.fill(func(slot int) term.Term { return f.slots[slot].terms[locals[slot]] }))
}
