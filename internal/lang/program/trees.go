package program

// The values that a label from outside the model names.

import (
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A NoValueError names a datum that is not among those of a model.
type NoValueError struct{ Text string }

func (e *NoValueError) Error() string { return e.Text + " is not a value of the model" }

// ValuesOf undoes [value.Heap.Trees]. The order within a set, a bag or a map does not matter. It fails with a [NoValueError].
func (p *Program) ValuesOf(m *Machine, trees []lts.Value) []value.Value {
	values := make([]value.Value, len(trees))
	for i, tree := range trees {
		v, exists := p.valueOf(m, tree)
		if !exists {
			Fail(&NoValueError{diag.Shorten(tree.String(), 60)})
		}
		values[i] = m.Heap.Settle(v)
	}
	return values
}

var collectionKinds = map[lts.Kind]value.Kind{lts.KindList: value.KindList, lts.KindSet: value.KindSet, lts.KindBag: value.KindBag, lts.KindMap: value.KindMap}

func (p *Program) valueOf(m *Machine, tree lts.Value) (v value.Value, exists bool) {
	m.Work(1)
	switch tree.Kind {
	case lts.KindInt:
		return m.Heap.Int(tree.Int), true
	case lts.KindBool:
		return value.Bool(tree.Text == "true"), true
	case lts.KindString:
		return m.Heap.String(tree.Text), true
	case lts.KindSymbol:
		return p.wordValue(m, tree.Text)
	case lts.KindRange:
		v, err := m.Heap.Range(tree.Items[0].Int, tree.Items[1].Int)
		return v, err == nil
	case lts.KindRecord:
		return p.recordValue(m, tree)
	case lts.KindAny:
		return 0, false
	}
	v, err := m.Heap.Collect(collectionKinds[tree.Kind], pushAll(m, p.ValuesOf(m, tree.Items)))
	return v, err == nil
}

func pushAll(m *Machine, values []value.Value) (start int) {
	start = m.Heap.Pending()
	for _, v := range values {
		m.Heap.Push(v)
	}
	return start
}

func (p *Program) datumNamed(name string) *datum {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.data[name]
}

// wordValue gives a symbol, a symmetric value, or an integer that is spelt as 007 or +7.
func (p *Program) wordValue(m *Machine, word string) (v value.Value, exists bool) {
	if d := p.datumNamed(word); d != nil && d.isSymbol {
		return d.constant.value, true
	}
	for _, sort := range p.symmetrics {
		if index, prints := sort.Index(word); prints && index < sort.Size {
			return sort.Value(index), true
		}
	}
	n, err := strconv.ParseInt(word, 10, 64)
	return m.Heap.Int(n), err == nil
}

func (p *Program) recordValue(m *Machine, tree lts.Value) (v value.Value, exists bool) {
	d := p.datumNamed(tree.Text)
	if d == nil || d.constructor == nil || len(d.constructor.fields) != len(tree.Items) {
		return 0, false
	}
	values := p.ValuesOf(m, tree.Items)
	for i, f := range d.constructor.fields {
		if f.domain != nil && m.Heap.Count(m.Collection(f.domain, nil), values[i]) == 0 {
			return 0, false
		}
	}
	v, err := m.Heap.Construct(d.constructor.Constructor, pushAll(m, values))
	return v, err == nil
}
