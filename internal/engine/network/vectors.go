package network

// A vector of up to four words is its own key. A longer one is compressed as a balanced
// binary tree whose nodes are hash-consed, and its key is the root: two
// references. Successors share most of their subtrees, so a state costs little
// more than its key, and changing a word takes one look-up for each level.
// (Laarman, van de Pol and Weber, "Parallel recursive state compression for free", 2011.)

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

const (
	// A reference is a number in the table, doubled, plus one if it is a pair and not a word.
	refBits = (64 - headerBits) / 2
	refMask = 1<<refBits - 1
	// maxNodes is as many as references can tell apart.
	maxNodes = 1<<(refBits-1) - 1
)

// vectors numbers words and pairs. Readers take no lock.
type vectors struct {
	mutex   sync.Mutex
	current atomic.Pointer[nodeTable]
	count   uint32
	full    atomic.Bool
}

// A nodeTable only gains entries. When it is half full, a larger copy takes its place.
type nodeTable struct {
	slots []atomic.Uint32 // numbers, from 1
	nodes []uint64
	shift uint
}

// find gives the number of a node, or 0 and the slot where it belongs.
func (t *nodeTable) find(node uint64) (number uint32, slot int) {
	h := node * 0x9e3779b97f4a7c15
	for slot = int((h ^ h>>32) * 0xd6e8feb86659fd93 >> (t.shift & 63)); ; slot = (slot + 1) & (len(t.slots) - 1) {
		if number = t.slots[slot].Load(); number == 0 || t.nodes[number] == node {
			return number, slot
		}
	}
}

func (v *vectors) number(node uint64) uint64 {
	if t := v.current.Load(); t != nil {
		if number, _ := t.find(node); number != 0 {
			return uint64(number)
		}
	}
	return v.add(node)
}

func (v *vectors) add(node uint64) uint64 {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.count == maxNodes {
		v.full.Store(true)
		return 1
	}
	t := v.current.Load()
	if t == nil || int(v.count)+1 == len(t.nodes) {
		t = v.grown(t)
		v.current.Store(t)
	}
	number, slot := t.find(node)
	if number == 0 {
		v.count++
		number, t.nodes[v.count] = v.count, node
		t.slots[slot].Store(number)
	}
	return uint64(number)
}

func (v *vectors) grown(old *nodeTable) *nodeTable {
	log := max(10, bits.Len32(v.count)+2)
	t := &nodeTable{slots: make([]atomic.Uint32, 1<<log), nodes: make([]uint64, 1<<(log-1)), shift: uint(64 - log)}
	for number := uint32(1); number <= v.count; number++ {
		t.nodes[number] = old.nodes[number]
		_, slot := t.find(old.nodes[number])
		t.slots[slot].Store(number)
	}
	return t
}

// pair gives the root of the tree of several words.
func (v *vectors) pair(words []uint64) uint64 {
	return v.ref(words[:len(words)/2])<<refBits | v.ref(words[len(words)/2:])
}

func (v *vectors) ref(words []uint64) uint64 {
	if len(words) == 1 {
		return v.number(words[0]) << 1
	}
	return v.number(v.pair(words))<<1 | 1
}

// An opened vector keeps its pairs beside its words, so that changing it is cheap.
type opened struct {
	words []uint64
	// pairs[i] is the pair whose right half starts at word i.
	pairs []uint64
}

func (v *vectors) open(root uint64, o *opened) {
	o.words, o.pairs = o.words[:0], append(o.pairs[:0], 0)
	o.add(v.current.Load().nodes, root)
}

func (o *opened) add(nodes []uint64, pair uint64) {
	for half, ref := range [2]uint64{pair >> refBits, pair & refMask} {
		if half == 1 {
			o.pairs = append(o.pairs, pair)
		}
		if ref&1 == 0 {
			o.words = append(o.words, nodes[ref>>1])
		} else {
			o.add(nodes, nodes[ref>>1])
		}
	}
}

// A change is bits to flip in one word.
type change struct {
	word  uint32
	delta uint64
}

// changed gives the root of o after two changes, either of which may be empty.
func (v *vectors) changed(o *opened, a, b change) uint64 {
	if b.delta == 0 || a.word == b.word {
		a.delta, b = a.delta^b.delta, change{word: a.word}
	}
	return v.changedPair(o, 0, uint32(len(o.words)), a, b)
}

func (v *vectors) changedPair(o *opened, lo, hi uint32, a, b change) uint64 {
	mid := lo + (hi-lo)/2
	left, right := o.pairs[mid]>>refBits, o.pairs[mid]&refMask
	if a.word-lo < mid-lo || b.word-lo < mid-lo {
		left = v.changedRef(o, lo, mid, a, b)
	}
	if a.word-mid < hi-mid || b.word-mid < hi-mid {
		right = v.changedRef(o, mid, hi, a, b)
	}
	return left<<refBits | right
}

func (v *vectors) changedRef(o *opened, lo, hi uint32, a, b change) uint64 {
	if hi-lo > 1 {
		return v.number(v.changedPair(o, lo, hi, a, b))<<1 | 1
	}
	if a.word != lo {
		a = b
	}
	return v.number(o.words[lo]^a.delta) << 1
}
