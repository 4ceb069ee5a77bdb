package mcf

// Values, which may be known only in part.

import (
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

type kind uint8

const (
	kindBool kind = iota
	kindNumber
	kindList
	kindTerm // a constructor, with its fields
	// kindText is any other datum of a label, such as a set or a very large number. It is only compared.
	kindText
	// kindUnseen is a term in an action's argument whose name is neither declared nor in any label.
	kindUnseen
	// kindMember stands for each member of a [class] at once, plus n if they are numbers.
	kindMember
	// kindUnknown is some value, of which nothing is known.
	kindUnknown
)

type value struct {
	kind kind
	// open says that an item, at any depth, is of one of the last three kinds.
	open bool
	// size counts the items at all depths.
	size  int
	n     int64
	name  string
	items []value
	class *class
	why   *diag.Error // it is unknown
}

var yes, no = value{n: 1}, value{}

func boolean(b bool) value {
	if b {
		return yes
	}
	return no
}

func number(n int64) value { return value{kind: kindNumber, n: n} }

func compound(k kind, name string, items []value) value {
	v := value{kind: k, name: name, items: items}
	for _, item := range items {
		v.size += 1 + item.size
		v.open = v.open || !item.isConcrete()
	}
	return v
}

func (v value) isConcrete() bool { return v.kind < kindUnseen && !v.open }

func (v value) is(b bool) bool { return v.kind == kindBool && (v.n == 1) == b }

func (v value) not() value {
	if v.kind == kindBool {
		v.n = 1 - v.n
	}
	return v
}

// and takes truth values, which may be unknown.
func (v value) and(w value) value {
	if v.is(true) || w.is(false) {
		return w
	}
	return v
}

func (v value) or(w value) value { return v.not().and(w.not()).not() }

// each visits v and all that is inside it, but for what is inside a concrete value.
func (v value) each(visit func(value)) {
	visit(v)
	if v.open {
		for _, item := range v.items {
			item.each(visit)
		}
	}
}

// String gives a concrete value as a model's label has it. Two values with one text stand for the same.
func (v value) String() string {
	var text strings.Builder
	v.write(&text)
	return text.String()
}

func (v value) write(text *strings.Builder) {
	switch v.kind {
	case kindBool:
		text.WriteString(strconv.FormatBool(v.n == 1))
	case kindNumber:
		text.WriteString(strconv.FormatInt(v.n, 10))
	case kindMember:
		text.WriteString("?" + strconv.Itoa(v.class.age) + "+" + strconv.FormatInt(v.n, 10))
	case kindUnknown:
		text.WriteByte('?')
	case kindList:
		writeAll(text, "[", v.items, "]")
	default:
		text.WriteString(v.name)
		if len(v.items) > 0 {
			writeAll(text, "(", v.items, ")")
		}
	}
}

func writeAll(text *strings.Builder, open string, items []value, closer string) {
	text.WriteString(open)
	for i, item := range items {
		if i > 0 {
			text.WriteByte(',')
		}
		item.write(text)
	}
	text.WriteString(closer)
}

// A signature is the name of a constructor, with the number of its fields.
type signature struct {
	name   string
	fields int
}

// valueOf gives a datum of a label, and adds the constructors in it to names.
func valueOf(v lts.Value, names map[signature]bool) value {
	switch {
	case v.Kind == lts.KindInt:
		return number(v.Int)
	case v.Kind == lts.KindBool:
		return boolean(v.Text == "true")
	case v.Kind == lts.KindList:
		return compound(kindList, "", valuesOf(v.Items, names))
	case (v.Kind == lts.KindSymbol || v.Kind == lts.KindRecord) && !startsAsNumber(v.Text):
		names[signature{v.Text, len(v.Items)}] = true
		return compound(kindTerm, v.Text, valuesOf(v.Items, names))
	}
	return value{kind: kindText, name: v.String()}
}

func valuesOf(list []lts.Value, names map[signature]bool) (values []value) {
	for _, v := range list {
		values = append(values, valueOf(v, names))
	}
	return values
}

func startsAsNumber(text string) bool { return strings.IndexAny(text, "-0123456789") == 0 }

// An environment gives variables their values, innermost first.
type environment struct {
	variable *variable
	value    value
	outer    *environment
}

func (env *environment) with(v *variable, is value) *environment { return &environment{v, is, env} }

func (env *environment) find(v *variable) (value, bool) {
	for ; env != nil; env = env.outer {
		if env.variable == v {
			return env.value, true
		}
	}
	return no, false
}
