package network

// A vector is words. It starts with its frame's header, and each slot has a field, which
// starts with no bits at all. When a component outgrows its field, that gets another bit: the
// next one if it is free, and else a new piece somewhere else. The bit is zero in every vector
// so far, so nothing that has been stored needs to change. The fields start far apart, by
// a guess at their sizes, since each piece costs time whenever a state is unpacked.

import (
	"math/bits"

	"ccscheck/internal/engine/explore"
)

// A piece holds some bits of a slot's local state.
type piece struct {
	mask  uint32
	shift uint8  // within the word
	from  uint8  // the lowest bit of the local state that is here
	word  uint32 // within the vector
	// next is 0, or one more than the index of the next piece among the extra ones.
	next uint32
}

func (p piece) width() uint8 { return uint8(bits.Len32(p.mask)) }

// encode gives the bits of the piece's word for a local state.
func (p piece) encode(local uint32) uint64 {
	return uint64(local>>(p.from&31)&p.mask) << (p.shift & 63)
}

type layout struct {
	header, headerMask uint64
	// base is the number of words that every vector has. More follow only if they are not zero.
	base  int
	blank uint64   // the bits of a word that may be used
	free  []uint64 // of those, by word
	first []piece  // by slot
	extra []piece
}

// newLayout lays out slots that are expected to have the given numbers of states.
func newLayout(frame int, sizes []int, wordBits int) layout {
	l := layout{blank: 1<<wordBits - 1, first: make([]piece, len(sizes))}
	var reserved int
	l.header, reserved = header(frame)
	l.headerMask = 1<<reserved - 1
	guess := func(size int) int { return max(1, bits.Len(uint(max(size, 1)-1))) }
	total := 0
	for _, size := range sizes {
		total += guess(size)
	}
	// A guess may be too high, and every word of a key costs. But a tree
	// works best if each field stays in its word, so there a third is left free.
	l.base = max(1, (total*4/5+reserved+wordBits-1)/wordBits)
	if l.base > explore.MaxWidth {
		l.base = (total*3/2+reserved)/wordBits + 1
	}
	for range l.base {
		l.free = append(l.free, l.blank)
	}
	l.free[0] &^= l.headerMask
	before, room := 0, max(0, l.base*wordBits-reserved)
	for slot, size := range sizes {
		at := min(reserved+int(int64(before)*int64(room)/int64(total)), l.base*wordBits-1)
		word, shift := at/wordBits, at%wordBits
		if shift+guess(size) > wordBits && word+1 < l.base {
			word, shift = word+1, 0
		}
		l.first[slot] = piece{shift: uint8(shift), word: uint32(word)}
		before += guess(size)
	}
	return l
}

// widen makes a slot wide enough for a number that is one more than any before. It gives the word of the bit that it added, if any.
func (l *layout) widen(slot int, number uint32) (word int, grew bool) {
	last := &l.first[slot]
	for last.next != 0 {
		last = &l.extra[last.next-1]
	}
	have := last.from + last.width()
	if uint64(number)>>have == 0 {
		return 0, false
	}
	if l.free[last.word]>>(last.shift+last.width())&1 == 0 {
		next := piece{from: have}
		next.word, next.shift = l.findRoom(l.first[slot].word)
		if have > 0 {
			last.next = uint32(len(l.extra)) + 1
			l.extra = append(l.extra, piece{})
			last = &l.extra[len(l.extra)-1]
		}
		*last = next
	}
	l.free[last.word] &^= 1 << (last.shift + last.width())
	last.mask = last.mask<<1 | 1
	return int(last.word), true
}

// findRoom gives a place for a new piece of a field that starts in the given word: the
// middle of the longest free run, so that the piece below it can grow too.
func (l *layout) findRoom(home uint32) (word uint32, shift uint8) {
	first, last := 0, len(l.free)-1
	if l.base > explore.MaxWidth {
		first = last
		if l.free[home] != 0 {
			first, last = int(home), int(home)
		}
	}
	longest := 0
	for w := first; w <= last; w++ {
		for free := l.free[w]; free != 0; {
			start := bits.TrailingZeros64(free)
			length := bits.TrailingZeros64(^(free >> start))
			if length > longest {
				longest, word, shift = length, uint32(w), uint8(start+length/2)
			}
			free &^= (1<<length - 1) << start
		}
	}
	if longest == 0 {
		l.free = append(l.free, l.blank)
		return uint32(len(l.free) - 1), 0
	}
	return word, shift
}

// eachPiece visits the pieces of a slot's field.
func (l *layout) eachPiece(slot int, visit func(piece)) {
	p := l.first[slot]
	visit(p)
	for p.next != 0 {
		p = l.extra[p.next-1]
		visit(p)
	}
}

// pack writes the vector of some local states into buffer.
func (l *layout) pack(buffer []uint64, locals []uint32) []uint64 {
	words := append(buffer[:0], make([]uint64, len(l.free))...)
	words[0] = l.header
	for slot, local := range locals {
		p := &l.first[slot]
		words[p.word] |= p.encode(local)
		for p.next != 0 {
			p = &l.extra[p.next-1]
			words[p.word] |= p.encode(local)
		}
	}
	return l.trim(words)
}

func (l *layout) trim(words []uint64) []uint64 {
	for len(words) > l.base && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return words
}
