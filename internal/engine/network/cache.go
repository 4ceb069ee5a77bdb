package network

// All that is known of what local states do. It lies in a few flat arrays, and is dropped
// whole when it outgrows its budget. A component whose states are each met once, or only
// for a while, thus costs no lasting memory for its moves.

import (
	"unsafe"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

type cache struct {
	lessons []lesson
	inputs  []uint64 // a listener above an offer, sorted for each lesson
	rules   []rule
	bits    []uint8  // by rule: the bit of its listener
	origins []origin // by rule
	steps   []step
	links   []link
	linkOf  table[linkKey]
	replies table[uint64] // by a link above a local state

	deltas   []explore.Key
	flips    []flip        // by delta
	deltaOf  table[uint64] // by a slot above the bits that flip in its local state
	specials []special

	generation int
	offerBytes int
	relearned  int // lessons that an earlier generation had
}

// A lesson is what has been learned about one local state.
type lesson struct {
	slot   *slot
	local  uint32
	offers term.Offers
	// Its inputs are those of the cache from firstInput up to endInput.
	firstInput, endInput uint32
	fault                error
	wished               bool
}

// forgotten stands in a slot for a lesson that has been dropped.
const forgotten = 1<<32 - 1

func (l *lesson) sign() *sign { return &l.slot.frame.signs[l.slot.index][l.local] }

// A sign sums up a local state: the listeners that its rules need, those that it is, and where its
// rules are. The listeners of a frame share 62 bits.
type sign struct {
	calls, hears uint64
	span
}

// A span is some rules in a row.
type span struct{ first, count uint32 }

const (
	listenerBits = 62
	// unready is heard from a local state whose rules are missing or stale.
	unready = 1 << 62
	// aloneBit is always heard. It is that of a rule that needs no partner.
	aloneBit = 63
)

// A rule is one way for a component to move: alone, or by an output to one listener.
type rule struct {
	// link is 0 if the rule needs no partner, and so is partner. Else that is one more than the listener's slot.
	link, partner uint32
	step          effect
	label         lts.Label
}

// An origin is the offer that a rule comes from.
type origin struct{ lesson, offer uint32 }

// A step is an offer that rules are waiting to have the effect of. They stand together, from firstRule on.
type step struct {
	lesson, offer, firstRule uint32
	wished                   bool
	received                 term.Message
}

// A link is one message offered to one listener.
type link struct {
	listener uint32
	message  term.Message
}

type linkKey struct {
	listener uint64
	message  term.Message
}

// An effect is an index of the deltas or, with a flag, of something else.
type effect uint32

const (
	// unknown marks the index of a step. Alone it is a reply that is being learned.
	unknown effect = 1 << 31
	// isSpecial marks the index of a special.
	isSpecial effect = 1 << 30
	indexMask        = isSpecial - 1

	// missing is a reply that has not been learned.
	missing effect = 0
	// refused is the reply of a local state that cannot take the message.
	refused effect = 1
	// unchanged has the empty delta.
	unchanged effect = 2
)

// A flip is a delta as what it does to one local state. If it keeps to the word that the slot's field starts in, it is that change too.
type flip struct {
	slot, bits uint32
	atHome     bool
	change
}

// A special is an effect that is no delta of a key. It is one of these:
type special struct {
	fault error
	// several holds the replies of a local state that has several inputs for a message.
	several []effect
	// far indexes a flip beyond the words of a key.
	far       effect
	reshaping *reshaping
}

func replyKey(link, local uint32) uint64 { return uint64(link)<<32 | uint64(local) }

func (c *cache) setReply(key uint64, reply effect) { c.replies.set(hashWord(key), key, uint32(reply)) }

// reshaping gives nil for any other effect.
func (c *cache) reshaping(e effect) *reshaping {
	if e&isSpecial == 0 {
		return nil
	}
	return c.specials[e&indexMask].reshaping
}

// flip takes an effect that stays in its frame.
func (c *cache) flip(e effect) *flip {
	if e&isSpecial != 0 {
		e = c.specials[e&indexMask].far
	}
	return &c.flips[e]
}

// reset empties c, and keeps its arrays. The first element of most is taken, so that no index of theirs is 0.
func (c *cache) reset() {
	for i := 1; i < len(c.lessons); i++ {
		l := &c.lessons[i]
		*l.sign() = sign{hears: unready}
		l.slot.lessons[l.local] = forgotten
	}
	clear(c.lessons)
	clear(c.specials)
	c.lessons, c.links = append(c.lessons[:0], lesson{}), append(c.links[:0], link{})
	c.deltas = append(c.deltas[:0], make([]explore.Key, unchanged+1)...)
	c.flips = append(c.flips[:0], flip{}, flip{}, flip{atHome: true})
	c.rules, c.bits = append(c.rules[:0], rule{step: unchanged}), append(c.bits[:0], aloneBit)
	c.origins = append(c.origins[:0], origin{})
	c.inputs, c.steps, c.specials = c.inputs[:0], c.steps[:0], append(c.specials[:0], special{})
	c.linkOf.clear()
	c.deltaOf.clear()
	c.replies.clear()
	c.setReply(replyKey(0, 0), unchanged)
	c.generation++
	c.offerBytes, c.relearned = 0, 0
}

func (c *cache) bytes() int {
	const entryBytes = 3 * 16 // a table is a third full
	return c.offerBytes + sizeOf(c.lessons) + sizeOf(c.inputs) + sizeOf(c.rules) + sizeOf(c.bits) + sizeOf(c.steps) + sizeOf(c.links) +
		sizeOf(c.origins) + sizeOf(c.deltas) + sizeOf(c.flips) + sizeOf(c.specials) + entryBytes*(c.linkOf.count+c.replies.count+c.deltaOf.count)
}

func sizeOf[T any](s []T) int {
	var element T
	return len(s) * int(unsafe.Sizeof(element))
}

// trimCache drops the cache if it is over its budget, unless a quarter of it had been dropped before: then the budget is too small.
func (n *Network) trimCache() {
	// An index of the cache must fit in an effect, with room for what one round adds.
	const mostBytes = 4 << 30
	c := &n.cache
	switch bytes := int64(c.bytes()); {
	case bytes <= int64(n.budgets.CacheBytes):
	case 4*c.relearned > len(c.lessons) && bytes < mostBytes && n.budgets.CacheBytes > 0:
		n.budgets.CacheBytes *= 2
		c.relearned = 0
	default:
		n.dropCache()
	}
}

func (n *Network) dropCache() {
	n.cache.reset()
	n.revision++
}
