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
// The items of a symbol are its fields, and those of a map are lists of a key and a value.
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

// plainEnum declares the symbols, and the two tables after it say the same.
const plainEnum = "enum Colour = {red, pair(left, right), blue, box(left), bit(flag: 0..1)};\n"

var (
	plainSymbols = []string{"red", "pair", "blue", "box", "bit"}
	plainFields  = map[string][]string{"pair": {"left", "right"}, "box": {"left"}, "bit": {"flag"}}
)

func plainSymbol(name string) plain {
	return plain{kind: value.KindSymbol, number: int64(slices.Index(plainSymbols, name)), text: name}
}

func construct(name string, fields []plain) plain {
	need(name != "bit" || equal(fields[0], plainInt(0)) || equal(fields[0], plainInt(1)))
	made := plainSymbol(name)
	made.items = fields
	return made
}

// place says which item a field is.
func (p plain) place(field string) int {
	at := slices.Index(plainFields[p.text], field)
	need(p.kind == value.KindSymbol && at >= 0)
	return at
}

func (p plain) String() string {
	var items []string
	for _, item := range p.items {
		if p.kind == value.KindMap {
			items = append(items, item.items[0].String()+":"+item.items[1].String())
		} else {
			items = append(items, item.String())
		}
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
	case value.KindMap:
		return "map{" + strings.Join(items, ",") + "}"
	}
	if len(items) > 0 {
		return p.text + "(" + strings.Join(items, ",") + ")"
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
	if kind == value.KindSet || kind == value.KindMap {
		items = slices.CompactFunc(items, equal)
	}
	for i := 1; kind == value.KindMap && i < len(items); i++ {
		need(!equal(items[i-1].items[0], items[i].items[0]))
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
	if p.kind != value.KindMap {
		return p.items
	}
	var keys []plain
	for _, entry := range p.items {
		keys = append(keys, entry.items[0])
	}
	return keys
}

// without gives the entries of a map whose keys are not in a collection.
func (p plain) without(keys plain) []plain {
	return slices.DeleteFunc(slices.Clone(p.items), func(entry plain) bool { return keys.count(entry.items[0]) > 0 })
}

// alike reports whether a and b are two sets or two bags.
func alike(a, b plain) bool {
	return a.kind == b.kind && (a.kind == value.KindSet || a.kind == value.KindBag)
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
		need(!alike(a, b))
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
	case op == "+" && (alike(a, b) || a.kind == value.KindList && b.kind == a.kind):
		return collect(a.kind, slices.Concat(a.items, b.items))
	case op == "-" && a.kind == value.KindMap && b.kind == value.KindSet:
		return collect(a.kind, a.without(b))
	case op == "*" && alike(a, b):
		return plainBinary("-", a, plainBinary("-", a, b))
	case op == "-" && alike(a, b):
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

func plainAt(xs, i plain) plain {
	if xs.kind != value.KindMap {
		return xs.items[plainIndex(xs, i)]
	}
	at := slices.IndexFunc(xs.elements(), func(key plain) bool { return equal(key, i) })
	need(at >= 0)
	return xs.items[at].items[1]
}

func plainUpdate(xs plain, path []plain, x plain) plain {
	if len(path) > 1 {
		x = plainUpdate(plainAt(xs, path[0]), path[1:], x)
	}
	if xs.kind == value.KindMap {
		others := xs.without(collect(value.KindSet, path[:1]))
		return collect(xs.kind, append(others, collect(value.KindList, []plain{path[0], x})))
	}
	changed := collect(value.KindList, xs.items)
	changed.items[plainIndex(xs, path[0])] = x
	return changed
}

func plainSubsets(set plain) plain {
	need(set.kind == value.KindSet)
	all := []plain{collect(value.KindSet, nil)}
	for _, member := range set.items {
		for _, smaller := range all {
			all = append(all, collect(value.KindSet, append([]plain{member}, smaller.items...)))
		}
	}
	return collect(value.KindSet, all)
}

func plainTotal(xs plain) (sum plain) {
	need(xs.kind != value.KindMap)
	for _, item := range xs.elements() {
		sum = plainArithmetic("+", sum, item)
	}
	return sum
}

func plainSplit(n, xs plain) (first, rest plain) {
	need(n.kind == value.KindInt && n.number >= 0 && xs.kind == value.KindList)
	at := min(n.number, int64(len(xs.items)))
	return collect(xs.kind, xs.items[:at]), collect(xs.kind, xs.items[at:])
}

func plainBuiltin(name string, args []plain) plain {
	first := args[0]
	switch name {
	case "pair", "box", "bit":
		return construct(name, args)
	case "keys":
		need(first.kind == value.KindMap)
		return collect(value.KindSet, first.elements())
	case "subset":
		need(alike(first, args[1]))
		return plainBool(len(plainBinary("-", first, args[1]).items) == 0)
	case "subsets":
		return plainSubsets(first)
	case "total":
		return plainTotal(first)
	case "take":
		taken, _ := plainSplit(first, args[1])
		return taken
	case "drop":
		_, rest := plainSplit(first, args[1])
		return rest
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
		return plainUpdate(first, args[1:len(args)-1], args[len(args)-1])
	case "abs":
		negated := plainArithmetic("-", plainInt(0), first)
		return plainInt(max(first.number, negated.number))
	}
	if len(args) == 1 {
		args = first.elements()
		need(len(args) > 0 && first.kind != value.KindMap)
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
