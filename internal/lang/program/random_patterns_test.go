package program

// Random expressions with constructors, maps, patterns and the binders of data, each with its meaning by the twin.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/lang/value"
	"ccscheck/internal/testkit/random"
)

// A plainPattern gives the bindings with its variables added, if a value matches.
type plainPattern struct {
	text  string
	match func(bindings, plain) (bindings, bool)
}

func equalPattern(text string, wanted sample) plainPattern {
	return plainPattern{text, func(s bindings, v plain) (bindings, bool) { return s, equal(wanted.meaning(s), v) }}
}

// partsPattern matches a value that is like form, apart from its items.
func partsPattern(form plain, parts []plainPattern) plainPattern {
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.text)
	}
	text := brackets(value.KindList, strings.Join(texts, ", "))
	if form.kind == value.KindSymbol {
		text = form.text + "(" + strings.Join(texts, ", ") + ")"
	}
	return plainPattern{text, func(s bindings, v plain) (bindings, bool) {
		matches := v.kind == form.kind && v.text == form.text && len(v.items) == len(parts)
		for i := 0; matches && i < len(parts); i++ {
			s, matches = parts[i].match(s, v.items[i])
		}
		return s, matches
	}}
}

// leafPattern often matches the subject. A symbol's name is a pattern only inside another.
func (g *sampler) leafPattern(subject sample, kind value.Kind, inside bool) plainPattern {
	switch g.IntN(8) {
	case 0:
		return plainPattern{"_", func(s bindings, _ plain) (bindings, bool) { return s, true }}
	case 1:
		return equalPattern("=("+subject.text+")", subject)
	case 2:
		other := g.leaf(kind)
		return equalPattern("=("+other.text+")", other)
	case 3:
		literals := []plain{plainInt(0), plainInt(-1), plainBool(true), {kind: value.KindString, text: "a"}}
		if inside {
			literals = append(literals, plainSymbol("red"))
		}
		literal := random.Pick(g.Rand, literals...)
		return equalPattern(literal.String(), fixed(literal))
	}
	name := nameFor(fmt.Sprint("v", len(g.variables), "_"), kind)
	g.variables = append(g.variables, name)
	return plainPattern{name, func(s bindings, v plain) (bindings, bool) { return s.with(name, v), true }}
}

// shaped gives a subject, and a function that makes a pattern of its shape and brings the variables into scope.
func (g *sampler) shaped(depth, nesting int, inside bool) (sample, func() plainPattern) {
	if nesting == 0 || g.IntN(4) == 0 {
		kind := random.Pick(g.Rand, value.KindInt, random.Pick(g.Rand, samplerKinds...))
		subject := g.sample(kind, depth)
		return subject, func() plainPattern { return g.leafPattern(subject, kind, inside) }
	}
	form, length := plain{kind: value.KindList}, g.IntN(3)
	if g.IntN(3) > 0 {
		form = plainSymbol(random.Pick(g.Rand, "pair", "box"))
		length = len(plainFields[form.text])
	}
	subjects, makers := make([]sample, length), make([]func() plainPattern, length)
	for i := range length {
		subjects[i], makers[i] = g.shaped(depth/2, nesting-1, true)
	}
	subject := listed(value.KindList, subjects...)
	if form.kind == value.KindSymbol {
		subject = builtin(form.text, subjects...)
	}
	return subject, func() plainPattern {
		var parts []plainPattern
		for _, makePart := range makers {
			parts = append(parts, makePart())
		}
		return partsPattern(form, parts)
	}
}

// within gives a subject, a pattern that it often matches, and a body that may use the pattern's variables.
func (g *sampler) within(kind value.Kind, depth int) (subject sample, pattern plainPattern, body sample) {
	outer := g.variables
	subject, makePattern := g.shaped(depth, 2, false)
	if g.IntN(8) == 0 {
		subject = g.anything(depth)
	}
	pattern = makePattern()
	body = g.sample(kind, depth)
	g.variables = slices.Clip(outer)
	return subject, pattern, body
}

// matched gives a let, or a conditional on `is`.
func (g *sampler) matched(kind value.Kind, depth int) sample {
	subject, pattern, body := g.within(kind, depth)
	if g.IntN(2) == 0 {
		return sample{fmt.Sprintf("(let %s = %s . %s)", pattern.text, subject.text, body.text), func(s bindings) plain {
			inner, matches := pattern.match(s, subject.meaning(s))
			need(matches)
			return body.meaning(inner)
		}}
	}
	otherwise := g.sample(kind, depth)
	return sample{fmt.Sprintf("(if %s is %s then %s else %s)", subject.text, pattern.text, body.text, otherwise.text), func(s bindings) plain {
		if inner, matches := pattern.match(s, subject.meaning(s)); matches {
			return body.meaning(inner)
		}
		return otherwise.meaning(s)
	}}
}

