// Package intern keeps one copy of each record, for many goroutines at once.
//
// A record is a tag and some words. Equal records get the same [Ref], so comparing two of
// them, however deep they nest, is comparing two integers (hash-consing: Goto, 1974). Each
// record also has a note, a word that its maker may use and that plays no part in equality.
// Finding a record takes no lock and about two cache misses. Nothing holds a pointer, so the
// collector has no work, and nothing is freed before the whole table is.
//
// Which Ref a record gets depends on the schedule. No result may depend on their order.
package intern

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/hot"
	"ccscheck/internal/base/limit"
)

// A Ref is the place of a record: the number of its chunk, then its offset there. No record has 0.
type Ref uint32

const (
	offsetBits = 22
	offsetMask = 1<<offsetBits - 1
	maxChunks  = 1 << (32 - offsetBits)
	// A record starts with its head, which is its tag and its length, and its note.
	headWords = 2
	// MaxWords bounds the words of one record.
	MaxWords = 1<<offsetBits - headWords
)

// A Table holds records. The zero Table is empty, and it must not be copied.
type Table[W ~uint64] struct {
	chunks [maxChunks][]W
	index  Index

	mutex sync.Mutex
	count int // of chunks
	used  int // words of the last chunk
	full  atomic.Bool
}

// Words gives the words of a record. The caller must not change them.
func (t *Table[W]) Words(r Ref) []W {
	record := t.from(r)
	end := headWords + int(uint32(record[0]))
	return record[headWords:end:end]
}

// First gives the first n words of a record whose length the caller knows, and spares reading its head.
func (t *Table[W]) First(r Ref, n int) []W {
	start := int(r&offsetMask) + headWords
	return t.chunks[r>>offsetBits][start : start+n : start+n]
}

// Word gives one word of a record. The caller answers for its having that many.
func (t *Table[W]) Word(r Ref, at int) W {
	return *hot.Of(t.chunks[r>>offsetBits]).At(int(r&offsetMask) + headWords + at)
}

// Tag gives the tag of a record.
func (t *Table[W]) Tag(r Ref) uint32 { return uint32(t.from(r)[0] >> 32) }

// Note gives the note of a record.
func (t *Table[W]) Note(r Ref) uint64 { return uint64(t.from(r)[1]) }

// SetNote sets the note of a record that no other goroutine can be reading.
func (t *Table[W]) SetNote(r Ref, note uint64) { t.from(r)[1] = W(note) }

func (t *Table[W]) from(r Ref) []W { return t.chunks[r>>offsetBits][r&offsetMask:] }

// Full reports whether references are about to run out. The callers must then stop adding records.
func (t *Table[W]) Full() bool { return t.full.Load() }

// Mix stirs two words into a running hash.
func Mix(hash, a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^hash^0xd6e8feb86659fd93)
	return high ^ low
}

// Hash gives the hash of a record.
func Hash[W ~uint64](tag uint32, words []W) uint32 {
	const odd = 0x9e3779b97f4a7c15
	hash := (uint64(tag) + 1) * odd
	for _, word := range words {
		hash = (bits.RotateLeft64(hash, 31) + uint64(word)) * odd
	}
	return uint32((hash ^ hash>>32) * odd >> 32)
}

// Find gives the record with this hash, tag and words, or 0. It may miss one that is in a shard that
// is growing, so only [Table.Publish] has the last word.
func (t *Table[W]) Find(hash, tag uint32, words []W) Ref {
	slots := t.index.shard(hash)
	head := W(tag)<<32 | W(len(words))
	for at := home(hash, slots); ; at = (at + 1) & (len(slots) - 1) {
		slot := atomic.LoadUint64(hot.Of(slots).At(at))
		if slot == 0 || uint32(slot>>32) == hash && t.holds(Ref(slot), head, words) {
			return Ref(slot)
		}
	}
}

func (t *Table[W]) holds(r Ref, head W, words []W) bool {
	record := t.from(r)
	if record[0] != head {
		return false
	}
	for i, word := range words {
		if word != record[headWords+i] {
			return false
		}
	}
	return true
}

// Publish lets a written record be found. It gives that record, or an equal one that was published before.
func (t *Table[W]) Publish(hash uint32, r Ref) Ref {
	head, words := t.from(r)[0], t.Words(r)
	return t.index.Insert(hash, r, func(other Ref) bool { return t.holds(other, head, words) })
}

// A Pen writes records. It belongs to one goroutine, and takes room from the table a piece at a time.
type Pen[W ~uint64] struct {
	*Table[W]
	next  Ref
	room  []W
	piece int
}

// Write stores a record that cannot be found until it is published.
func (p *Pen[W]) Write(tag uint32, note uint64, words []W) Ref {
	size := headWords + len(words)
	if size > len(p.room) {
		const smallest, largest = 1 << 6, 1 << 13
		p.piece = min(max(smallest, 2*p.piece), largest)
		p.next, p.room = p.carve(max(size, p.piece))
	}
	r := p.next
	p.room[0] = W(tag)<<32 | W(len(words))
	p.room[1] = W(note)
	copy(p.room[headWords:], words)
	p.next += Ref(size)
	p.room = p.room[size:]
	return r
}

// Intern gives the record with this tag and these words. If it is new, it gets the note.
func (p *Pen[W]) Intern(tag uint32, note uint64, words []W) Ref {
	hash := Hash(tag, words)
	if r := p.Find(hash, tag, words); r != 0 {
		return r
	}
	return p.Publish(hash, p.Write(tag, note, words))
}

// carve takes some words from the last chunk. Chunks double in size, so a small table is cheap.
func (t *Table[W]) carve(words int) (Ref, []W) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.count == 0 || t.used+words > len(t.chunks[t.count-1]) {
		const firstBits, spareChunks = 8, 64
		chunk := make([]W, max(words+1, 1<<min(firstBits+t.count, offsetBits)))
		limit.OnHugePages(chunk)
		t.chunks[t.count] = chunk
		t.used = 0
		if t.count == 0 {
			t.used = 1 // no record has the reference 0
		}
		t.count++
		t.full.Store(t.count >= maxChunks-spareChunks)
	}
	start := t.used
	t.used += words
	return Ref((t.count-1)<<offsetBits | start), t.chunks[t.count-1][start:t.used]
}
