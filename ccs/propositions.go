package ccs

// The named formulas of a .mu file of the Workbench of the New Century.

import (
	"context"
	"fmt"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/cwb"
	"ccscheck/internal/front/files"
	"ccscheck/mucalc"
)

// A Proposition is one `prop` of a .mu file of the Workbench of the New Century.
type Proposition struct {
	Name string
	// Warning, if not nil, points at a part that the Workbench may read otherwise.
	Warning *Error

	model  *Model
	source *diag.Source
	fault  error
}

// Formula expands the proposition. A name without a definition is an error only of the propositions that use it.
func (p Proposition) Formula(ctx context.Context) (*mucalc.Formula, error) {
	if p.fault != nil {
		return nil, p.fault
	}
	return p.model.formula(ctx, p.source)
}

// LoadPropositions reads a .mu file. Its propositions need no model, so they serve for any agent or LTS.
// It gives none for a file that does not start with `prop`; [LoadFormula] reads that as one formula.
func LoadPropositions(ctx context.Context, name string) ([]Proposition, error) {
	file, err := files.NewReader(ctx, nil).Read(name)
	if err != nil || !cwb.HasPropositions(file.Source.Text) {
		return nil, err
	}
	return propositions(ctx, file.Source)
}

func propositions(ctx context.Context, source *diag.Source) ([]Proposition, error) {
	read, err := cwb.ReadPropositions(ctx, source)
	if err != nil {
		return nil, err
	}
	m, err := emptyModel(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Proposition, len(read))
	for i, p := range read {
		all[i] = Proposition{p.Name, p.Warning, m, p.Source, p.Fault}
	}
	return all, nil
}

// onlyProposition expands a .mu file that is asked for as one formula.
func onlyProposition(ctx context.Context, source *diag.Source) (*mucalc.Formula, error) {
	all, err := propositions(ctx, source)
	if err != nil {
		return nil, err
	}
	if len(all) > 1 {
		return nil, fmt.Errorf("%s has %d propositions, and one formula is wanted; use LoadPropositions", source.Name, len(all))
	}
	return all[0].Formula(ctx)
}