// guarded gives `e is p and f`, or the same with =>.
func (g *sampler) guarded(depth int) sample {
	subject, pattern, body := g.within(value.KindBool, depth)
	op := random.Pick(g.Rand, "and", "=>")
	return sample{fmt.Sprintf("(%s is %s %s %s)", subject.text, pattern.text, op, body.text), func(s bindings) plain {
		if inner, matches := pattern.match(s, subject.meaning(s)); matches {
			return plainBool(body.meaning(inner).truth())
		}
		return plainBool(op == "=>")
	}}
}

// among gives a collection that has the subject as one of its members, or else any collection.
func (g *sampler) among(subject sample, depth int) sample {
	if g.IntN(4) == 0 {
		return g.collection(depth)
	}
	return listed(random.Pick(g.Rand, value.KindList, value.KindSet, value.KindBag), g.anything(0), subject, g.anything(depth))
}

func (g *sampler) quantified(depth int) sample {
	subject, pattern, body := g.within(value.KindBool, depth)
	over, word := g.among(subject, depth), random.Pick(g.Rand, "forall", "exists")
	return sample{fmt.Sprintf("(%s %s in %s . %s)", word, pattern.text, over.text, body.text), func(s bindings) plain {
		for _, item := range over.meaning(s).elements() {
			if inner, matches := pattern.match(s, item); matches && body.meaning(inner).truth() == (word == "exists") {
				return plainBool(word == "exists")
			}
		}
		return plainBool(word == "forall")
	}}
}

// selected gives a comprehension whose binder has a pattern.
func (g *sampler) selected(kind value.Kind, depth int) sample {
	subject, pattern, body := g.within(value.KindInt, depth)
	over := g.among(subject, depth)
	return sample{brackets(kind, fmt.Sprintf("%s for %s in %s", body.text, pattern.text, over.text)), func(s bindings) plain {
		var items []plain
		for _, item := range over.meaning(s).elements() {
			if inner, matches := pattern.match(s, item); matches {
				items = append(items, body.meaning(inner))
			}
		}
		return collect(kind, items)
	}}
}

func (g *sampler) symbol(depth int) sample {
	switch g.IntN(6) {
	case 0:
		return builtin("bit", g.sample(value.KindInt, depth))
	case 1:
		return builtin("box", g.anything(depth))
	case 2, 3:
		field := random.Pick(g.Rand, "left", "left", "right", "flag")
		return combine("($ with ("+field+" = $))", func(v []plain) plain {
			fields := slices.Clone(v[0].items)
			fields[v[0].place(field)] = v[1]
			return construct(v[0].text, fields)
		}, g.sample(value.KindSymbol, depth), g.anything(depth))
	}
	return builtin("pair", g.anything(depth), g.anything(depth))
}

func (g *sampler) field(depth int) sample {
	name := random.Pick(g.Rand, "left", "left", "right", "flag")
	return combine("($)."+name, func(v []plain) plain { return v[0].items[v[0].place(name)] }, g.symbol(depth))
}

func entry(key, v sample) sample {
	return combine("$: $", func(v []plain) plain { return collect(value.KindList, v) }, key, v)
}

// key is mostly one of a few, so that look-ups find it.
func (g *sampler) key(depth int) sample {
	return random.Pick(g.Rand, fixed(plainInt(0)), fixed(plainInt(1)), g.anything(depth))
}

func (g *sampler) mapping(depth int) sample {
	switch g.IntN(6) {
	case 0:
		return builtin("update", g.sample(value.KindMap, depth), g.key(depth), g.anything(depth))
	case 1:
		inner := g.sample(random.Pick(g.Rand, value.KindMap, value.KindList), depth)
		outer := listed(value.KindMap, entry(fixed(plainInt(0)), inner), entry(fixed(plainInt(1)), listed(value.KindList, inner)))
		args := []sample{outer}
		for range 2 + g.IntN(2) {
			args = append(args, g.key(0))
		}
		return builtin("update", append(args, g.anything(depth))...)
	case 2:
		return operation(g.sample(value.KindMap, depth), "-", listed(value.KindSet, g.key(depth), g.key(depth)))
	case 3:
		return g.comprehension(value.KindMap, depth)
	}
	return g.written(value.KindMap, g.IntN(4), depth)
}
