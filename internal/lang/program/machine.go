package program

import (
	"context"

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

// An Expr is a compiled data expression.
type Expr struct {
	Pos diag.Pos
	run func(*Machine, Env) (value.Value, error)
}

// A Binder is `x in S`.
type Binder struct {
	Name string
	Slot int
	Over Expr
}

// A Machine evaluates expressions within the limits. It belongs to one goroutine.
type Machine struct {
	*limit.Poller
	depth, calls int
	// While it is declaring, that is loading a model, it counts the members of all action sets.
	declaring bool
	declared  int
}

// NewMachine returns a machine that stops when ctx does.
func NewMachine(ctx context.Context) *Machine { return &Machine{Poller: limit.NewPoller(ctx)} }

// Enter counts one more level of recursion. Unless it fails, Leave must follow.
func (m *Machine) Enter(pos diag.Pos) error {
	if m.depth >= maxDepth {
		return diag.RunawayErrorf(pos, "evaluation is nested deeper than the limit of 500,000 operations; is there a recursion that never ends?")
	}
	if err := m.Spend(1); err != nil {
		return err
	}
	m.depth++
	return nil
}

// Leave undoes Enter.
func (m *Machine) Leave() { m.depth-- }

// Eval gives the value of e.
func (m *Machine) Eval(e Expr, env Env) (value.Value, error) {
	if err := m.Enter(e.Pos); err != nil {
		return value.Value{}, err
	}
	v, err := e.run(m, env)
	m.Leave()
	return v, err
}

// EvalAll gives the values of several expressions, in a new slice of at least the given size.
func (m *Machine) EvalAll(exprs []Expr, env Env, size int) (values []value.Value, err error) {
	if size = max(size, len(exprs)); size == 0 {
		return nil, nil
	}
	values = make([]value.Value, size)
	for i, e := range exprs {
		if values[i], err = m.Eval(e, env); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Test evaluates a condition.
func (m *Machine) Test(e Expr, env Env) (bool, error) {
	v, err := m.Eval(e, env)
	if err == nil && v.Kind() != value.KindBool {
		err = diag.Errorf(e.Pos, "found %s, wanted true or false", v.Describe())
	}
	return v.True(), err
}

// Collection evaluates an expression that must give a list, a set or a bag.
func (m *Machine) Collection(e Expr, env Env) (value.Value, error) {
	v, err := m.Eval(e, env)
	if err == nil && !v.IsCollection() {
		err = diag.Errorf(e.Pos, "found %s, wanted a collection such as 1..3", v.Describe())
	}
	return v, err
}

// Each calls visit for every assignment of the binders, until it returns false or an error.
func (m *Machine) Each(binders []Binder, env Env, visit func() (bool, error)) (bool, error) {
	if len(binders) == 0 {
		return visit()
	}
	b := binders[0]
	over, err := m.Collection(b.Over, env)
	if err != nil {
		return false, err
	}
	if over.Len() > value.MaxItems {
		return false, At(b.Over.Pos, value.ErrTooLarge)
	}
	for i := range over.Len() {
		if err := m.Enter(b.Over.Pos); err != nil {
			return false, err
		}
		env[b.Slot] = over.At(i)
		more, err := m.Each(binders[1:], env, visit)
		m.Leave()
		if !more || err != nil {
			return false, err
		}
	}
	return true, nil
}

// At gives a position to an error that has none.
func At(pos diag.Pos, err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf(pos, "%v", err)
}

// finish gives the result of an operation on values, and counts the work of building it.
func (m *Machine) finish(pos diag.Pos, v value.Value, err error) (value.Value, error) {
	if err != nil {
		return v, At(pos, err)
	}
	return v, m.Spend(v.Weight() / 4)
}
