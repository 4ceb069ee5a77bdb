package program

// Calls of functions. A function is pure and its arguments are words, so a machine remembers
// recent calls in a table with one place for each hash. Neighbouring states share most of their
// data, and so most of their calls. A look-up costs about as much as three operations.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/intern"
	"ccscheck/internal/lang/value"
)

type function struct {
	name          string
	number        uint32 // from 1
	params, slots int
	body          Expr
	// remembered says that a call may cost more than looking it up.
	remembered bool
}

const (
	// memoArgs is as many arguments as let an entry fill one cache line.
	memoArgs = 6
	// The table starts small, and grows while it keeps missing.
	smallestMemo, largestMemo = 1 << 6, 1 << 14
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

// call runs f, whose arguments are at the start of env. The call is nested in depth operations of its caller's body.
func (m *Machine) call(f *function, env Env, pos diag.Pos, depth int) value.Value {
	if !f.remembered {
		return m.enter(f, env, pos, depth)
	}
	args := env[:f.params]
	hash := intern.Hash(f.number, args)
	if len(m.memo.entries) > 0 {
		e := &m.memo.entries[int(hash)&(len(m.memo.entries)-1)]
		reach := m.depth + depth + int(e.depth)
		if e.matches(f, args) && reach < MaxCalls {
			m.memo.deepest = max(m.memo.deepest, reach)
			return e.result
		}
	}
	start, outer := m.depth+depth, m.memo.deepest
	m.memo.deepest = start
	result := m.enter(f, env, pos, depth)
	m.memo.remember(hash, f, args, result, m.memo.deepest-start)
	m.memo.deepest = max(m.memo.deepest, outer)
	return result
}

func (m *Machine) enter(f *function, env Env, pos diag.Pos, depth int) value.Value {
	if m.calls >= MaxCalls {
		Fail(diag.Errorf(pos, "recursion of %s is deeper than the limit of 100,000 calls", f.name))
	}
	m.calls++
	m.Descend(pos, depth)
	m.memo.deepest = max(m.memo.deepest, m.depth)
	loose := m.Heap.Loose()
	result := f.body.eval(m, env)
	m.Ascend(depth)
	m.calls--
	return m.Heap.Release(loose, result)
}

func (e *memoEntry) matches(f *function, args []value.Value) bool {
	differences := value.Value(e.function ^ f.number)
	for i, arg := range e.args[:len(args)] {
		differences |= arg ^ args[i]
	}
	return differences == 0
}

func (c *memo) remember(hash uint32, f *function, args []value.Value, result value.Value, depth int) {
	// The word of a loose value soon means another.
	loose := result.IsLoose()
	for _, arg := range args {
		loose = loose || arg.IsLoose()
	}
	if loose {
		return
	}
	c.misses++
	if c.misses > len(c.entries) && len(c.entries) < largestMemo {
		c.entries = make([]memoEntry, max(smallestMemo, 4*len(c.entries)))
	}
	e := &c.entries[int(hash)&(len(c.entries)-1)]
	e.function, e.depth, e.result = f.number, uint32(depth), result
	copy(e.args[:], args)
}
