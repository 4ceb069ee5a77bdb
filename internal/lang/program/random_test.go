package program

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
	"ccscheck/internal/testkit/random"
)

// A sampler makes expressions that mostly have the kind that is asked for.
type sampler struct {
	*rand.Rand
	// The kind of each variable, function and constant is in its name. A function takes an integer and a list.
	variables []string
	functions map[value.Kind]sample
	text      string
}

var samplerKinds = []value.Kind{
	value.KindInt, value.KindBool, value.KindString, value.KindSymbol, value.KindList, value.KindSet, value.KindBag, value.KindMap,
}

func nameFor(prefix string, kind value.Kind) string { return fmt.Sprint(prefix, int(kind)) }

func fixed(p plain) sample { return sample{p.String(), func(bindings) plain { return p }} }

func (g *sampler) anything(depth int) sample {
	return g.sample(random.Pick(g.Rand, value.KindInt, value.KindInt, random.Pick(g.Rand, samplerKinds...)), depth)
}

func (g *sampler) collection(depth int) sample {
	return g.sample(random.Pick(g.Rand, samplerKinds[4:]...), depth)
}

func combine(format string, meaning func(parts []plain) plain, parts ...sample) sample {
	text := format
	for _, part := range parts {
		text = strings.Replace(text, "$", part.text, 1)
	}
	return sample{text, func(s bindings) plain {
		values := make([]plain, len(parts))
		for i, part := range parts {
			values[i] = part.meaning(s)
		}
		return meaning(values)
	}}
}

func operation(a sample, op string, b sample) sample {
	return combine("($ "+op+" $)", func(v []plain) plain { return plainBinary(op, v[0], v[1]) }, a, b)
}

func builtin(name string, args ...sample) sample {
	return combine(name+"("+strings.Repeat(", $", len(args))[2:]+")", func(v []plain) plain { return plainBuiltin(name, v) }, args...)
}

func brackets(kind value.Kind, inside string) string {
	empty := plain{kind: kind}.String()
	return empty[:len(empty)-1] + inside + empty[len(empty)-1:]
}

func (g *sampler) written(kind value.Kind, length, depth int) sample {
	parts := make([]sample, length)
	for i := range parts {
		parts[i] = g.anything(depth)
		if kind == value.KindMap {
			parts[i] = entry(random.Pick(g.Rand, fixed(plainInt(int64(i))), g.anything(depth)), parts[i])
		}
	}
	return listed(kind, parts...)
}

func listed(kind value.Kind, parts ...sample) sample {
	inside := strings.TrimPrefix(strings.Repeat(", $", len(parts)), ", ")
	return combine(brackets(kind, inside), func(v []plain) plain { return collect(kind, v) }, parts...)
}

func (g *sampler) leaf(kind value.Kind) sample {
	for _, name := range slices.Backward(g.variables) {
		if strings.HasSuffix(name, nameFor("", kind)) && g.IntN(2) == 0 {
			return sample{name, func(s bindings) plain { return s[name] }}
		}
	}
	switch kind {
	case value.KindInt:
		// The edges of inline sets and of inline integers.
		edge := random.Pick[int64](g.Rand, -1, 59, 60, 61, 1<<62-1, 1<<62, -1<<62, -1<<62-1, math.MaxInt64, math.MinInt64)
		return fixed(plainInt(random.Pick(g.Rand, 0, 0, 1, 1, 2, 3, edge)))
	case value.KindBool:
		return fixed(plainBool(g.IntN(2) == 0))
	case value.KindString:
		return fixed(plain{kind: kind, text: random.Pick(g.Rand, "", "a", "é", "abcdefgh", "abcdefghi")})
	case value.KindSymbol:
		return fixed(random.Pick(g.Rand, plainSymbol("red"), plainSymbol("blue"), construct("pair", []plain{plainInt(0), plainInt(1)})))
	}
	return g.written(kind, g.IntN(4), 0)
}

// interval is sometimes long enough for what is built from it to be loose.
func (g *sampler) interval() sample {
	return operation(fixed(plainInt(random.Pick[int64](g.Rand, -2, 0, 1, 58))), "..", fixed(plainInt(random.Pick[int64](g.Rand, 0, 3, 59, 62, 140))))
}

