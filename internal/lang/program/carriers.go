package program

// An input only carries what it receives if nothing after it ever looks at those values: they may be kept in lists and
// fields, taken out again and sent on, but not tested, compared or computed with. The process then does the same
// whatever they are (Wolper, "Expressing interesting properties of programs in propositional temporal logic", 1986).
//
// Each variable gets a depth: how many lists or records lie at least around such a value inside it. Depths only fall, so
// the bodies are walked a few times each.

import (
	"math"
	"slices"

	"ccscheck/internal/lang/value"
)

// The depths of a value that holds nothing that is carried, and of an expression that looks at something that is.
const clean, looks = math.MaxInt32, -1

type carrying struct {
	depths  map[place]int
	waiting []*Body
}

// OnlyCarries reports whether an input takes any values, and nothing after it looks at them.
func (f *Forecaster) OnlyCarries(p *Prefix) bool {
	carries, known := f.carriers[p]
	if known {
		return carries
	}
	c := carrying{depths: map[place]int{}}
	for slot := range p.Variables {
		c.lower(place{p.Next, slot}, 0)
	}
	carries = !p.HasPatterns && !slices.ContainsFunc(p.Variables, func(v Variable) bool { return v.Domain != nil })
	for ; carries && len(c.waiting) > 0; c.waiting = c.waiting[1:] {
		f.Steps++
		f.machine.Work(1)
		carries = c.passes(c.waiting[0], c.waiting[0].Proc)
	}
	f.carriers[p] = carries
	return carries
}

func (c *carrying) depthAt(v place) int {
	if depth, isSet := c.depths[v]; isSet {
		return depth
	}
	return clean
}

func (c *carrying) lower(v place, depth int) {
	if depth < c.depthAt(v) {
		c.depths[v], c.waiting = depth, append(c.waiting, v.body)
	}
}

func (c *carrying) passes(body *Body, proc Proc) bool {
	isDirty := func(n *node) bool { return c.depth(body, n) != clean }
	switch p := proc.(type) {
	case *Prefix:
		return c.passesPrefix(body, p)
	case *Call:
		for i, arg := range p.Args {
			depth := c.depth(body, arg.tree)
			if depth == looks {
				return false
			}
			c.lower(place{p.Agent.Body, i}, depth)
		}
		return true
	case *If:
		return !slices.ContainsFunc(p.trees, isDirty) && c.passes(body, p.Then) && c.passes(body, p.Else)
	case *Over:
		looksAt := func(b Binder) bool { return isDirty(b.Over.tree) || slices.ContainsFunc(b.pinned, isDirty) }
		return !slices.ContainsFunc(p.Binders, looksAt) && c.passes(body, p.Body)
	case *Compose:
		return !slices.ContainsFunc(p.Parts, func(part Proc) bool { return !c.passes(body, part) })
	}
	return proc == Nil{}
}

func (c *carrying) passesPrefix(body *Body, p *Prefix) bool {
	for i, slot := range p.Next.Captured {
		c.lower(place{p.Next, slot}, c.depthAt(place{body, p.Captures[i]}))
	}
	isDirtyNext := func(n *node) bool { return c.depth(p.Next, n) != clean }
	return !slices.ContainsFunc(p.Port.Indices, func(e Expr) bool { return c.depth(body, e.tree) != clean }) &&
		!slices.ContainsFunc(p.Values, func(e Expr) bool { return c.depth(body, e.tree) == looks }) &&
		!slices.ContainsFunc(p.Variables, func(v Variable) bool {
			return slices.ContainsFunc(v.pinned, isDirtyNext) || v.Domain != nil && isDirtyNext(v.Domain.tree)
		})
}

func (c *carrying) depth(body *Body, n *node) int { return c.depthWithin(body, n, mostNesting) }

// mostNesting is how deep an expression is followed. Below that it is taken to look at what it reads.
const mostNesting = 64

func (c *carrying) depthWithin(body *Body, n *node, nesting int) int {
	if n.op == opVariable {
		return c.depthAt(place{body, n.slot})
	}
	if !slices.ContainsFunc(freeSlots(n), func(slot int) bool { return c.depthAt(place{body, slot}) != clean }) {
		return clean
	} else if nesting == 0 {
		return looks
	}
	var depths []int
	n.eachChild(func(child *node) { depths = append(depths, c.depthWithin(body, child, nesting-1)) })
	switch least := slices.Min(depths); {
	case least == clean || least == looks:
		return least
	case n.op == opConstruct || n.op == opCollection && n.kind == value.KindList:
		return least + 1
	case n.op == opIf && depths[0] == clean:
		return least
	case least == 0:
		return looks
	default:
		return depthOfPart(n, depths, least)
	}
}

// depthOfPart takes an operation on lists or records that hold what is carried.
func depthOfPart(n *node, depths []int, least int) int {
	isBuiltin := func(names ...string) bool { return n.op == opBuiltin && slices.Contains(names, n.name) }
	switch {
	case n.op == opBinary && n.name == "+", isBuiltin("tail"), isBuiltin("take", "drop") && depths[0] == clean:
		return least
	case n.op == opField, isBuiltin("head"), n.op == opIndex && depths[1] == clean:
		return least - 1
	case isBuiltin("size"), n.op == opBinary && (n.name == "==" || n.name == "!=") && slices.ContainsFunc(n.parts, isEmptyList):
		return clean
	}
	return looks
}

func isEmptyList(n *node) bool {
	return n.op == opCollection && n.kind == value.KindList && len(n.parts) == 0
}
