package bisim

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/diag"
)

// A Relation is an equivalence or a preorder, by the name that the language gives it.
type Relation string

// The equivalences.
const (
	Strong    Relation = "strong"
	Branching Relation = "branching"
	// DivBranching is branching bisimilarity that also preserves divergence.
	DivBranching Relation = "div-branching"
	Weak         Relation = "weak"
)

// Relations lists every relation.
func Relations() []Relation { return []Relation{Strong, DivBranching, Branching, Weak} }

// IsPreorder reports whether r has a direction, so that one side can refine the other.
func (r Relation) IsPreorder() bool { return false }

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
