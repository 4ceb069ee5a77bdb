package program

// A machine evaluates expressions within the limits.
//
// Most evaluations succeed, and checking an error after each operation would cost as much
// as the operation. So a fault unwinds the stack as a panic of a private type. The methods
// that give an error catch it. The others may be used only under a deferred [Machine.Catch].

import (
	"context"
	"math/bits"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/value"
)

// The limits on recursion.
const (
	// MaxCalls bounds nested calls of functions, and of agents before a prefix.
	MaxCalls = 100_000
	// maxDepth bounds all nested operations together, and so the size of the stack.
	maxDepth = 5 * MaxCalls
)

// An Env holds the values of the variables in scope, by slot.
type Env = []value.Value

// A Machine belongs to one goroutine, and its values to its heap.
type Machine struct {
	*limit.Poller
	Heap *value.Heap

	stack        []value.Value // of environments
	top          int
	depth, calls int
	// known holds the values of closed expressions, by their numbers, each XORed with unknown.
	known   []value.Value
	memo    memo
	changes changes
	credits [credits]credit

	// While it is declaring, that is loading a model, it counts the members of all action sets.
	declaring bool
	declared  int
}

// NewMachine returns a machine that stops when ctx does. The heap must be one of the program that it runs.
func NewMachine(ctx context.Context, heap *value.Heap) *Machine {
	return &Machine{Poller: limit.NewPoller(ctx), Heap: heap, memo: memo{entries: noCalls}, changes: changes{entries: noChanges}}
}

// MovedTo gives a machine for another heap, which knows the closed expressions that m has evaluated. Weight is their size.
func (m *Machine) MovedTo(heap *value.Heap) (moved *Machine, weight int) {
	moved = NewMachine(m.Context(), heap)
	moved.known = make([]value.Value, len(m.known))
	for i, known := range m.known {
		if known != 0 {
			v := heap.Import(m.Heap, known^unknown)
			moved.known[i], weight = v^unknown, weight+heap.Weight(v)
		}
	}
	return moved, weight
}

// Within makes later work respect the bounds of ctx.
func (m *Machine) Within(ctx context.Context) {
	if m.Context() != ctx {
		m.Poller = limit.NewPoller(ctx)
	}
}

type failure struct{ err error }

// Fail unwinds to the nearest [Machine.Catch].
func Fail(err error) { panic(failure{err}) }

// Check fails if err is not nil.
func Check(err error) {
	if err != nil {
		Fail(err)
	}
}

// FailAt fails with an error that has no position yet.
func FailAt(pos diag.Pos, err error) { Fail(diag.Errorf(pos, "%v", err)) }

// A Level is what a machine returns to after a fault.
type Level struct{ top, depth, calls, pending, loose int }

// Level gives the present level.
func (m *Machine) Level() Level {
	return Level{m.top, m.depth, m.calls, m.Heap.Pending(), m.Heap.Loose()}
}

// Catch turns a failure into *err, when it is deferred.
func (m *Machine) Catch(level Level, err *error) {
	switch thrown := recover().(type) {
	case nil:
	case failure:
		*err = thrown.err
		m.top, m.depth, m.calls = level.top, level.depth, level.calls
		m.Heap.Abandon(level.pending)
		m.Heap.Release(level.loose, 0)
	default:
		panic(thrown)
	}
}

// Work counts some work, and fails if a bound has been reached.
func (m *Machine) Work(units int) {
	if m.Due(units) {
		m.poll()
	}
}

func (m *Machine) poll() {
	if m.Heap.Full() {
		Fail(limit.ErrCapacity)
	}
	Check(m.Spend(0))
}

func tooDeep(pos diag.Pos) error {
	return diag.RunawayErrorf(pos, "evaluation is nested deeper than the limit of 500,000 operations; is there a recursion that never ends?")
}

// Enter counts one more level of recursion. Unless it gives an error, Leave must follow.
func (m *Machine) Enter(pos diag.Pos) error {
	if m.depth >= maxDepth {
		return tooDeep(pos)
	}
	if err := m.Spend(1); err != nil {
		return err
	}
	m.depth++
	return nil
}

// Descend is Enter for several levels, and fails.
func (m *Machine) Descend(pos diag.Pos, levels int) {
	m.depth += levels
	if m.depth > maxDepth {
		Fail(tooDeep(pos))
	}
	m.Work(1)
}

// Leave undoes Enter.
func (m *Machine) Leave() { m.depth-- }

// Ascend undoes Descend.
func (m *Machine) Ascend(levels int) { m.depth -= levels }

