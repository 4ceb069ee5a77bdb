package bisim

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
)

// A Relation is an equivalence or a preorder, by the name that the language gives it.
type Relation string

// The equivalences.
const (
	Strong Relation = "strong"
	// DivBranching is branching bisimilarity that also preserves divergence.
	DivBranching Relation = "div-branching"
	Branching    Relation = "branching"
	// Congruence is Milner's observation congruence.
	Congruence Relation = "congruence"
	Weak       Relation = "weak"
)

// The preorders.
const (
	ReadySimulation Relation = "ready-simulation"
	Simulation      Relation = "simulation"
	WeakSimulation  Relation = "weak-simulation"
	// Trace counts tau as an action.
	Trace               Relation = "trace"
	FailuresDivergences Relation = "failures-divergences"
	// Failures compares weak traces and stable failures.
	Failures  Relation = "failures"
	WeakTrace Relation = "weak-trace"
)

var (
	equivalences = []Relation{Strong, DivBranching, Branching, Congruence, Weak}
	preorders    = []Relation{ReadySimulation, Simulation, WeakSimulation, Trace, FailuresDivergences, Failures, WeakTrace}
)

// Relations lists every relation: the equivalences, and then the preorders.
func Relations() []Relation { return slices.Concat(equivalences, preorders) }

// IsPreorder reports whether r has a direction, so that one side can refine the other.
func (r Relation) IsPreorder() bool { return slices.Contains(preorders, r) }

// base gives a bisimilarity that implies r, by which both sides can be reduced first.
func (r Relation) base() Relation {
	switch r {
	case Strong, Simulation, ReadySimulation, Trace:
		return Strong
	case DivBranching, Failures, FailuresDivergences:
		return DivBranching
	default:
		return Branching
	}
}

// comparesTraces reports whether r looks at what follows each trace, and not at branching.
func (r Relation) comparesTraces() bool {
	return r == Trace || r == WeakTrace || r == Failures || r == FailuresDivergences
}

// HasQuotient reports whether [Reduce] takes r.
func (r Relation) HasQuotient() bool {
	return r == Strong || r == DivBranching || r == Branching || r == Weak
}

// Validate returns an error that lists the choices if the options name no relation,
// or ask for refinement by one that is not a preorder.
func (o Options) Validate() error {
	by := o.relation()
	switch {
	case !slices.Contains(Relations(), by):
		all := names(func(Relation) bool { return true })
		if near := diag.Suggest(string(by), slices.Values(all)); near != "" {
			return fmt.Errorf("unknown relation %s%s", by, near)
		}
		return fmt.Errorf("unknown relation %s; the relations are %s", by, strings.Join(all, ", "))
	case o.Refines && !by.IsPreorder():
		return fmt.Errorf("%s is an equivalence, and refinement needs a preorder: %s", by, strings.Join(names(Relation.IsPreorder), ", "))
	}
	return nil
}

func names(keep func(Relation) bool) []string {
	var list []string
	for _, r := range Relations() {
		if keep(r) {
			list = append(list, string(r))
		}
	}
	return list
}
