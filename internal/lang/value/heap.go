package value

import (
	"encoding/binary"
	"slices"
	"sync"

	"ccscheck/internal/base/intern"
)

// A Heap holds the values that are not inline, and does the operations on all values.
// It belongs to one goroutine, but each of its forks can serve another, with the same
// settled values. Any goroutine may read those.
type Heap struct {
	records intern.Pen[Value]
	symbols *symbols
	// pending holds the elements of the collections that are being built.
	pending []Value
	loose   []loose
}

// symbols holds the names of the symbols, by rank. All heaps of one model share them.
type symbols struct {
	mutex sync.Mutex
	names []string
}

// NewHeap gives an empty heap that has no symbols.
func NewHeap() *Heap { return heapWith(new(intern.Table[Value]), new(symbols)) }

func heapWith(records *intern.Table[Value], names *symbols) *Heap {
	return &Heap{records: intern.Pen[Value]{Table: records}, symbols: names}
}

// Fork gives the same heap for another goroutine.
func (h *Heap) Fork() *Heap { return heapWith(h.records.Table, h.symbols) }

// Fresh gives an empty heap with the symbols of h. Its values can be freed without those of h.
func (h *Heap) Fresh() *Heap { return heapWith(new(intern.Table[Value]), h.symbols) }

// Full reports whether h can take few more records.
func (h *Heap) Full() bool { return h.records.Full() }

// Bytes gives the memory of the records. No fork may be at work.
func (h *Heap) Bytes() int { return h.records.Bytes() }

// NewSymbol makes a symbol that sorts after all the others.
func (h *Heap) NewSymbol(name string) Value {
	h.symbols.mutex.Lock()
	defer h.symbols.mutex.Unlock()
	h.symbols.names = append(h.symbols.names, name)
	return word(formAtom, KindSymbol, 0, uint32(len(h.symbols.names)-1))
}

// Int makes an integer.
func (h *Heap) Int(n int64) Value {
	if n<<1>>1 == n {
		return Small(n)
	}
	return h.largeInt(n)
}

func (h *Heap) largeInt(n int64) Value {
	return word(formRecord, KindInt, 0, uint32(h.records.Intern(uint32(KindInt), 0, []Value{Value(n)})))
}

// Number gives the number of an integer.
func (h *Heap) Number(v Value) int64 {
	if v.IsSmall() {
		return int64(v) >> 1
	}
	return int64(h.records.First(v.ref(), 1)[0])
}

// String makes a string of fewer than 2^24 bytes. They are packed so that words sort as texts do.
func (h *Heap) String(text string) Value {
	packed := make([]Value, (len(text)+7)/8)
	for i := range packed {
		var piece [8]byte
		copy(piece[:], text[8*i:])
		packed[i] = Value(binary.BigEndian.Uint64(piece[:]))
	}
	tag := uint32(KindString) | uint32(len(text))<<lengthShift
	return word(formRecord, KindString, len(text), uint32(h.records.Intern(tag, bulk{weight: uint32(len(text))}.note(), packed)))
}

// Content gives the text of a string, or the name of a symbol or of a value's constructor.
func (h *Heap) Content(v Value) string {
	if v.Kind() == KindSymbol {
		h.symbols.mutex.Lock()
		defer h.symbols.mutex.Unlock()
		return h.symbols.names[v.rank()]
	}
	var text []byte
	for _, packed := range h.records.Words(v.ref()) {
		text = binary.BigEndian.AppendUint64(text, uint64(packed))
	}
	return string(text[:v.length()])
}

// Import gives a settled value of another heap of the same model as a value of h.
func (h *Heap) Import(from *Heap, v Value) Value {
	if v.IsInline() || from.records.Table == h.records.Table {
		return v
	}
	words := from.records.Words(v.ref())
	if v.form() == formRecord && v.IsCollection() || v.HasFields() {
		words = slices.Clone(words)
		for i, item := range words {
			words[i] = h.Import(from, item)
		}
	}
	copied := h.records.Intern(from.records.Tag(v.ref()), from.records.Note(v.ref()), words)
	return Value(uint32(v)) | Value(copied)<<placeShift
}

// A loose collection is not yet a record.
type loose struct {
	items []Value
	bulk
}

// Settle gives the settled form of a value.
func (h *Heap) Settle(v Value) Value {
	if v.IsLoose() {
		return h.settleLoose(v)
	}
	return v
}

func (h *Heap) settleLoose(v Value) Value {
	l := h.loose[v.place()]
	return word(formRecord, v.Kind(), len(l.items), uint32(h.records.Intern(uint32(v.Kind()), l.note(), l.items)))
}

// Loose counts the loose values, for [Heap.Release].
func (h *Heap) Loose() int { return len(h.loose) }

// Release drops the loose values that were made after there were count of them, all but keep. It gives keep again.
func (h *Heap) Release(count int, keep Value) Value {
	if len(h.loose) == count {
		return keep
	}
	return h.release(count, keep)
}

func (h *Heap) release(count int, keep Value) Value {
	if keep.IsLoose() && int(keep.place()) >= count {
		h.loose[count] = h.loose[keep.place()]
		keep = word(formLoose, keep.Kind(), keep.length(), uint32(count))
		count++
	}
	clear(h.loose[count:])
	h.loose = h.loose[:count]
	return keep
}
