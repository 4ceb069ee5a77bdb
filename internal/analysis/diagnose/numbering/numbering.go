// Package numbering numbers the vectors that a search meets, within the bounds on states and memory.
package numbering

import (
	"encoding/binary"
	"math"

	"ccscheck/internal/base/limit"
)

// A Table holds distinct vectors in the order of their arrival. Each is stored once, as varints.
type Table struct {
	poll    *limit.Poller
	most    int
	numbers map[string]int32
	keys    []string
	key     []byte
}

// New gives a table for at most some vectors; 0 sets no bound.
func New(poll *limit.Poller, most int) *Table {
	return &Table{poll: poll, most: most, numbers: map[string]int32{}}
}

// Len gives the number of vectors.
func (t *Table) Len() int { return len(t.keys) }

// Add gives the number of a vector, and whether it is new.
func (t *Table) Add(vector []int32) (number int32, fresh bool, err error) {
	if err := t.poll.Spend(8 + len(vector)); err != nil {
		return 0, false, err
	}
	t.key = t.key[:0]
	for _, x := range vector {
		t.key = binary.AppendUvarint(t.key, uint64(uint32(x)))
	}
	switch number, known := t.numbers[string(t.key)]; {
	case known:
		return number, false, nil
	case t.most > 0 && len(t.keys) >= t.most:
		return 0, false, limit.ErrStates
	case len(t.keys) == math.MaxInt32:
		return 0, false, limit.ErrCapacity
	}
	key, number := string(t.key), int32(len(t.keys))
	t.numbers[key], t.keys = number, append(t.keys, key)
	return number, true, nil
}

// At gives a copy of the vector with a number.
func (t *Table) At(number int32) []int32 {
	key := []byte(t.keys[number])
	vector := make([]int32, 0, len(key))
	for len(key) > 0 {
		x, size := binary.Uvarint(key)
		vector, key = append(vector, int32(x)), key[size:]
	}
	return vector
}
