package network

// A vector is words. The lowest bits of the first word hold the frame's number,
// and each slot has a field, whose width is a guess. When a component outgrows its
// field, it gets another bit from the free ones, wherever that is. The new bit is
// zero in every vector so far, so nothing that has been stored needs to change.

import "math/bits"

const (
	// A frame's number takes headerBits. From the escape value up, it follows in longHeaderBits more.
	headerBits     = 6
	longHeaderBits = 20
	escape         = 1<<headerBits - 1
)

func frameNumber(word uint64) uint64 {
	if word&escape != escape {
		return word & escape
	}
	return word >> headerBits & (1<<longHeaderBits - 1)
}

// A field holds some bits of a slot's local state.
type field struct {
	mask  uint32
	shift uint8  // within the word
	from  uint8  // the lowest bit of the local state that is here
	word  uint32 // within the vector
	slot  uint32
}

func (p field) width() uint8 { return uint8(bits.Len32(p.mask)) }

// encode gives the bits of the field's word for a local state.
func (p field) encode(local uint32) uint64 {
	return uint64(local>>(p.from&31)&p.mask) << (p.shift & 63)
}

type layout struct {
	header   uint64
	wordBits uint8
	// base is the number of words that every vector has. More follow only if they are not zero.
	base   int
	used   []uint8 // the bits taken in each word
	fields []field // the first field of each slot
	extra  []field // the others
	more   map[int][]int
	// revision changes whenever what a vector can do may have changed.
	revision uint64
}

// newLayout lays out slots that are expected to have the given numbers of states.
func newLayout(frame int, sizes []int, wordBits int) layout {
	l := layout{header: uint64(frame), wordBits: uint8(wordBits), used: []uint8{headerBits}, fields: make([]field, len(sizes))}
	if frame >= escape {
		l.header, l.used[0] = uint64(frame)<<headerBits|escape, headerBits+longHeaderBits
	}
	width := func(size int) uint8 { return uint8(bits.Len32(uint32(max(size, 1) - 1))) }
	total := int(l.used[0])
	for _, size := range sizes {
		total += int(width(size))
	}
	// A vector of several words is compressed word by word. That works best when
	// they are equally full, and a third of each is left for fields to grow into.
	fill := wordBits
	if total > wordBits {
		words := total*3/(2*wordBits) + 1
		fill = total/words + 1
	}
	for slot, size := range sizes {
		w := width(size)
		if used := int(l.used[len(l.used)-1]); used >= fill && w > 0 || used+int(w) > wordBits {
			l.used = append(l.used, 0)
		}
		word := len(l.used) - 1
		l.fields[slot] = field{mask: 1<<w - 1, shift: l.used[word], word: uint32(word), slot: uint32(slot)}
		l.used[word] += w
	}
	l.base = len(l.used)
	return l
}

// widen makes a slot wide enough for a number that is one more than any before.
func (l *layout) widen(slot int, number uint32) {
	last := &l.fields[slot]
	if more := l.more[slot]; more != nil {
		last = &l.extra[more[len(more)-1]]
	}
	have := last.from + last.width()
	if uint64(number)>>have == 0 {
		return
	}
	word := last.word
	if l.used[word] >= l.wordBits {
		if word = uint32(len(l.used) - 1); l.used[word] >= l.wordBits {
			word, l.used = word+1, append(l.used, 0)
		}
	}
	if word == last.word && last.shift+last.width() == l.used[word] {
		last.mask = last.mask<<1 | 1
	} else {
		if l.more == nil {
			l.more = map[int][]int{}
		}
		l.more[slot] = append(l.more[slot], len(l.extra))
		l.extra = append(l.extra, field{mask: 1, shift: l.used[word], from: have, word: word, slot: uint32(slot)})
	}
	l.used[word]++
}

// A twoWords is the start of a vector, or some bits of it.
type twoWords [2]uint64

func (w *twoWords) add(p field) {
	if int(p.word) < len(w) {
		w[p.word] |= uint64(p.mask) << p.shift
	}
}

// addBits adds the bits of a slot to a mask.
func (l *layout) addBits(mask *twoWords, slot int) {
	mask.add(l.fields[slot])
	for _, i := range l.more[slot] {
		mask.add(l.extra[i])
	}
}

// freeBits gives the bits that fields may still grow into.
func (l *layout) freeBits() twoWords {
	free := twoWords{^uint64(0) << l.used[0], ^uint64(0)}
	if len(l.used) > 1 {
		free[1] <<= l.used[1]
	}
	return free
}

// headerMask gives the bits that hold the frame's number.
func (l *layout) headerMask() uint64 {
	if l.header&escape == escape {
		return 1<<(headerBits+longHeaderBits) - 1
	}
	return escape
}

// delta gives what to XOR into the word of a slot's first field to go from one
// local state to another. It is special if another word changes too.
func (l *layout) delta(slot int, from, to uint32) uint64 {
	home := l.fields[slot]
	delta := home.encode(from ^ to)
	for _, i := range l.more[slot] {
		changed := l.extra[i].encode(from ^ to)
		if changed != 0 && l.extra[i].word != home.word {
			return special
		}
		delta |= changed
	}
	return delta
}

// pack writes the vector of some local states into buffer.
func (l *layout) pack(buffer []uint64, locals []uint32) []uint64 {
	words := append(buffer[:0], make([]uint64, len(l.used))...)
	words[0] = l.header
	for i, p := range l.fields {
		words[p.word] |= p.encode(locals[i])
	}
	for _, p := range l.extra {
		words[p.word] |= p.encode(locals[p.slot])
	}
	for len(words) > l.base && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return words
}

// unpack is the inverse of pack.
func (l *layout) unpack(words []uint64, locals []uint32) {
	for i, p := range l.fields {
		locals[i] = uint32(words[p.word]>>(p.shift&63)) & p.mask
	}
	for _, p := range l.extra {
		if int(p.word) < len(words) {
			locals[p.slot] |= uint32(words[p.word]>>(p.shift&63)) & p.mask << (p.from & 31)
		}
	}
}