func (g *sampler) comprehension(kind value.Kind, depth int) sample {
	over, name := g.collection(depth), nameFor(fmt.Sprint("v", len(g.variables), "_"), value.KindInt)
	if g.IntN(2) == 0 {
		over, depth = g.interval(), min(depth, 1)
	}
	g.variables = append(g.variables, name)
	test, element := g.sample(value.KindBool, depth), g.anything(depth)
	if kind == value.KindMap {
		element = entry(random.Pick(g.Rand, sample{name, func(s bindings) plain { return s[name] }}, g.leaf(value.KindInt)), element)
	}
	g.variables = g.variables[:len(g.variables)-1]
	if g.IntN(2) == 0 {
		test = fixed(plainBool(true))
	}
	return sample{brackets(kind, fmt.Sprintf("%s for %s in %s if %s", element.text, name, over.text, test.text)), func(s bindings) plain {
		var items []plain
		for _, item := range over.meaning(s).elements() {
			if inner := s.with(name, item); test.meaning(inner).truth() {
				items = append(items, element.meaning(inner))
			}
		}
		return collect(kind, items)
	}}
}

func (g *sampler) sample(kind value.Kind, depth int) sample {
	if g.IntN(60) == 0 {
		kind = random.Pick(g.Rand, samplerKinds...)
	}
	if depth == 0 {
		return g.leaf(kind)
	}
	depth--
	switch choice := g.IntN(12); {
	case choice >= 10:
		return g.matched(kind, depth)
	case choice == 0:
		test, then, otherwise := g.sample(value.KindBool, depth), g.sample(kind, depth), g.sample(kind, depth)
		return sample{fmt.Sprintf("(if %s then %s else %s)", test.text, then.text, otherwise.text), func(s bindings) plain {
			if test.meaning(s).truth() {
				return then.meaning(s)
			}
			return otherwise.meaning(s)
		}}
	case choice <= 2 && g.functions[kind].meaning != nil:
		call := func(v []plain) plain {
			return g.functions[kind].meaning(bindings{"p0": v[0], nameFor("p", value.KindList): v[1]})
		}
		return combine(nameFor("f", kind)+"($, $)", call, g.sample(value.KindInt, depth), g.sample(value.KindList, depth))
	case kind == value.KindInt:
		return g.integer(depth)
	case kind == value.KindBool:
		return g.condition(depth)
	case kind == value.KindSymbol:
		return g.symbol(depth)
	case kind == value.KindMap:
		return g.mapping(depth)
	case kind >= value.KindList:
		return g.built(kind, depth)
	}
	return operation(g.sample(kind, depth), "+", g.sample(kind, depth))
}

func (g *sampler) integer(depth int) sample {
	a := g.sample(value.KindInt, depth)
	switch g.IntN(13) {
	case 0:
		return builtin(random.Pick(g.Rand, "size", "size", "min", "max"), g.collection(depth))
	case 1:
		return builtin("count", g.anything(depth), g.collection(depth))
	case 2:
		return builtin(random.Pick(g.Rand, "min", "max"), a, g.anything(depth))
	case 3:
		return builtin("abs", a)
	case 4:
		return combine("(-($))", func(v []plain) plain { return plainArithmetic("-", plainInt(0), v[0]) }, a)
	case 5:
		return combine("($)[$]", func(v []plain) plain { return plainAt(v[0], v[1]) }, g.sample(value.KindList, depth), a)
	case 6:
		return builtin("head", g.sample(value.KindList, depth))
	case 7:
		return combine("($)[$]", func(v []plain) plain { return plainAt(v[0], v[1]) }, g.sample(value.KindMap, depth), g.key(depth))
	case 8:
		return builtin("total", random.Pick(g.Rand, g.interval(), g.collection(depth)))
	case 9:
		return g.field(depth)
	}
	return operation(a, random.Pick(g.Rand, "+", "+", "-", "-", "*", "/", "%"), g.sample(value.KindInt, depth))
}

func (g *sampler) condition(depth int) sample {
	switch g.IntN(10) {
	case 0:
		return combine("(not $)", func(v []plain) plain { return plainBool(!v[0].truth()) }, g.sample(value.KindBool, depth))
	case 1:
		a, b, op := g.sample(value.KindBool, depth), g.sample(value.KindBool, depth), random.Pick(g.Rand, "and", "or", "=>")
		return sample{"(" + a.text + " " + op + " " + b.text + ")", func(s bindings) plain {
			switch op {
			case "and":
				return plainBool(a.meaning(s).truth() && b.meaning(s).truth())
			case "=>":
				return plainBool(!a.meaning(s).truth() || b.meaning(s).truth())
			}
			return plainBool(a.meaning(s).truth() || b.meaning(s).truth())
		}}
	case 2:
		return operation(g.anything(depth), "in", g.collection(depth))
	case 3:
		same := g.collection(depth)
		return operation(same, "==", random.Pick(g.Rand, same, g.collection(depth)))
	case 4:
		return g.guarded(depth)
	case 5, 6:
		return g.quantified(depth)
	case 7:
		kind := random.Pick(g.Rand, value.KindSet, value.KindBag)
		return builtin("subset", g.sample(kind, depth), g.sample(kind, depth))
	}
	return operation(g.anything(depth), random.Pick(g.Rand, "==", "!=", "<", "<=", ">", ">="), g.anything(depth))
}

