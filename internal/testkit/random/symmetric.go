package random

// Models with copies of processes and with symmetric data, and claims about them. They are written from templates, in which
// a sign stands for a part: # for a process, $ for a variable, % for a set, and so on.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A grammar has the templates of each sign. The first must lead to an end.
type grammar map[rune][]string

func (g grammar) expand(r *rand.Rand, template string, depth int) string {
	var text strings.Builder
	for _, sign := range template {
		switch choices := g[sign]; {
		case choices == nil:
			text.WriteRune(sign)
		case depth < 0:
			text.WriteString(g.expand(r, choices[0], depth))
		default:
			text.WriteString(g.expand(r, Pick(r, choices...), depth-1))
		}
	}
	return text.String()
}

var symmetricAgents = grammar{
	'$': {"x", "x", "y"},
	'%': {"s", "s", "s", "{}", "{$}", "s + {$}", "s - {$}"},
	'&': {"A0", "A1"},
	// An action, a call, what follows an action, and an alternative:
	'^': {"tau", "a", "'a", "b", "'b", "c[$]", "'c[$]", "'v($)", "v(y)", "v(y: s)", "'w(%)", "sum y in S - s . 'c[y]", "sum y in s . tau"},
	'!': {"&(x, $, %)", "&(x, y, s)", "&($, $, %)", "Idle", "Keep(map{z: z == $ for z in %})"},
	'?': {"!", "!", "!", "!", "!", "!", "0", "^.!", "(b.0 | b.0)", "(^.0 | ^.0) \\ {a}", "(^.^.0)[c[$]/a]", "(par z in s . 'c[z].0)", "('a.0 | ^.a.0) / {c[$]}"},
	'#': {"^.?", "^.?", "^.?", "^.?", "(if x == y then ^.? else ^.?)", "(if $ in s then ^.?)", "(if exists z in s . not z == x then ^.?)", "(# + #)"},
	// A system:
	'~': {
		"(par x in S . &(x, x, {}))", "(par x in S . &(x, x, {}))", "(par x in S . &(x, x, S - {x}))", "(par x in S . (&(x, x, {x}) | 'a.b.0) \\ {a})",
		"(par x in S . (a.'b.0 | Idle)[c[x]/a])", "(sum x in S, y in S . tau.&(x, y, {}))", "(par n in 1..2 . sum x in S . tau.&(x, x, {}))",
		"(par n in 1..3 . Idle)", "(par n in 1..2 . ('a.b.0 | a.Idle) \\ {a})", "(Idle | 'a.b.Idle | Idle)", "(Hub({}) | par x in S . &(x, x, {}))", "b.~", "(~ | Idle)",
	},
	'`': {"", "", " \\ {c, v}", " / {c, v, w}", " / {c, v, w}", " \\ {a, c, v} / {w}"},
}

// SymmetricModel defines the symmetric set S, the agents A0 and A1 of two values x and y and a set s, and the closed processes Main and Other.
// It is finite. If faulty is set, an agent may divide by zero.
func SymmetricModel(r *rand.Rand, faulty bool) string {
	fault := ""
	if faulty {
		fault = Pick(r, " + if not x == y then 'c[$].(if size(%) / size(% * {$}) > 0 then b.0)",
			" + sum z in S . if z == x or x == y or 1 / size(s + {z} - {y}) > 0 then d[z].A0(x, y, s)")
	}
	template := fmt.Sprintf(`symmetric S = %d; chan v: S;
A0(x, y, s) = # + #%s;
A1(x, y, s) = # + #;
Idle = %s;
Keep(m) = sum k in m . 'c[k].Keep(m - {k}) + if exists k in m . m[k] then b.Idle;
Hub(s) = v(x).Hub(s + {x}) + sum x in s . 'c[x].Hub(s - {x});
`, Pick(r, 2, 3, 3), fault, Pick(r, "a.'a.Idle", "a.0 + 'a.b.0", "tau.b.Idle + 'a.Idle", "a.(b.0 | 'a.0)"))
	main := symmetricAgents.expand(r, "~`", 3)
	other := Pick(r, symmetricAgents.expand(r, "~`", 3), main, "tau."+main, main+" + b.0")
	return symmetricAgents.expand(r, template, 5) + "Main = " + main + ";\nOther = " + other + ";\n"
}

// SmallSymmetricModel is like [SymmetricModel], but has few states, and does most of what a claim can name.
func SmallSymmetricModel(r *rand.Rand) string {
	return grammar{
		'^': {"c[x]", "'c[x]", "'c[x]", "'v(x)", "v(y: {x})", "'w({x})", "tau", "a"},
		'&': {"A0", "A1"},
		'?': {"&(x, y, s)", "&(x, y, s)", "&(x, y, s)", "0"},
		'~': {"par x in S . A0(x, x, {})", "par x in S . A0(x, x, {})", "sum x in S . tau.A0(x, x, {})", "(par x in S . A0(x, x, {})) / {c}",
			"sum x in S, y in S - {x}, z in S - {x, y} . tau.Turn(x, y, z)"},
	}.expand(r, "symmetric S = 3; A0(x, y, s) = ^.A1(x, y, s); A1(x, y, s) = ^.? + ^.?; Idle = 0;\n"+
		"Turn(x, y, z) = ^.Turn(y, z, x); Main = ~; Other = ~;\n", 2)
}