// PushEnv gives an environment, whose content is arbitrary. It is valid until it is popped.
func (m *Machine) PushEnv(slots int) Env {
	m.top += slots
	if m.top > len(m.stack) {
		m.stack = make([]value.Value, 2*m.top) // the older environments stay where they are
	}
	return m.stack[m.top-slots : m.top]
}

// PopEnv drops the last environment that was pushed.
func (m *Machine) PopEnv(env Env) { m.top -= len(env) }

// Value gives the settled value of e, or fails.
func (m *Machine) Value(e *Expr, env Env) value.Value {
	if e.code == nil {
		return env[e.slot]
	}
	return e.code(m, env)
}

// Holds evaluates a condition, or fails.
func (m *Machine) Holds(e *Expr, env Env) bool {
	v := m.Value(e, env)
	if v != value.True && v != value.False {
		m.notACondition(v, &e.Pos)
	}
	return v == value.True
}

func (m *Machine) notACondition(v value.Value, pos *diag.Pos) {
	Fail(diag.Errorf(*pos, "found %s, wanted true or false", m.Heap.Describe(v)))
}

// Collection evaluates an expression that must give a collection, or fails.
func (m *Machine) Collection(e *Expr, env Env) value.Value {
	v := m.Value(e, env)
	m.needCollection(v, e.Pos)
	return v
}

func (m *Machine) needCollection(v value.Value, pos diag.Pos) {
	if !v.IsCollection() {
		Fail(diag.Errorf(pos, "found %s, wanted a collection such as 1..3", m.Heap.Describe(v)))
	}
}

// Over starts a cursor on what a binder ranges over, or fails. The collection may be loose,
// so the caller releases the heap when it is done.
func (m *Machine) Over(b *Binder, env Env, cursor *value.Cursor) {
	m.start(b, m.Value(&b.Over, env), cursor)
}

func (m *Machine) start(b *Binder, over value.Value, cursor *value.Cursor) {
	if !over.IsInlineSet() {
		m.needCollection(over, b.Over.Pos)
		if m.Heap.Len(over) > value.MaxItems {
			FailAt(b.Over.Pos, value.ErrTooLarge)
		}
	}
	cursor.Start(m.Heap, over)
}

// ForEach calls visit for every value of a binder, or fails.
func (m *Machine) ForEach(b *Binder, env Env, visit func(Env)) {
	loose := m.Heap.Loose()
	over := m.Value(&b.Over, env)
	if over.IsInlineSet() && b.match == nil {
		m.Work(4)
		for members := over.Members(); members != 0; members &= members - 1 {
			env[b.Slot] = value.Small(int64(bits.TrailingZeros64(members)))
			visit(env)
		}
	} else {
		var cursor value.Cursor
		for m.start(b, over, &cursor); cursor.Next(m.Heap); {
			m.Work(1)
			if b.Bind(m, env, cursor.Value) {
				visit(env)
			}
		}
	}
	m.Heap.Release(loose, 0)
}

// Eval gives the value of e.
func (m *Machine) Eval(e Expr, env Env) (v value.Value, err error) {
	defer m.Catch(m.Level(), &err)
	return m.Value(&e, env), nil
}

// EvalAll gives the values of several expressions, in a new slice of at least the given size.
func (m *Machine) EvalAll(exprs []Expr, env Env, size int) (values []value.Value, err error) {
	size = max(size, len(exprs))
	if size == 0 {
		return nil, nil
	}
	defer m.Catch(m.Level(), &err)
	values = make([]value.Value, size)
	for i := range exprs {
		values[i] = m.Value(&exprs[i], env)
	}
	return values, nil
}

// Test evaluates a condition.
func (m *Machine) Test(e Expr, env Env) (holds bool, err error) {
	defer m.Catch(m.Level(), &err)
	return m.Holds(&e, env), nil
}

// Each calls visit for every assignment of the binders, until it returns false or an error.
func (m *Machine) Each(binders []Binder, env Env, visit func() (bool, error)) (finished bool, err error) {
	defer m.Catch(m.Level(), &err)
	return m.each(binders, env, visit), nil
}

func (m *Machine) each(binders []Binder, env Env, visit func() (bool, error)) bool {
	if len(binders) == 0 {
		more, err := visit()
		Check(err)
		return more
	}
	b, loose, more := &binders[0], m.Heap.Loose(), true
	var over value.Cursor
	m.Over(b, env, &over)
	for more && over.Next(m.Heap) {
		m.Descend(b.Over.Pos, 1)
		more = !b.Bind(m, env, over.Value) || m.each(binders[1:], env, visit)
		m.Ascend(1)
	}
	m.Heap.Release(loose, 0)
	return more
}
