package program

// The slow twin of the evaluator: values are trees, integers have no bound, sets are
// sorted again after each change, and nothing is compiled, shared or remembered.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"ccscheck/internal/lang/value"
)

// A plain value is a number, which a boolean or a symbol has too, a text, or items.
type plain struct {
	kind   value.Kind
	number int64
	text   string
	items  []plain
}

var errTwin = errors.New("an error in the expression")

func plainInt(n int64) plain { return plain{number: n} }

func plainBool(b bool) plain {
	if b {
		return plain{kind: value.KindBool, number: 1, text: "true"}
	}
	return plain{kind: value.KindBool, text: "false"}
}

func (p plain) String() string {
	var items []string
	for _, item := range p.items {
		items = append(items, item.String())
	}
	switch p.kind {
	case value.KindInt:
		return fmt.Sprint(p.number)
	case value.KindString:
		return "'" + p.text + "'"
	case value.KindList:
		return "[" + strings.Join(items, ",") + "]"
	case value.KindSet:
		return "{" + strings.Join(items, ",") + "}"
	case value.KindBag:
		return "bag{" + strings.Join(items, ",") + "}"
	}
	return p.text
}

func order(a, b plain) int {
	if a.kind != b.kind {
		return cmp.Compare(a.kind, b.kind)
	}
	return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text), slices.CompareFunc(a.items, b.items, order))
}

func equal(a, b plain) bool { return order(a, b) == 0 }

func collect(kind value.Kind, items []plain) plain {
	items = slices.Clone(items)
	if kind != value.KindList {
		slices.SortFunc(items, order)
	}
	if kind == value.KindSet {
		items = slices.CompactFunc(items, equal)
	}
	return plain{kind: kind, items: items}
}

func need(holds bool) {
	if !holds {
		panic(errTwin)
	}
}

func (p plain) truth() bool {
	need(p.kind == value.KindBool)
	return p.number == 1
}

func (p plain) elements() []plain {
	need(p.kind >= value.KindList)
	return p.items
}

func (p plain) count(x plain) (n int64) {
	for _, item := range p.elements() {
		if equal(item, x) {
			n++
		}
	}
	return n
}

func plainArithmetic(op string, a, b plain) plain {
	need(a.kind == value.KindInt && b.kind == value.KindInt)
	x, y, result := big.NewInt(a.number), big.NewInt(b.number), new(big.Int)
	switch op {
	case "+":
		result.Add(x, y)
	case "-":
		result.Sub(x, y)
	case "*":
		result.Mul(x, y)
	default:
		need(b.number != 0)
		ratio := new(big.Rat).SetFrac(x, y)
		result.Div(ratio.Num(), ratio.Denom())
		if op == "%" {
			result.Sub(x, result.Mul(result, y))
		}
	}
	need(result.IsInt64())
	return plainInt(result.Int64())
}

func plainBinary(op string, a, b plain) plain {
	switch {
	case op == "==" || op == "!=":
		return plainBool(equal(a, b) == (op == "=="))
	case op == "in":
		return plainBool(b.count(a) > 0)
	case op[0] == '<' || op[0] == '>':
		need(a.kind != b.kind || a.kind < value.KindSet)
		sign := order(a, b)
		return plainBool(sign == 0 && len(op) == 2 || sign < 0 && op[0] == '<' || sign > 0 && op[0] == '>')
	case op == "..":
		var items []plain
		for n := a.number; n <= b.number; n++ {
			items = append(items, plainInt(n))
		}
		return collect(value.KindSet, items)
	case op == "+" && a.kind == value.KindString && b.kind == a.kind:
		return plain{kind: a.kind, text: a.text + b.text}
	case op == "+" && a.kind >= value.KindList && b.kind == a.kind:
		return collect(a.kind, slices.Concat(a.items, b.items))
	case op == "-" && a.kind >= value.KindSet && b.kind == a.kind:
		items := slices.Clone(a.items)
		for _, gone := range b.items {
			if at := slices.IndexFunc(items, func(item plain) bool { return equal(item, gone) }); at >= 0 {
				items = slices.Delete(items, at, at+1)
			}
		}
		return collect(a.kind, items)
	}
	return plainArithmetic(op, a, b)
}

func plainIndex(xs, i plain) int64 {
	need(xs.kind == value.KindList && i.kind == value.KindInt && i.number >= 0 && i.number < int64(len(xs.items)))
	return i.number
}

func plainBuiltin(name string, args []plain) plain {
	first := args[0]
	switch name {
	case "size":
		if first.kind == value.KindString {
			return plainInt(int64(len([]rune(first.text))))
		}
		return plainInt(int64(len(first.elements())))
	case "count":
		return plainInt(args[1].count(first))
	case "head":
		return first.items[plainIndex(first, plainInt(0))]
	case "tail":
		return collect(first.kind, first.items[plainIndex(first, plainInt(0))+1:])
	case "update":
		changed := collect(value.KindList, first.items)
		changed.items[plainIndex(first, args[1])] = args[2]
		return changed
	case "abs":
		negated := plainArithmetic("-", plainInt(0), first)
		return plainInt(max(first.number, negated.number))
	}
	if len(args) == 1 {
		args = first.elements()
		need(len(args) > 0)
	}
	if name == "min" {
		return slices.MinFunc(args, order)
	}
	return slices.MaxFunc(args, order)
}

// A sample is an expression as text, with its meaning by the twin.
type sample struct {
	text    string
	meaning func(bindings) plain
}

type bindings map[string]plain

func (s bindings) with(name string, v plain) bindings {
	inner := maps.Clone(s)
	inner[name] = v
	return inner
}

// answer gives the text of the value, or "error".
func (s sample) answer(variables bindings) (text string) {
	defer func() {
		if thrown := recover(); thrown == errTwin { //nolint:errorlint // it is never wrapped
			text = "error"
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	return s.meaning(variables).String()
}
