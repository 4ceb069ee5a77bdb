package program

// Resolves lists, sets, bags and maps, written out or as comprehensions, and the wildcards that a step may have in them.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// element resolves a part of a value. If wild is set it may be `_`, or a value that is written out with that inside.
func (w *walker) element(e *syntax.Expr, wild bool) *node {
	if !wild || len(e.Rest)+len(e.First.Signs) > 0 {
		return w.tree(e)
	}
	n := w.suffixed(e.First, true)
	n.pos = w.unit.Pos(e.Pos)
	return n
}

func (w *walker) elements(list []*syntax.Expr, wild bool) []*node {
	nodes := make([]*node, len(list))
	for i, e := range list {
		nodes[i] = w.element(e, wild)
	}
	w.note("list", len(list))
	return nodes
}

func (w *walker) collection(pos diag.Pos, kind value.Kind, items *syntax.Items, wild bool) *node {
	if items == nil {
		items = new(syntax.Items)
	}
	var parts []*syntax.Expr
	if items.First != nil {
		parts = append([]*syntax.Expr{items.First}, items.Rest...)
	}
	return w.collect(pos, kind, parts, items.Binders, items.Test, wild)
}

// mapping resolves a map as a collection of each key followed by its value.
func (w *walker) mapping(pos diag.Pos, entries *syntax.Entries, wild bool) *node {
	if entries == nil {
		return w.collect(pos, value.KindMap, nil, nil, nil, wild)
	}
	parts := []*syntax.Expr{entries.First.Key, entries.First.Value}
	for _, entry := range entries.Rest {
		parts = append(parts, entry.Key, entry.Value)
	}
	return w.collect(pos, value.KindMap, parts, entries.Binders, entries.Test, wild)
}

func (w *walker) collect(pos diag.Pos, kind value.Kind, parts []*syntax.Expr, list []*syntax.Binder, test *syntax.Expr, wild bool) *node {
	firstOwn := w.bound
	binders, variables := w.binderNodes(list)
	var condition *node
	if test != nil {
		condition = w.tree(test)
		w.note("test")
	}
	n := newNode(opCollection, pos, w.elements(parts, wild)...)
	w.unbind(variables)
	if condition != nil {
		n.test = condition
		n.include(condition)
	}
	if binders != nil {
		n.op = opComprehension
		n.bind(binders, firstOwn)
		n.cost += loopCost
	}
	n.kind = kind
	n.cost += buildCost
	w.note("collect", int(kind), len(binders))
	return n
}
