package ground

// The solvers know only steps. So a predicate is given to them as a probe: a step that leads from a state
// to itself, and that the engine adds wherever the predicate holds.

import (
	"fmt"
	"slices"
	"sync/atomic"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// An Observation is what one claim asks of states. It does not change once it is built, so goroutines may share it.
type Observation struct {
	Sights []program.Sight

	id int64
	// noted says that evidence may name its parts.
	noted bool
	// heap holds the values of the leaves.
	heap     *value.Heap
	probes   []probe
	atoms    []atom
	atomsOf  [][]int // by sight
	readings []reading
	groups   []group
	// size counts the leaves as they occur, and slots is the largest environment of a reading.
	size, slots int

	sightOf map[*program.Agent]int
	leaves  map[leafKey]int
	probeOf map[probe]int
	groupOf map[string]int // the latest, by its sights
}

// A probe is where a predicate has the wanted value.
type probe struct {
	*predicate
	wanted bool
}

// A group is up to 64 readings that have the same sights.
type group struct {
	sights []int
	size   int
}

// observations numbers them, so that none takes the probes of another for its own.
var observations atomic.Int64

func newObservation(heap *value.Heap, noted bool) *Observation {
	return &Observation{
		id: observations.Add(1), noted: noted, heap: heap,
		sightOf: map[*program.Agent]int{}, leaves: map[leafKey]int{}, probeOf: map[probe]int{}, groupOf: map[string]int{},
	}
}

// sight makes o read what s does, and gives the number of that agent's sight.
func (o *Observation) sight(s program.Sight) int {
	number, known := o.sightOf[s.Agent]
	if !known {
		number = len(o.Sights)
		o.sightOf[s.Agent], o.atomsOf = number, append(o.atomsOf, nil)
		o.Sights = append(o.Sights, program.Sight{Agent: s.Agent, Reads: make([]bool, len(s.Reads))})
	}
	for i, read := range s.Reads {
		o.Sights[number].Reads[i] = o.Sights[number].Reads[i] || read
	}
	return number
}

// AllSights gives sights that cover those of some observations.
func AllSights(observations []*Observation) []program.Sight {
	all := Observation{sightOf: map[*program.Agent]int{}}
	for _, o := range observations {
		for _, s := range o.Sights {
			all.sight(s)
		}
	}
	return all.Sights
}

// enrol gives a new reading a group, and its bit there.
func (o *Observation) enrol(sights []int) (number int, bit uint64) {
	const fullGroup = 64
	key := fmt.Sprint(sights)
	number, known := o.groupOf[key]
	if !known || o.groups[number].size == fullGroup {
		number = len(o.groups)
		o.groupOf[key], o.groups = number, append(o.groups, group{sights: sights})
	}
	bit = 1 << o.groups[number].size
	o.groups[number].size++
	return number, bit
}

// probe gives the number of the probe of the states where p has the wanted value.
func (o *Observation) probe(p *predicate, wanted bool) int {
	number, known := o.probeOf[probe{p, wanted}]
	if !known {
		number = len(o.probes)
		o.probeOf[probe{p, wanted}], o.probes = number, append(o.probes, probe{p, wanted})
	}
	return number
}

func (o *Observation) action(probe int) lts.Action {
	return lts.Action{Direction: lts.Input, Channel: mucalc.ProbeChannel, Indices: []lts.Value{{Int: o.id}, {Int: int64(probe)}}}
}

// Probes gives the action of each probe. There is at least one, though it may hold nowhere.
func (o *Observation) Probes() []lts.Action {
	actions := slices.Grow([]lts.Action{o.action(0)}, len(o.probes))
	for probe := 1; probe < len(o.probes); probe++ {
		actions = append(actions, o.action(probe))
	}
	return actions
}

// ProbeCount gives their number.
func (o *Observation) ProbeCount() int { return max(1, len(o.probes)) }

// Signature gives the label of the first probe.
func (o *Observation) Signature() string { return o.action(0).String() }

// node gives a meaning as a formula about steps. An invariant then has a probe
// only where it fails and, below a least fixpoint, a goal only where it is reached.
func (g *grounder) node(m meaning, least bool) mucalc.Node {
	if m.state == nil {
		return g.because(m.node, m.why)
	}
	action := g.observation.action(g.observation.probe(m.state, least))
	step := mucalc.Actions{Patterns: []mucalc.Pattern{{Channel: action.Channel, Action: &action, Origin: condition{g.observation, m.state}}}}
	if least {
		return g.Diamond(step, g.because(mucalc.True, m.why))
	}
	return g.Box(step, g.because(mucalc.False, m.why))
}
