package explore

import (
	"math/bits"
	"slices"

	"ccscheck/internal/base/hot"
)

// MaxWidth is the most words that a key has.
const MaxWidth = 4

// A Key identifies a state of a [System]: equal states have equal keys.
type Key [MaxWidth]uint64

// Width gives the words of k that are not trailing zeros, and at least 1.
func (k *Key) Width() int {
	width := MaxWidth
	for width > 1 && k[width-1] == 0 {
		width--
	}
	return width
}

// Keys is a list of keys, of which only the first Width words are stored. The others are zero.
type Keys struct {
	Words []uint64
	Width int
}

// Len gives the number of keys.
func (k Keys) Len() int { return len(k.Words) / k.Width }

// At gives one key.
func (k Keys) At(i int) (key Key) {
	k.Load(i, &key)
	return key
}

// Load is At without a copy.
func (k *Keys) Load(i int, key *Key) {
	*key = Key{}
	for w := range k.Width {
		key[w%MaxWidth] = k.Words[i*k.Width+w]
	}
}

// Slice gives the keys from one index up to another.
func (k Keys) Slice(from, to int) Keys { return Keys{k.Words[from*k.Width : to*k.Width], k.Width} }

// Set replaces one key, and widens the list if it must.
func (k *Keys) Set(i int, key Key) {
	k.Widen(key.Width())
	copy(k.Words[i*k.Width:], key[:k.Width])
}

// Append adds a key, and widens the list if it must.
func (k *Keys) Append(key Key) {
	k.Widen(key.Width())
	for i := range k.Width { // quicker than copying, for so few words
		k.Words = append(k.Words, key[i])
	}
}

// Widen stores at least some words of each key.
func (k *Keys) Widen(width int) {
	if width <= k.Width {
		return
	}
	if len(k.Words) > 0 {
		k.Words = slices.Grow(k.Words, k.Len()*(width-k.Width))
		k.spread(width)
	}
	k.Width = width
}

// spread moves the keys apart, within the capacity of the list.
func (k *Keys) spread(width int) {
	count, old := k.Len(), k.Width
	k.Words, k.Width = k.Words[:count*width], width
	for i := count - 1; i >= 0; i-- {
		copy(k.Words[i*width:], k.Words[i*old:(i+1)*old])
		clear(k.Words[i*width+old : (i+1)*width])
	}
}

// same reports whether key i of k, which may be in its spare capacity, is key j of other. Both lists have one width.
func (k *Keys) same(i int, other *Keys, j int) bool {
	a, b := hot.Of(k.Words), hot.Of(other.Words)
	for w := range k.Width {
		if *a.At(i*k.Width + w) != *b.At(j*k.Width + w) {
			return false
		}
	}
	return true
}

// put sets key i of k, which may be in its spare capacity, to key j of other.
func (k *Keys) put(i int, other *Keys, j int) {
	a, b := hot.Of(k.Words), hot.Of(other.Words)
	for w := range k.Width {
		*a.At(i*k.Width + w) = *b.At(j*k.Width + w)
	}
}

const (
	mix1 = 0x9e3779b97f4a7c15
	mix2 = 0xd6e8feb86659fd93
)

// stir gives 0 for 0, so a key has the same hash at every width.
func stir(word uint64) uint64 {
	h := word * mix1
	return (h ^ h>>32) * mix2
}

// hashes sets into to the hashes of the keys, of which there are as many.
func (k Keys) hashes(into []uint64) {
	switch words := k.Words; k.Width {
	case 1:
		for i, word := range words[:len(into)] {
			into[i] = stir(word)
		}
	case 2:
		for i := range into {
			into[i] = stir(words[2*i] ^ fold(words[2*i+1]))
		}
	default:
		for i := range into {
			var h uint64
			for w := k.Width - 1; w > 0; w-- {
				h = fold(h ^ words[i*k.Width+w])
			}
			into[i] = stir(h ^ words[i*k.Width])
		}
	}
}

func fold(word uint64) uint64 {
	high, low := bits.Mul64(word, 0xa0761d6478bd642f)
	return high ^ low
}

func (k Keys) hash(i int) uint64 {
	var one [1]uint64
	k.Slice(i, i+1).hashes(one[:])
	return one[0]
}
