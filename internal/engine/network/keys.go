package network

// The lowest bits of a key say what it is:
//
//	         0   a vector of the first frame
//	    000001   a whole term, in the bits above
//	    000011   a vector of more words than a key has: the root of its tree is in the bits above
//	    fffff1   a vector of frame f - 1
//	…fff111111   a vector of a later frame, whose number takes 20 bits

import (
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

const (
	headerBits, longHeaderBits = 6, 20

	headerMask     = 1<<headerBits - 1
	wholeHeader    = 0b000001
	treeHeader     = 0b000011
	longHeader     = 0b111111
	firstLongFrame = longHeader>>1 - 1
)

// header gives the bits that start each vector of a frame, and how many they are.
func header(frame int) (bits uint64, count int) {
	switch {
	case frame == 0:
		return 0, 1
	case frame < firstLongFrame:
		return uint64(frame+1)<<1 | 1, headerBits
	}
	return uint64(frame)<<headerBits | longHeader, headerBits + longHeaderBits
}

func frameNumber(word uint64) uint64 {
	if word&headerMask == longHeader {
		return word >> headerBits & (1<<longHeaderBits - 1)
	}
	return (word&headerMask>>1 - 1) & -(word & 1)
}

func wholeWord(t term.Term) uint64         { return uint64(t)<<headerBits | wholeHeader }
func isWhole(key *explore.Key) bool        { return key[0]&headerMask == wholeHeader }
func wholeTerm(key *explore.Key) term.Term { return term.Term(key[0] >> headerBits) }

func treeKey(root uint64) explore.Key { return explore.Key{root<<headerBits | treeHeader} }
func isTree(key *explore.Key) bool    { return key[0]&headerMask == treeHeader }

// keyOf gives the key of a vector that has been packed.
func (n *Network) keyOf(words []uint64) (key explore.Key) {
	if len(words) > len(key) {
		return treeKey(n.vectors.pair(words))
	}
	copy(key[:], words)
	return key
}

// openTree gives the vector of a key that is a tree.
func (w *worker) openTree(key *explore.Key) []uint64 {
	w.vectors.open(key[0]>>headerBits, &w.tree)
	return w.tree.words
}