func (g *sampler) built(kind value.Kind, depth int) sample {
	op := random.Pick(g.Rand, "+", "-", "*")
	if kind == value.KindList {
		op = "+"
	}
	switch choice := g.IntN(12); {
	case choice == 0:
		return g.written(kind, g.IntN(4), depth)
	case choice <= 2:
		return g.comprehension(kind, depth)
	case choice == 3:
		return operation(g.sample(kind, depth), op, g.written(kind, 1, depth))
	case choice <= 5 && kind == value.KindSet:
		return g.interval()
	case choice == 4 && kind == value.KindList:
		return builtin("tail", g.sample(kind, depth))
	case choice == 5 && kind == value.KindList:
		return builtin("update", g.sample(kind, depth), g.leaf(value.KindInt), g.anything(depth))
	case choice == 6:
		return g.selected(kind, depth)
	case choice <= 8 && kind == value.KindList:
		return builtin(random.Pick(g.Rand, "take", "drop"), g.leaf(value.KindInt), g.sample(kind, depth))
	case choice == 7 && kind == value.KindSet:
		return builtin("keys", g.sample(value.KindMap, depth))
	case choice == 8 && kind == value.KindSet:
		return builtin("subsets", g.written(kind, g.IntN(5), depth))
	}
	return operation(g.sample(kind, depth), op, g.sample(kind, depth))
}

// declare makes a function of each kind, and then some constants.
func (g *sampler) declare() bindings {
	g.functions = map[value.Kind]sample{}
	g.text, g.variables = plainEnum, []string{nameFor("p", value.KindInt), nameFor("p", value.KindList)}
	for _, kind := range samplerKinds {
		body := g.sample(kind, 2)
		g.functions[kind] = body
		g.text += fmt.Sprintf("fun %s(%s) = %s;\n", nameFor("f", kind), strings.Join(g.variables, ", "), body.text)
	}
	constants := bindings{}
	g.variables = nil
	for _, kind := range samplerKinds {
		if c, name := g.sample(kind, 2), nameFor("c", kind); c.answer(constants) != "error" {
			constants[name] = c.meaning(constants)
			g.variables = append(g.variables, name)
			g.text += fmt.Sprintf("const %s = %s;\n", name, c.text)
		}
	}
	return constants
}

func TestTheEvaluatorAgreesWithItsTwin(t *testing.T) {
	values, faults := 0, 0
	for seed := range 250 {
		g := &sampler{Rand: random.New(seed)}
		constants := g.declare()
		samples := make([]sample, 40)
		for i := range samples {
			samples[i] = g.sample(random.Pick(g.Rand, samplerKinds...), 1+g.IntN(3))
			g.text += fmt.Sprintf("check 0 |= val(%s);\n", samples[i].text)
		}
		p, err := Load(t.Context(), File{Source: &diag.Source{Text: g.text}}, Options{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		m, words := NewMachine(t.Context(), p.NewHeap()), map[string]value.Value{}
		// The second time round, the machine has remembered calls and closed parts.
		for i := range 2 * len(samples) {
			s, formula := samples[i%len(samples)], p.Claims[i%len(samples)].Formula
			v, err := m.Eval(formula.Body.(*Val).Test, make(Env, formula.Slots))
			got := "error"
			if err == nil {
				got = m.Heap.Text(v)
				values++
			} else {
				v = 0
				faults++
			}
			if want := s.answer(constants); got != want {
				t.Fatalf("seed %d: %s is %s (%v), not %s\n%s", seed, s.text, got, err, want, g.text[:strings.Index(g.text, "check")])
			}
			if earlier, met := words[got]; met && earlier != v {
				t.Fatalf("seed %d: %s has two words", seed, got)
			}
			words[got] = v
			if m.Level() != (Level{}) {
				t.Fatalf("seed %d: %s left the machine at %+v", seed, s.text, m.Level())
			}
		}
	}
	if values < faults || faults < 100 {
		t.Errorf("the samples had %d values and %d faults", values, faults)
	}
}

func TestARememberedCallDoesNotHideTheLimitOnRecursion(t *testing.T) {
	const text = `fun depth(n) = if n == 0 then 0 else depth(n - 1);
		check 0 |= val(depth(60000)); check 0 |= val(depth(120000));`
	p, err := Load(t.Context(), File{Source: &diag.Source{Text: text}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := NewMachine(t.Context(), p.NewHeap())
	for i, claim := range p.Claims {
		if _, err := m.Eval(claim.Formula.Body.(*Val).Test, nil); (err != nil) != (i == 1) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
}
