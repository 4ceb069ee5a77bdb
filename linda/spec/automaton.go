package spec

// A view as a graph of positions, linear in the size of its text: a rep is a loop
// with a count, and a random is one position with a set of primitives still owed.

import (
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

type nodeKind uint8

const (
	forkNode    nodeKind = iota // any of next
	nilNode                     // the instance may end
	condNode                    // next[0] if cond holds, else next[1]
	requestNode                 // patterns[0], then next[0]
	answerNode                  // after the test of an if: next[0] if it got a tuple, else next[1]
	randomNode                  // any of patterns; then next[1], an owingNode, or next[0] if none is left
	owingNode                   // a randomNode of which some primitives are done
	enterNode                   // before a rep: its steps are next[0], and what follows is next[1]
	againNode                   // after a round of a rep, with the same next
)

// A node is a position.
type node struct {
	kind     nodeKind
	index    int // in the view; those of processes come first
	next     []*node
	patterns []*pattern
	cond     *syntax.Expr
	pos      diag.Pos // of a nilNode
	rep      *rep     // of an enterNode or an againNode
	// around holds the reps that the position is in, outermost first.
	around []*rep
	// live holds the variables whose values can matter from here on.
	live *bitset.BitSet
	ways []way // see fixedWays
}

// A rep's count is the number of rounds begun. Without an upper bound it stays at top.
type rep struct {
	min, top int64
	bounded  bool
	// See covers.
	fewerIsBetter, moreIsBetter bool
}

type view struct {
	name      string
	pos       diag.Pos
	place     func() linda.Place
	start     *node
	processes int
	variables int
	classes   int // the most in one random

	counted []*pattern // by the Index of a CNT
	tallies []*pattern // one of those for each tally
	limits  limits
}

type compiler struct {
	*view
	nodes  []*node
	loops  []loop
	size   int // the most words of counts and owed primitives at one position
	shapes map[string]*shape
}

func compile(poll *limit.Poller, tree *syntax.View) (*view, error) {
	c := &compiler{shapes: map[string]*shape{}, view: &view{
		name: tree.Name, pos: tree.Pos, processes: len(tree.Processes), variables: len(tree.Vars),
		place: sync.OnceValue(func() linda.Place { return linda.Place(tree.Pos.Place()) }),
	}}
	for range tree.Processes {
		c.add(&node{kind: forkNode})
	}
	for i, process := range tree.Processes {
		body := c.body(process.Body)
		c.nodes[i].next = []*node{body}
	}
	c.start = c.nodes[tree.Start.Index]
	c.addTallies(tree.Counted)
	if err := findLive(poll, c.nodes); err != nil {
		return nil, err
	}
	for _, n := range c.nodes {
		if n.ways = fixedWays(n); n.kind == randomNode {
			c.classes = max(c.classes, classify(n.patterns))
		}
	}
	for _, l := range c.loops {
		l.order(c.nodes)
		if err := poll.Spend(maxSurveyed); err != nil {
			return nil, err
		}
	}
	c.limits = limitsFor(c.variables, c.size)
	return c.view, nil
}

func (c *compiler) add(n *node) *node {
	n.index, c.nodes = len(c.nodes), append(c.nodes, n)
	c.size = max(c.size, len(n.around)+words(len(n.patterns)))
	return n
}

func (c *compiler) body(body *syntax.Body) *node {
	return c.steps(body.Steps, c.tail(body.Tail), nil)
}

func (c *compiler) tail(tail syntax.Tail) *node {
	n := &node{}
	switch tail := tail.(type) {
	case *syntax.Jump:
		return c.nodes[tail.Target.Index]
	case *syntax.Nil:
		n.kind, n.pos = nilNode, tail.Pos
	case *syntax.Choice:
		for _, alternative := range tail.Alternatives {
			n.next = append(n.next, c.body(alternative))
		}
	case *syntax.If:
		n.kind, n.cond, n.next = condNode, tail.Cond, []*node{c.body(tail.Then), c.body(tail.Else)}
		if tail.Test != nil {
			n.kind, n.patterns = answerNode, []*pattern{c.pattern(tail.Test, true)}
			return c.add(&node{kind: requestNode, patterns: n.patterns, next: []*node{c.add(n)}})
		}
	}
	return c.add(n)
}

// steps gives the position before some steps, which the given one follows.
func (c *compiler) steps(steps []syntax.Step, next *node, around []*rep) *node {
	for _, step := range slices.Backward(steps) {
		switch step := step.(type) {
		case *syntax.Primitive:
			next = c.add(&node{kind: requestNode, patterns: []*pattern{c.pattern(step, false)}, next: []*node{next}, around: around})
		case *syntax.Random:
			owing := c.add(&node{kind: owingNode, around: around})
			for _, primitive := range step.Primitives {
				owing.patterns = append(owing.patterns, c.pattern(primitive, false))
			}
			owing.next = []*node{next, owing}
			next = c.add(&node{kind: randomNode, patterns: owing.patterns, next: owing.next, around: around})
		case *syntax.Rep:
			if step.Max != 0 {
				next = c.rep(step, next, around)
			}
		}
	}
	return next
}

func (c *compiler) rep(step *syntax.Rep, next *node, around []*rep) *node {
	r := &rep{min: step.Min, top: step.Max, bounded: step.Max != syntax.Unbounded}
	if optional(step) {
		r.min = 0
	}
	if !r.bounded {
		r.top = max(r.min, 1)
	}
	again := c.add(&node{kind: againNode, rep: r, around: append(slices.Clip(around), r)})
	again.next = []*node{c.steps(step.Steps, again, again.around), next}
	enter := c.add(&node{kind: enterNode, rep: r, next: again.next, around: around})
	if r.top > 1 {
		c.loops = append(c.loops, loop{again, enter})
	}
	return enter
}

// optional reports whether a step can be passed with no request.
func optional(step syntax.Step) bool {
	r, ok := step.(*syntax.Rep)
	return ok && (r.Min == 0 || !slices.ContainsFunc(r.Steps, func(inner syntax.Step) bool { return !optional(inner) }))
}

// words gives the length of a bit set of n members.
func words(n int) int { return (n + 63) / 64 }
