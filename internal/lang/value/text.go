package value

// Values as texts, and as the trees of package lts, which outlive a heap.

import (
	"fmt"
	"math"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// longRange is the length past which a range is written as lo..hi.
const longRange = 1000

// Text gives v as it is written in a label: without spaces, and with strings in single quotes.
func (h *Heap) Text(v Value) string { return h.Tree(v).String() }

// Brief gives the text of v, shortened for a message.
func (h *Heap) Brief(v Value) string {
	const shown = 60
	room := shown + 1 // each part takes at least one character
	return diag.Shorten(h.tree(v, &room).String(), shown)
}

// Describe is Brief with the kind.
func (h *Heap) Describe(v Value) string {
	if v.HasFields() {
		return h.Brief(v) + " (a value with fields)"
	}
	return fmt.Sprintf("%s (%s)", h.Brief(v), v.Kind())
}

// Trees gives the tree of each value.
func (h *Heap) Trees(values []Value) []lts.Value {
	if len(values) == 0 {
		return nil
	}
	trees := make([]lts.Value, len(values))
	for i, v := range values {
		trees[i] = h.Tree(v)
	}
	return trees
}

// Tree gives v as a tree. It only reads the heap.
func (h *Heap) Tree(v Value) lts.Value {
	room := math.MaxInt
	return h.tree(v, &room)
}

var treeKinds = [...]lts.Kind{
	KindInt: lts.KindInt, KindBool: lts.KindBool, KindString: lts.KindString, KindSymbol: lts.KindSymbol, KindSymmetric: lts.KindSymbol,
	KindList: lts.KindList, KindSet: lts.KindSet, KindBag: lts.KindBag, KindMap: lts.KindMap, kindWildcard: lts.KindAny,
}

// tree leaves out the parts for which there is no room.
func (h *Heap) tree(v Value, room *int) lts.Value {
	*room--
	tree := lts.Value{Kind: treeKinds[v.Kind()]}
	switch v.Kind() {
	case KindInt:
		tree.Int = h.Number(v)
	case KindBool:
		tree.Text = fmt.Sprint(v == True)
	case KindSymmetric:
		tree.Text = h.symmetricText(v)
	case KindString, KindSymbol:
		tree.Text = h.Content(v)
		if v.HasFields() {
			tree.Kind = lts.KindRecord
			for fields := h.Fields(v); *room > 0 && len(fields) > 0; fields = fields[1:] {
				tree.Items = append(tree.Items, h.tree(fields[0], room))
			}
		}
	case KindMap:
		keys, values := h.entries(v)
		for i := 0; *room > 0 && i < len(keys); i++ {
			tree.Items = append(tree.Items, h.tree(keys[i], room), h.tree(values[i], room))
		}
	case KindList, KindSet, KindBag:
		if v.form() == formRange {
			return rangeTree(h.rangeOf(v))
		}
		tree.Items = slices.Grow(tree.Items, min(int(h.Len(v)), max(0, *room)))
		for elements := h.Elements(v); *room > 0 && elements.Next(h); {
			tree.Items = append(tree.Items, h.tree(elements.Value, room))
		}
	}
	return tree
}

func rangeTree(least, size int64) lts.Value {
	if size > longRange {
		return lts.Value{Kind: lts.KindRange, Items: []lts.Value{{Int: least}, {Int: least + (size - 1)}}}
	}
	items := make([]lts.Value, size)
	for i := range items {
		items[i].Int = least + int64(i)
	}
	return lts.Value{Kind: lts.KindSet, Items: items}
}

// HasSymbol reports whether v is, or holds, the symbol with this name.
func (h *Heap) HasSymbol(v Value, name string) bool {
	if v.Kind() == KindSymbol && !v.HasFields() {
		return h.Content(v) == name
	}
	return slices.ContainsFunc(h.parts(v), func(part Value) bool { return h.HasSymbol(part, name) })
}
