package program

// A forecast lists every channel that a process may ever use. It comes from running the process's text on
// partly known values (Cousot and Cousot, "Abstract interpretation", 1977). Only the variables that can reach
// an index are followed, and what is received is unknown. A test that cannot be evaluated goes both ways.
//
// Each body is entered with at most a few different environments. Later ones forget where they differ from
// the first, so the cost is about linear in the text that can be reached.

import (
	"encoding/binary"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/value"
)

// A ChannelUse is a channel, and a way to use it. An index that is not known is [value.Wildcard].
type ChannelUse struct {
	Channel   value.Value
	Indices   []value.Value
	Arity     int32
	Direction Direction
}

// A Forecast lists uses, each once.
type Forecast struct {
	// Number tells it from the others of its forecaster.
	Number int
	Uses   []ChannelUse
	// Unbounded says that the process may use any channel, since it is too large to follow or comes to a relabelling.
	Unbounded bool
}

// The limits of one forecast: the environments of a body, the values of a binder, and all its steps.
const mostVariants, mostValues, mostForecastSteps = 16, 1024, 200_000

// A Forecaster makes forecasts, and remembers them. It works with one machine.
type Forecaster struct {
	// Steps counts its work.
	Steps int

	machine    *Machine
	addressing map[place]bool
	known      map[entrance]*Forecast
	byUses     map[string]*Forecast
	exprReads  map[*node][]int
	testReads  map[*If][]int
	carriers   map[*Prefix]bool
}

// An entrance is a body with the words of an environment.
type entrance struct {
	body *Body
	env  string
}

// NewForecaster takes the points of a program.
func NewForecaster(m *Machine, points []*Point) *Forecaster {
	return &Forecaster{
		machine: m, addressing: addressing(points), carriers: map[*Prefix]bool{},
		known: map[entrance]*Forecast{}, byUses: map[string]*Forecast{}, exprReads: map[*node][]int{}, testReads: map[*If][]int{},
	}
}

func appendValues(key []byte, values ...value.Value) []byte {
	for _, v := range values {
		key = binary.AppendUvarint(key, uint64(v))
	}
	return key
}

// A forecasting is the work on one forecast.
type forecasting struct {
	*Forecaster
	Forecast
	lastStep int
	variants Variants
	waiting  []visit
	listed   map[string]bool
	key      []byte // of all its uses
}

type visit struct {
	body *Body
	env  Env
}

// After gives the forecast of what follows a prefix, given the values that it captures. It fails only at a bound.
// Earlier is what the same process has been asked about, so that one with much data does not need a forecast for each of its states.
func (f *Forecaster) After(p *Prefix, captured []value.Value, earlier Variants) *Forecast {
	env := f.blank(p.Next, p.Next.Captured, func(i int) value.Value { return captured[i] })
	earlier.admit(p.Next, env)
	start := entrance{p.Next, string(appendValues(nil, env...))}
	if known := f.known[start]; known != nil {
		return known
	}
	w := forecasting{Forecaster: f, lastStep: f.Steps + mostForecastSteps, variants: Variants{}, listed: map[string]bool{}}
	for w.enter(p.Next, env); len(w.waiting) > 0; w.waiting = w.waiting[1:] {
		w.walk(w.waiting[0].body, w.waiting[0].body.Proc, w.waiting[0].env)
	}
	if w.Unbounded {
		w.Uses, w.key = nil, []byte{0}
	}
	if f.byUses[string(w.key)] == nil {
		f.byUses[string(w.key)] = &Forecast{len(f.byUses), w.Uses, w.Unbounded}
	}
	f.known[start] = f.byUses[string(w.key)]
	return f.known[start]
}

// blank gives an environment in which just those of some slots that reach an index have values.
func (f *Forecaster) blank(body *Body, slots []int, valueOf func(i int) value.Value) Env {
	env := slices.Repeat(Env{unknown}, body.Slots)
	for i, slot := range slots {
		if f.addressing[place{body, slot}] {
			env[slot] = valueOf(i)
		}
	}
	return env
}

// Variants holds the different environments that each body has had.
type Variants map[*Body][]Env

// admit reports whether an environment is new. If the body has had too many, it first makes that one forget where it
// differs from them. Each further variant thus knows less than the one before it, so there are only a few more.
func (v Variants) admit(body *Body, env Env) bool {
	earlier := v[body]
	isNew := func() bool { return !slices.ContainsFunc(earlier, func(e Env) bool { return slices.Equal(e, env) }) }
	if len(earlier) >= mostVariants && isNew() {
		for slot := range env {
			if env[slot] != earlier[0][slot] || env[slot] != earlier[len(earlier)-1][slot] {
				env[slot] = unknown
			}
		}
	}
	if !isNew() {
		return false
	}
	v[body] = append(earlier, env)
	return true
}

