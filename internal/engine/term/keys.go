package term

import (
	"bytes"
	"hash/maphash"

	"ccscheck/internal/base/limit"
)

// keys numbers byte strings from 0. A model with much data has millions, and unlike
// a map this table holds no pointers for the collector and never hashes a key twice.
type keys struct {
	slots []uint64 // 32 bits of hash, then one more than the number
	text  []byte
	ends  []int
}

var keySeed = maphash.MakeSeed()

func (k *keys) at(number uint32) []byte {
	if number == 0 {
		return k.text[:k.ends[0]]
	}
	return k.text[k.ends[number-1]:k.ends[number]]
}

// number gives the number of a key, and whether it is new.
func (k *keys) number(key []byte) (number uint32, isNew bool) {
	if 3*len(k.ends) >= 2*len(k.slots) {
		k.grow()
	}
	h := maphash.Bytes(keySeed, key) >> 32
	slot := k.home(h)
	for ; k.slots[slot] != 0; slot = (slot + 1) & (len(k.slots) - 1) {
		if number = uint32(k.slots[slot]) - 1; k.slots[slot]>>32 == h && bytes.Equal(k.at(number), key) {
			return number, false
		}
	}
	k.text = limit.Append(k.text, key...)
	k.ends = limit.Append(k.ends, len(k.text))
	k.slots[slot] = h<<32 | uint64(len(k.ends))
	return uint32(len(k.ends) - 1), true
}

// home keeps the order of the hashes, so growing writes from left to right.
func (k *keys) home(h uint64) int { return int(h * uint64(len(k.slots)) >> 32) }

func (k *keys) grow() {
	old := k.slots
	k.slots = make([]uint64, max(64, 2*len(old)))
	limit.OnHugePages(k.slots)
	defer limit.Free(old)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		slot := k.home(entry >> 32)
		for k.slots[slot] != 0 {
			slot = (slot + 1) & (len(k.slots) - 1)
		}
		k.slots[slot] = entry
	}
}