// A claimMaker writes formulas in which some variables are values of S.
type claimMaker struct {
	*rand.Rand
	variables []string
	observes  bool
}

// binding gives the head of a quantifier, and the maker of its body.
func (m claimMaker) binding(words ...string) (string, claimMaker) {
	name, over := fmt.Sprint("i", len(m.variables)), "S"
	if len(m.variables) > 0 && m.IntN(2) == 0 {
		over = "S - {" + Pick(m.Rand, m.variables...) + "}"
	}
	m.variables = append(slices.Clip(m.variables), name)
	return Pick(m.Rand, words...) + " " + name + " in " + over + " . ", m
}

func (m claimMaker) fill(plain []string, naming ...string) string {
	if len(m.variables) == 0 || m.IntN(4) == 0 {
		naming = plain
	}
	return grammar{'$': m.variables, '&': {"A0", "A1"}}.expand(m.Rand, Pick(m.Rand, naming...), 1)
}

func (m claimMaker) action() string {
	return m.fill([]string{"tau", "a", "'a", "b", "c", "'c", "'v(_)", "'w({})"}, "c[$]", "'c[$]", "'c[$]", "'v($)", "v($)", "'w({$})", "'w({$, _})")
}

func (m claimMaker) predicate() string {
	return m.fill([]string{"@&", "@Idle", "val(size(@&) > 1)", "val(exists p in @& . p.x != p.y)", "val(forall p in @A0, q in @A1 . not p.x in q.s)"},
		"@&($, _, _)", "@&(_, $, _)", "@&($, $, {})", "val(exists p in @& . $ in p.s)")
}

func (m claimMaker) formula(depth int) string {
	if depth == 0 && m.observes && m.IntN(3) > 0 {
		return m.predicate()
	}
	if depth == 0 {
		return fmt.Sprintf(Pick(m.Rand, "<%[1]s>tt", "[%[1]s]ff", "<%[1]s><%[2]s>tt", "[%[1]s]<%[2]s>tt"), m.action(), m.action())
	}
	if m.IntN(3) == 0 && len(m.variables) < 2 {
		head, inner := m.binding("forall", "exists")
		return "(" + head + inner.formula(depth-m.IntN(2)) + ")"
	}
	return fmt.Sprintf(Pick(m.Rand, "Always(%[1]s)", "Always(%[1]s)", "Possibly(%[1]s)", "Eventually(%[1]s)", "(not %[1]s)", "(%[1]s => %[2]s)", "(%[1]s and %[2]s)",
		"[%[3]s]%[1]s", "<%[3]s>%[1]s", "[-*.%[3]s]%[1]s", "<<%[3]s>>%[1]s", "(%[1]s or Inevitably({%[3]s}))", "(nu X . mu Y . (%[1]s and <%[3]s>X) or <->Y)",
		"(nu X[n = 0] . val(n > 1) or (%[1]s and [%[3]s]X[n + 1] and [-%[3]s]X[n]))"), m.formula(depth-1), m.formula(m.IntN(depth)), m.action())
}

func (m claimMaker) linear(depth int) string {
	if depth == 0 && m.observes && m.IntN(3) > 0 {
		return m.predicate()
	}
	if depth == 0 {
		return fmt.Sprintf(Pick(m.Rand, "{%[1]s}", "{%[1]s}", "({%[1]s} => next not {%[1]s})", "({%[1]s} => next eventually {%[2]s})"), m.action(), m.action())
	}
	if m.IntN(3) == 0 && len(m.variables) < 2 {
		head, inner := m.binding("forall", "forall", "exists")
		return "(" + head + inner.linear(depth-m.IntN(2)) + ")"
	}
	return fmt.Sprintf(Pick(m.Rand, "(always %[1]s)", "(always not %[1]s)", "(eventually %[1]s)", "(next %[1]s)", "(not %[1]s)", "(%[1]s leads to %[2]s)",
		"(%[1]s until %[2]s)", "(%[1]s or %[2]s)"), m.linear(depth-1), m.linear(m.IntN(depth)))
}

// SymmetricClaims gives a formula, one with @, a claim about runs, one with a setting, and a comparison, for a [SymmetricModel].
func SymmetricClaims(r *rand.Rand, relations []string) string {
	plain, observing := claimMaker{Rand: r}, claimMaker{Rand: r, observes: true}
	named := claimMaker{r, []string{"k"}, r.IntN(2) == 0}
	assuming := Pick(r, "", "", "", " fairly", " assuming fair {"+plain.action()+"}", " assuming strongly fair {tau, c}", " assuming fair {'c[k]} for k in S")
	linear := Pick(r, plain, observing).linear(2 + r.IntN(2))
	if r.IntN(3) == 0 {
		head, inner := plain.binding("forall", "exists")
		linear = Pick(r, "not always ", "eventually always ", "not eventually not ", "not eventually ") + head + inner.linear(r.IntN(2))
	}
	return fmt.Sprintf("check Main |= %s;\ncheck Main |= %s;\ncheck Main |= ltl %s%s;\ncheck with k in S: %s |= val(k == k) and %s;\ncheck Main %s;\n",
		plain.formula(3), observing.formula(3), linear, assuming,
		Pick(r, "Main", "A0(k, k, {})", "(Main | b.'v(k).'c[k].0) \\ {v}"), named.formula(2), Pick(r, relations...))
}
