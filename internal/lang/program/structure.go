package program

// Actions and values as the structures of package lts, which outlive a model's own data.

import (
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// Action gives the structure of the visible action whose label [ActionText] gives.
func Action(output bool, channel string, indices, values []value.Value) lts.Action {
	action := lts.Action{Direction: lts.Input, Channel: channel, Indices: structures(indices), Values: structures(values)}
	if output {
		action.Direction = lts.Output
	}
	return action
}

func structures(values []value.Value) []lts.Value {
	if len(values) == 0 {
		return nil
	}
	trees := make([]lts.Value, len(values))
	for i, v := range values {
		trees[i] = Structure(v)
	}
	return trees
}

// Structure gives a value as a tree that prints as it does.
func Structure(v value.Value) lts.Value {
	var tree lts.Value
	switch v.Kind() {
	case value.KindInt:
		return lts.Value{Kind: lts.KindInt, Int: v.Int()}
	case value.KindBool:
		return lts.Value{Kind: lts.KindBool, Text: v.String()}
	case value.KindString:
		return lts.Value{Kind: lts.KindString, Text: v.Text()}
	case value.KindSymbol:
		return lts.Value{Kind: lts.KindSymbol, Text: v.Text()}
	case value.KindList:
		tree.Kind = lts.KindList
	case value.KindSet:
		if v.IsLongRange() {
			return lts.Value{Kind: lts.KindRange, Items: []lts.Value{Structure(v.At(0)), Structure(v.At(v.Len() - 1))}}
		}
		tree.Kind = lts.KindSet
	case value.KindBag:
		tree.Kind = lts.KindBag
	default:
		return lts.Value{Kind: lts.KindAny}
	}
	for i := range v.Len() {
		tree.Items = append(tree.Items, Structure(v.At(i)))
	}
	return tree
}
