package program

// Calls of functions. A function is pure and its arguments are words, so a machine remembers
// recent calls in a table with one place for each hash. Neighbouring states share most of their
// data, and so most of their calls. A look-up costs about as much as three operations.

import (
	"math/bits"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

type function struct {
	name          string
	number        uint32 // from 1
	params, slots int
	body          Expr
	// remembered says that a call may cost more than looking it up.
	remembered bool
	worth      credit // of a hit
}

const (
	// memoArgs is as many arguments as let an entry fill one cache line.
	memoArgs = 6
	// missCost is about what a miss costs, in the units of a node.
	missCost = 8
	// The table starts small, and grows while it keeps missing.
	largestMemoBits = 13
)

type memoEntry struct {
	function uint32
	// depth is how deep the call went. A hit must not spare a call that would pass a limit,
	// or an error would depend on what this machine has done before.
	depth  uint32
	result value.Value
	args   [memoArgs]value.Value
}

type memo struct {
	entries []memoEntry
	misses  int
	deepest int // the greatest depth since the current call began
}

// noCalls is never written to.
var noCalls = make([]memoEntry, 1)

// A callSite is nested in depth operations of its caller's body.
type callSite struct {
	function *function
	pos      diag.Pos
	depth    int
}

func (p *Program) callCode(n *node, inner surroundings) code {
	site, args := &callSite{n.function, n.at, inner.depth}, p.operands(n.parts, inner)
	account := p.nextCredit()
	return func(m *Machine, env Env) value.Value {
		f := site.function
		credit := &m.credits[account]
		if !f.remembered || credit.rests() {
			callee := m.PushEnv(f.slots)
			for i, arg := range args {
				callee[i] = arg.eval(m, env)
			}
			return m.enter(site, callee)
		}
		const odd = 0x9e3779b97f4a7c15
		var values [memoArgs]value.Value
		hash := uint64(f.number) * odd
		for i := range min(len(args), memoArgs) {
			v := args[i].eval(m, env)
			values[i] = v
			hash = (bits.RotateLeft64(hash, 31) + uint64(v)) * odd
		}
		e := m.memo.entry(hash)
		reach := m.depth + site.depth + int(e.depth)
		if e.matches(f, &values) && reach < MaxCalls {
			m.memo.deepest = max(m.memo.deepest, reach)
			credit.hit(f.worth)
			return e.result
		}
		credit.miss()
		return m.enterAndRemember(site, hash, &values)
	}
}

func (c *memo) entry(hash uint64) *memoEntry {
	return &c.entries[int(hash>>(64-largestMemoBits))&(len(c.entries)-1)]
}

func (e *memoEntry) matches(f *function, args *[memoArgs]value.Value) bool {
	a := &e.args
	return e.function == f.number && a[0] == args[0] && a[1] == args[1] && a[2] == args[2] && a[3] == args[3] && a[4] == args[4] && a[5] == args[5]
}

// enter runs a function, whose arguments are at the start of the last environment, and pops that.
func (m *Machine) enter(site *callSite, env Env) value.Value {
	m.calls++
	m.depth += site.depth
	if m.calls > MaxCalls || m.depth > maxDepth || m.Due(1) {
		m.checkCall(site)
	}
	m.memo.deepest = max(m.memo.deepest, m.depth)
	loose := m.Heap.Loose()
	result := site.function.body.eval(m, env)
	m.depth -= site.depth
	m.calls--
	m.PopEnv(env)
	return m.Heap.Release(loose, result)
}

func (m *Machine) checkCall(site *callSite) {
	switch {
	case m.calls > MaxCalls:
		Fail(diag.Errorf(site.pos, "recursion of %s is deeper than the limit of 100,000 calls", site.function.name))
	case m.depth > maxDepth:
		Fail(tooDeep(site.pos))
	}
	m.poll()
}

func (m *Machine) enterAndRemember(site *callSite, hash uint64, args *[memoArgs]value.Value) value.Value {
	f, c := site.function, &m.memo
	env := m.PushEnv(f.slots)
	loose := false
	for i := range min(f.params, memoArgs) {
		env[i] = args[i]
		loose = loose || args[i].IsLoose()
	}
	start, outer := m.depth+site.depth, c.deepest
	c.deepest = start
	result := m.enter(site, env)
	depth := c.deepest - start
	c.deepest = max(c.deepest, outer)
	// The word of a loose value soon means another.
	if loose || result.IsLoose() {
		return result
	}
	c.misses++
	if c.misses >= len(c.entries) && len(c.entries) < 1<<largestMemoBits {
		c.entries = make([]memoEntry, min(16*len(c.entries), 1<<largestMemoBits))
	}
	e := c.entry(hash)
	e.function, e.depth, e.result, e.args = f.number, uint32(depth), result, *args
	return result
}
