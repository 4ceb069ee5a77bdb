package intern

// An index is open addressing with linear probing, in a few shards. A slot holds a hash
// above a reference. Readers take no lock. A writer locks one shard, and when that is
// two thirds full puts a larger copy in its place.

import (
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/limit"
)

const shards = 8

// An Index finds references by their hashes. The zero Index is empty, and it must not be copied.
type Index struct {
	slots [shards]atomic.Pointer[[]uint64]
	// Writers keep off the cache line that readers need, and off each other's.
	writers [shards]struct {
		_     [64]byte
		mutex sync.Mutex
		count int
	}
}

// A Probe goes through the references that have one hash.
type Probe struct {
	slots []uint64
	at    int
	hash  uint32
}

// noSlots stands for a shard that has not been written to.
var noSlots = make([]uint64, 1)

func (x *Index) shard(hash uint32) []uint64 {
	if slots := x.slots[hash%shards].Load(); slots != nil {
		return *slots
	}
	return noSlots
}

// home keeps the order of the hashes, so growing writes from left to right.
func home(hash uint32, slots []uint64) int { return int(uint64(hash) * uint64(len(slots)) >> 32) }

// Probe starts a search. It may miss references while their shard grows.
func (x *Index) Probe(hash uint32) Probe {
	slots := x.shard(hash)
	return Probe{slots, home(hash, slots), hash}
}

// Next gives the next reference with the hash, or 0 if there is none.
func (p *Probe) Next() Ref {
	for {
		slot := atomic.LoadUint64(&p.slots[p.at&(len(p.slots)-1)])
		p.at++
		if slot == 0 || uint32(slot>>32) == p.hash {
			return Ref(slot)
		}
	}
}

// Insert gives the first reference with this hash for which same holds. If there is none, it adds r and gives that.
// Same runs under a lock, so it must not use the index.
func (x *Index) Insert(hash uint32, r Ref, same func(Ref) bool) Ref {
	writer := &x.writers[hash%shards]
	writer.mutex.Lock()
	defer writer.mutex.Unlock()
	if slots := x.shard(hash); 3*(writer.count+1) > 2*len(slots) {
		larger := grown(slots)
		x.slots[hash%shards].Store(&larger)
		limit.Free(slots) // a reader that is still there sees empty slots
	}
	probe := x.Probe(hash)
	for other := probe.Next(); other != 0; other = probe.Next() {
		if same(other) {
			return other
		}
	}
	writer.count++
	atomic.StoreUint64(&probe.slots[(probe.at-1)&(len(probe.slots)-1)], uint64(hash)<<32|uint64(r))
	return r
}

func grown(old []uint64) []uint64 {
	size := 2 * len(old)
	if small := 1 << 16; size < small {
		size *= 2 // growing fourfold spares most of the copying
	}
	slots := make([]uint64, max(16, size))
	limit.OnHugePages(slots)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := home(uint32(slot>>32), slots)
		for slots[at] != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		slots[at] = slot
	}
	return slots
}
