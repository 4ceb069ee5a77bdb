package lts

// An .aut file is cut into chunks of whole lines, which are scanned side by side.
// The scan takes only the usual line, `(from,label,to)` with a label met before, and
// reads its numbers eight digits at a time (Langdale and Lemire, "Parsing gigabytes of
// JSON per second", 2019). Any other line is left to autReader, which gets the chunks
// in order, so it alone numbers labels and reports faults. Time is linear.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
)

const (
	// Chunks start small, since the first ones know no labels, and double up to a size that stays in the cache.
	firstChunk, fullChunk = 1 << 6, 1 << 19
	// margin is the spare bytes round a chunk's text, so that a word can be loaded anywhere in it.
	margin = 16
)

var errLongLine = errors.New("lts: the line is too long")

// A chunk is some lines of a file, and what the scan made of them.
type chunk struct {
	buffer []byte // a margin, then the lines, each with its line feed
	err    error  // what ended the input after these lines

	stretches []stretch
	runs
	cache []cachedLabel
}

// A stretch is usual lines, one for each edge, and then one other line unless the chunk ends.
type stretch struct {
	edges, runs int // where they end in the chunk
	line        []byte
}

// A chunker cuts a stream into chunks.
type chunker struct {
	r     io.Reader
	size  int
	rest  []byte // the start of the next line
	ended bool
}

func (k *chunker) next(c *chunk) bool {
	if k.ended {
		return false
	}
	k.size = min(max(2*k.size, firstChunk), fullChunk)
	text := append(append(c.buffer[:0], make([]byte, margin)...), k.rest...)
	end := 0
	for end == 0 && !k.ended {
		old := len(text)
		size := min(k.size, margin+maxAutLine-old)
		text = slices.Grow(text, size+margin+1)
		n, err := fill(k.r, text[old:old+size])
		text = text[:old+n]
		if i := bytes.LastIndexByte(text[old:], '\n'); i >= 0 {
			end = old + i + 1
		}
		switch k.ended = err != nil; {
		case errors.Is(err, io.EOF):
			if len(text) > max(end, margin) {
				text = append(text, '\n')
			}
			end = len(text)
		case err != nil:
			c.err = err
		case end == 0 && len(text) == margin+maxAutLine:
			c.err, k.ended = errLongLine, true
		}
	}
	end = max(end, margin)
	c.buffer, k.rest = text[:end], append(k.rest[:0], text[end:]...)
	return true
}

// fill is io.ReadFull, but passes on the reader's own error.
func fill(r io.Reader, b []byte) (n int, err error) {
	for n < len(b) && err == nil {
		var more int
		more, err = r.Read(b[n:])
		n += more
	}
	return n, err
}

// scan divides a chunk into stretches.
func (p *autReader) scan(c *chunk) {
	c.stretches, c.runs = c.stretches[:0], runs{edges: c.edges[:0], from: c.from[:0], start: c.start[:0]}
	if c.cache == nil && len(c.buffer) > 1<<10 {
		c.cache = make([]cachedLabel, 1<<cacheBits)
	}
	for at := margin; at < len(c.buffer); {
		var line []byte
		if at = p.scanUsual(c, at); at < len(c.buffer) {
			line = c.buffer[at : at+bytes.IndexByte(c.buffer[at:], '\n')+1]
		}
		c.stretches, at = append(c.stretches, stretch{len(c.edges), len(c.from), line}), at+len(line)
	}
}

// scanUsual takes usual lines from a position on, and gives the position of the first other one.
func (p *autReader) scanUsual(c *chunk, at int) int {
	states := p.usableStates.Load()
	text, limit := c.buffer[:cap(c.buffer)], len(c.buffer)
	previous := ^uint64(0)
	for at < limit && text[at] == '(' {
		next := at + bytes.IndexByte(text[at:], '\n') + 1
		end := next - 2
		if text[end] == '\r' {
			end--
		}
		if text[end] != ')' {
			break
		}
		word := load(text, at+1) ^ zeros
		n := bits.TrailingZeros64(nonDigits(word)) / 8
		from, left := decimal(word<<((64-8*n)&63)), at+1+n
		for ; n == 8 && text[left]-'0' <= 9 && from < states; left++ {
			from = from*10 + uint64(text[left]-'0')
		}
		word = load(text, end-8) ^ zeros
		m := bits.LeadingZeros64(nonDigits(word)) / 8
		to, right := decimal(word&(^uint64(0)<<((64-8*m)&63))), end-1-m
		for scale := uint64(1e8); m == 8 && text[right]-'0' <= 9 && scale <= 1e9; right, scale = right-1, scale*10 {
			to += scale * uint64(text[right]-'0')
		}
		if text[right] == ' ' {
			right--
		}
		if n == 0 || m == 0 || left-at > maxDigits || text[left] != ',' || text[right] != ',' || max(from, to) >= states {
			break
		}
		if left++; text[left] == ' ' {
			left++
		}
		if left >= right {
			break
		}
		label, ok := p.knownLabel(c.cache, text[left:right])
		if !ok {
			break
		}
		if from != previous {
			c.from, c.start, previous = append(c.from, State(from)), append(c.start, uint32(len(c.edges))), from
		}
		c.edges, c.highest, at = append(c.edges, Edge{label, State(to)}), max(c.highest, State(from), State(to)), next
	}
	return at
}

const (
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
)

func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// nonDigits gives the top bit of each byte that is above 9.
func nonDigits(word uint64) uint64 {
	return (word&(0x7f*eachByte) + 0x76*eachByte | word) & (0x80 * eachByte)
}

// decimal gives the number whose eight digits are the bytes of a word, the lowest byte first.
func decimal(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

const cacheBits = 11

// A cachedLabel holds a label's first and last eight bytes, which are all of a short one.
type cachedLabel struct {
	head, tail uint64
	written    string
	label      Label
}

// knownLabel looks up a label as it is written, which must be followed by a margin.
func (p *autReader) knownLabel(cache []cachedLabel, written []byte) (Label, bool) {
	const mix = 0x9e3779b97f4a7c15
	n := len(written)
	head := load(written, 0) << (8 * max(8-n, 0) & 63)
	tail := load(written, max(n-8, 0)) << (8 * max(8-n, 0) & 63)
	h := (head*mix>>32 + head ^ tail<<1) * mix
	for at := 8; at < n-8; at += 8 {
		h = (h>>32 ^ h ^ load(written, at)) * mix
	}
	slot := (h>>32 ^ h) * mix >> (64 - cacheBits)
	if cache != nil {
		if c := &cache[slot]; c.head == head && c.tail == tail && len(c.written) == n && (n <= 16 || c.written == string(written)) {
			return c.label, true
		}
	}
	p.labelling.RLock()
	known, ok := p.written[string(written)]
	p.labelling.RUnlock()
	if ok && cache != nil {
		cache[slot] = cachedLabel{head, tail, known.written, known.label}
	}
	return known.label, ok
}
