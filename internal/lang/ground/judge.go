package ground

// A judge says which probes a state has. It is asked for every state, so it seldom evaluates data:
//
//   - Whether a call makes an atom hold is found once. The atoms of a state are then one OR for each process.
//     If there are only atoms, recent answers are kept under those bits.
//   - A quantifier over one or two bags has a table of the calls that it has met: see pairs.go.
//   - The recent values of any other reading are kept under the calls that it was given: see recall.go.
//
// All of these compare whole keys. None changes an answer, or which fault is met.

import (
	"context"
	"math/bits"
	"slices"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A Judge evaluates the predicates of an observation. It belongs to one goroutine.
type Judge struct {
	*Observation
	engine *value.Heap
	// patterns has the arguments of each atom, as values of the engine.
	patterns [][]value.Value
	standings

	// The machine's heap never frees a value, so it is replaced after some evaluations. That starts an era.
	machine     *program.Machine
	era         uint32
	evaluations int                         // that are left of it
	imported    map[value.Value]value.Value // from the heap of the observation
	env         program.Env
	bags        [][]value.Value // scratch space, by sight

	answers []answer // nil unless the early atoms settle all
	pairs   pairTables
	recalls []recall // by group

	// The state that is being judged has a stamp of its own.
	stamp     uint64
	early     uint64
	lateStamp []uint64    // by atom, that of the last state in which it held
	present   [][]present // by sight
	shared    map[*predicate]bool
}

// A present call is one that some process of the state is in.
type present struct {
	call Standing
	rank uint32
}

// An answer has a bit for each probe of the states that have just some atoms.
type answer struct {
	atoms, probes uint64
	known         bool
}

const (
	answerBits       = 12
	eraOfEvaluations = 1 << 12
	goldenRatio      = 0x9e3779b97f4a7c15
)

// NewJudge gives a judge of the calls whose arguments are in a heap. That heap must belong to the same goroutine.
func (o *Observation) NewJudge(ctx context.Context, engine *value.Heap) *Judge {
	j := &Judge{
		Observation: o, engine: engine, patterns: make([][]value.Value, len(o.atoms)),
		machine: program.NewMachine(ctx, nil), env: make(program.Env, o.slots), bags: make([][]value.Value, len(o.Sights)),
		lateStamp: make([]uint64, len(o.atoms)), present: make([][]present, len(o.Sights)), shared: map[*predicate]bool{},
	}
	for i, a := range o.atoms {
		for _, arg := range a.args {
			j.patterns[i] = append(j.patterns[i], engine.Import(o.heap, arg))
		}
	}
	if len(o.readings) == 0 && len(o.atoms) <= earlyAtoms && len(o.probes) <= 64 {
		j.answers = make([]answer, 1<<answerBits)
	}
	j.Forget()
	return j
}

// Within makes later work respect the bounds of ctx.
func (j *Judge) Within(ctx context.Context) { j.machine.Within(ctx) }

// Forget drops all standings, and what is known of them.
func (j *Judge) Forget() {
	j.reset(len(j.Sights))
	j.pairs, j.recalls = newPairTables(len(j.readings)), make([]recall, len(j.groups))
	j.newEra()
}

func (j *Judge) newEra() {
	j.machine, j.evaluations = j.machine.MovedTo(j.heap.Fresh())
	j.evaluations += eraOfEvaluations
	j.imported = map[value.Value]value.Value{}
	j.era++
}

// Holding appends the probes of the state that some processes are in, in ascending order.
func (j *Judge) Holding(probes []int32, processes []Standing) ([]int32, error) {
	if j.answers == nil {
		return j.evaluate(probes, processes)
	}
	atoms := j.atomsIn(processes)
	a := &j.answers[atoms*goldenRatio>>(64-answerBits)]
	if a.known && a.atoms == atoms {
		for rest := a.probes; rest != 0; rest &= rest - 1 {
			probes = append(probes, int32(bits.TrailingZeros64(rest)))
		}
		return probes, nil
	}
	before := len(probes)
	probes, err := j.evaluate(probes, processes)
	if err != nil {
		return nil, err
	}
	*a = answer{atoms: atoms, known: true}
	for _, probe := range probes[before:] {
		a.probes |= 1 << probe
	}
	return probes, nil
}

func (t *standings) atomsIn(processes []Standing) (atoms uint64) {
	for _, s := range processes {
		atoms |= t.atomsAt[s]
	}
	return atoms
}

func (j *Judge) evaluate(probes []int32, processes []Standing) (_ []int32, err error) {
	j.enter(processes)
	defer j.machine.Catch(program.Level{}, &err)
	j.machine.Work(j.size / 16)
	for number, p := range j.probes {
		if j.holds(p.plain()) == p.wanted {
			probes = append(probes, int32(number))
		}
	}
	return probes, nil
}

// enter makes a state the one that is being judged.
func (j *Judge) enter(processes []Standing) {
	if j.evaluations <= 0 {
		j.newEra()
	}
	j.stamp++
	if len(j.shared) > 0 {
		clear(j.shared)
	}
	if len(j.atoms) > 0 {
		j.early = j.atomsIn(processes)
	}
	j.firstNew, j.entered = j.entered, Standing(len(j.list))
	switch {
	case j.answers != nil:
	case len(j.present) == 1 && !j.hasSeveral && len(j.lateAtoms) == 0:
		j.gatherSingles(processes)
	default:
		j.gather(processes)
	}
}

// gatherSingles is gather for one sight, if no process is in several calls. It has no branch that depends on the state.
func (j *Judge) gatherSingles(processes []Standing) {
	calls, list, count := slices.Grow(j.present[0][:0], len(processes))[:len(processes)], j.list, 0
	for _, s := range processes {
		calls[count] = present{s, list[s].rank}
		count += int(min(s, 1))
	}
	j.present[0] = calls[:count]
}

// gather finds the present calls, and the late atoms that hold.
func (j *Judge) gather(processes []Standing) {
	for sight := range j.present {
		j.present[sight] = j.present[sight][:0]
	}
	for _, s := range processes {
		if s == 0 {
			continue
		}
		if c := &j.list[s]; c.sight != several {
			j.meet(s, c)
		} else {
			for _, call := range j.records.Words(c.words) {
				j.meet(Standing(call), &j.list[call])
			}
		}
	}
}

func (j *Judge) meet(call Standing, c *standing) {
	j.present[c.sight] = append(j.present[c.sight], present{call, c.rank})
	for at := c.lateFrom; at < c.lateTo; at++ {
		j.lateStamp[j.lateAtoms[at]] = j.stamp
	}
}

// holds evaluates a predicate that is no note, or fails.
func (j *Judge) holds(p *predicate) bool {
	switch {
	case p.kind == isJunction && p.users > 1 && p.rest != nil:
		holds, known := j.shared[p]
		if !known {
			holds = j.junctionHolds(p)
			j.shared[p] = holds
		}
		return holds
	case p.kind == isJunction:
		return j.junctionHolds(p)
	case p.kind == isReading:
		return j.readingHolds(p.leaf) != p.negated
	case p.kind == isFault:
		program.Fail(p.fault)
	case p.leaf >= earlyAtoms:
		return (j.lateStamp[p.leaf] == j.stamp) != p.negated
	}
	return (j.early>>p.leaf&1 == 1) != p.negated
}

func (j *Judge) junctionHolds(p *predicate) bool {
	if j.early&p.ones|p.zeros&^j.early != 0 {
		return !p.and
	}
	for _, part := range p.rest {
		if j.holds(part) != p.and {
			return !p.and
		}
	}
	return p.and
}

func (j *Judge) readingHolds(number int) bool {
	r := &j.readings[number]
	if r.ranges != nil {
		if holds, known := j.lookUp(number); known {
			return holds
		}
	}
	entry := j.recall(r.group)
	if entry.known&r.bit == 0 {
		if j.plainly(r) {
			entry.holds |= r.bit
		}
		entry.known |= r.bit
	}
	return entry.holds&r.bit != 0
}

// prepare gives the free variables of a reading their values.
func (j *Judge) prepare(r *reading) {
	j.evaluations--
	for i, slot := range r.Free {
		j.env[slot] = j.importOnce(r.free[i])
	}
}

func (j *Judge) importOnce(v value.Value) value.Value {
	if v.IsInline() {
		return v
	}
	own, known := j.imported[v]
	if !known {
		own = j.machine.Heap.Import(j.heap, v)
		j.imported[v] = own
		j.evaluations += j.heap.Weight(v) // so that importing takes a small share of an era
	}
	return own
}

// plainly evaluates a reading, or fails.
func (j *Judge) plainly(r *reading) bool {
	h := j.machine.Heap
	loose := h.Loose()
	j.prepare(r)
	for i, bag := range r.Bags {
		j.env[bag.Slot] = j.bag(r.sights[i])
	}
	holds := r.Holds(j.machine, j.env)
	h.Release(loose, 0)
	return holds
}

// bag gives the present calls of a sight as a loose value, or fails.
func (j *Judge) bag(sight int) value.Value {
	calls := j.bags[sight][:0]
	for _, p := range j.present[sight] {
		calls = append(calls, j.valueOf(p.call))
	}
	j.bags[sight] = calls
	bag, err := j.machine.Heap.LooseBag(calls)
	if err != nil {
		program.FailAt(j.Sights[sight].Agent.Pos(), err)
	}
	return bag
}
