package intern

// Finding many records at once. Each look-up misses the processor's cache twice, in the
// index and at the record. In loops that do nothing else, those misses overlap.

import (
	"slices"
	"sync/atomic"

	"ccscheck/internal/base/hot"
)

// Queries is a list of records to be found.
type Queries[W ~uint64] struct {
	// words holds each query as a record, with its hash for a note.
	words   []W
	starts  []int
	answers []Answer
}

// An Answer is the record that was found for a query, with its note. As with [Table.Find], a Ref of 0 is not the last word.
type Answer struct {
	Ref  Ref
	Note uint64
}

// Reset empties the list.
func (q *Queries[W]) Reset() { q.words, q.starts = q.words[:0], q.starts[:0] }

// Add adds a query, and gives its words, which the caller must fill before it adds another.
func (q *Queries[W]) Add(tag uint32, length int) []W {
	start := len(q.words)
	end := start + headWords + length
	if end > cap(q.words) {
		q.words = slices.Grow(q.words, end)
	}
	q.words, q.starts = q.words[:end], append(q.starts, start)
	q.words[start] = W(tag)<<32 | W(length)
	return q.words[start+headWords:]
}

// At gives the hash and the words of a query that has been answered.
func (q *Queries[W]) At(i int) (hash uint32, words []W) {
	query := q.words[q.starts[i]:]
	return uint32(query[1]), query[headWords:][:uint32(query[0])]
}

// FindAll answers each query. The result is valid until the list changes.
func (t *Table[W]) FindAll(q *Queries[W]) []Answer {
	q.answers = slices.Grow(q.answers[:0], len(q.starts))[:len(q.starts)]
	var index [shards][]uint64
	for shard := range index {
		index[shard] = t.index.shard(uint32(shard))
	}
	words, answers := hot.Of(q.words), q.answers
	for _, start := range q.starts {
		head := *words.At(start)
		hash := Hash(uint32(head>>32), q.words[start+headWords:][:uint32(head)])
		*words.At(start + 1) = W(hash)
		slots := index[hash%shards]
		hot.Prefetch(hot.Of(slots).At(home(hash, slots)))
	}
	for i, start := range q.starts {
		r := firstWithHash(index[*words.At(start + 1)%shards], uint32(*words.At(start + 1)))
		answers[i].Ref = r
		if r != 0 {
			hot.Prefetch(hot.Of(t.chunks[r>>offsetBits]).At(int(r & offsetMask)))
		}
	}
	for i, start := range q.starts {
		if r := answers[i].Ref; r != 0 {
			answers[i] = answer(r, hot.Of(t.from(r)), hot.Of(q.words[start:]))
		}
	}
	return answers
}

func firstWithHash(slots []uint64, hash uint32) Ref {
	for at := home(hash, slots); ; at = (at + 1) & (len(slots) - 1) {
		slot := atomic.LoadUint64(hot.Of(slots).At(at))
		if slot == 0 || uint32(slot>>32) == hash {
			return Ref(slot)
		}
	}
}

func answer[W ~uint64](r Ref, record, query hot.Array[W]) Answer {
	head := *query.At(0)
	if *record.At(0) != head {
		return Answer{}
	}
	var differences W
	for i := range int(uint32(head)) {
		differences |= *record.At(headWords + i) ^ *query.At(headWords + i)
	}
	if differences != 0 {
		return Answer{}
	}
	return Answer{r, uint64(*record.At(1))}
}