func (w *forecasting) enter(body *Body, env Env) {
	if w.variants.admit(body, env) {
		w.waiting = append(w.waiting, visit{body, env})
	}
}

func (w *forecasting) walk(body *Body, proc Proc, env Env) {
	w.machine.Work(1)
	if w.Steps++; w.Steps > w.lastStep || w.Unbounded {
		w.Unbounded = true
		return
	}
	switch p := proc.(type) {
	case *Prefix:
		w.list(p, env)
		w.enter(p.Next, w.blank(p.Next, p.Next.Captured, func(i int) value.Value { return env[p.Captures[i]] }))
	case *Call:
		params := make([]int, len(p.Args))
		for i := range params {
			params[i] = i
		}
		w.enter(p.Agent.Body, w.blank(p.Agent.Body, params, func(i int) value.Value { return w.value(&p.Args[i], env) }))
	case *If:
		w.walkIf(body, p, env)
	case *Over:
		w.walkOver(body, p, p.Binders, env)
	case *Compose:
		for _, part := range p.Parts {
			w.walk(body, part, env)
		}
	case *Filtered:
		// A restriction or a hiding only takes uses away.
		w.Unbounded = slices.ContainsFunc(p.Filters, func(f Filter) bool { return f.Relabel != nil })
		w.walk(body, p.Body, env)
	}
}

func (w *forecasting) list(p *Prefix, env Env) {
	if p.Direction == Silent {
		return
	}
	use := ChannelUse{Channel: w.machine.Value(&p.Port.Name, nil), Arity: int32(len(p.Values) + len(p.Variables)), Direction: p.Direction}
	for i := range p.Port.Indices {
		use.Indices = append(use.Indices, w.value(&p.Port.Indices[i], env))
	}
	key := appendValues([]byte{byte(use.Direction)}, use.Channel, value.Value(use.Arity), value.Value(len(use.Indices)))
	if key = appendValues(key, use.Indices...); !w.listed[string(key)] {
		w.listed[string(key)], w.key, w.Uses = true, append(w.key, key...), append(w.Uses, use)
	}
}

func (w *forecasting) walkIf(body *Body, p *If, env Env) {
	reads, isListed := w.testReads[p]
	if !isListed {
		reads = p.reads()
		w.testReads[p] = reads
	}
	holds, tested := false, slices.Clone(env)
	if !allKnown(reads, env) || !w.machine.succeeds(func() { holds = p.Test(w.machine, tested) }) {
		w.walk(body, p.Then, env)
		w.walk(body, p.Else, env)
	} else if holds {
		w.walk(body, p.Then, tested)
	} else {
		w.walk(body, p.Else, env)
	}
}

func (w *forecasting) walkOver(body *Body, p *Over, binders []Binder, env Env) {
	if len(binders) == 0 {
		w.walk(body, p.Body, env)
		return
	}
	b := &binders[0]
	var envs []Env
	matters := slices.ContainsFunc(b.Names, func(name Name) bool { return w.addressing[place{body, name.Slot}] })
	bound, isFew := slices.Clone(env), false
	enumerate := func() {
		isFew = w.machine.each(binders[:1], bound, func() (bool, error) {
			envs = append(envs, slices.Clone(bound))
			return len(envs) <= mostValues, nil
		})
	}
	if !matters || !allKnown(b.reads(), env) || !w.machine.succeeds(enumerate) || !isFew {
		envs = []Env{env}
	}
	for _, env := range envs {
		w.walkOver(body, p, binders[1:], env)
	}
}

func allKnown(slots []int, env Env) bool {
	return !slices.ContainsFunc(slots, func(slot int) bool { return env[slot] == unknown })
}

// value gives unknown if e reads an unknown variable, or has a fault.
func (f *Forecaster) value(e *Expr, env Env) value.Value {
	if slot, isVariable := e.Slot(); isVariable {
		return env[slot]
	}
	reads, isListed := f.exprReads[e.tree]
	if !isListed {
		reads = freeSlots(e.tree)
		f.exprReads[e.tree] = reads
	}
	v := unknown
	if allKnown(reads, env) {
		f.machine.succeeds(func() { v = f.machine.Value(e, slices.Clone(env)) })
	}
	return v
}

// succeeds runs something that may meet a fault of the model, and reports whether it met none. It fails only at a bound.
func (m *Machine) succeeds(run func()) bool {
	err := func() (err error) {
		defer m.Catch(m.Level(), &err)
		run()
		return nil
	}()
	if limit.Reached(err) {
		Fail(err)
	}
	return err == nil
}
