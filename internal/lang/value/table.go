package value

import "encoding/binary"

// A Table gives values short codes, so that they can be parts of map keys.
// The zero Table is ready to use.
type Table struct {
	byHash map[uint64]entry
}

type entry struct {
	value Value
	code  uint64
}

// Append appends a code for the values to key. Two sequences get the same code
// exactly when they are equal, and no code is a prefix of another.
func (t *Table) Append(key []byte, values []Value) []byte {
	key = binary.AppendUvarint(key, uint64(len(values)))
	for _, v := range values {
		key = append(key, byte(v.Kind()))
		if v.Kind() == KindString || v.IsCollection() {
			key = binary.AppendUvarint(key, t.intern(v).code)
		} else {
			key = binary.AppendVarint(key, v.n)
		}
	}
	return key
}

func (t *Table) intern(v Value) entry {
	if t.byHash == nil {
		t.byHash = map[uint64]entry{}
	}
	for h := v.hash(); ; h++ {
		e, ok := t.byHash[h]
		if !ok {
			e = entry{v, uint64(len(t.byHash))}
			t.byHash[h] = e
		}
		if Equal(e.value, v) {
			return e
		}
	}
}
