package program

// What can be asked of a program once it is loaded.

import (
	"context"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/syntax"
)

// Constants gives the names that [Options.Constants] can replace, sorted.
func (p *Program) Constants() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var names []string
	for name, d := range p.data {
		if d.settable {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Agents gives the names of the agents that have no parameters, sorted.
func (p *Program) Agents() []string {
	var names []string
	for name, a := range p.agents {
		if a.Params == 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Process resolves a process expression among the definitions of p.
func (p *Program) Process(ctx context.Context, source *diag.Source) (*Body, error) {
	if alias, ok := p.aliases[source.Text]; ok {
		source = &diag.Source{Name: source.Name, Text: alias}
	}
	tree, u, err := syntax.ParseProcess(ctx, source, p.asking())
	if err != nil {
		return nil, err
	}
	defer p.begin(ctx)()
	body := p.newWalker(newUnit(u)).body(tree)
	return body, p.takeFaults()
}

// Formula resolves a formula among the definitions of p.
func (p *Program) Formula(ctx context.Context, source *diag.Source) (*Property, error) {
	outline, err := syntax.SkimFormula(ctx, source)
	if err != nil {
		return nil, err
	}
	opts := p.asking()
	opts.Parameters = p.parametersWith(outline.Observed)
	tree, parsed, err := syntax.ParseFormula(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	defer p.begin(ctx)()
	u := newUnit(parsed)
	u.parameters = opts.Parameters
	u.bareLabels = map[string]bool{}
	property := p.newWalker(u).question(tree)
	property.Named = u.bareLabels
	return property, p.takeFaults()
}

// parametersWith gives the names of the parameters of some agents, and of those that the model itself observes.
func (p *Program) parametersWith(observed []string) map[string]bool {
	names := maps.Clone(p.parameters)
	slices.Sort(observed)
	for _, name := range slices.Compact(observed) {
		if agent := p.agents[name]; agent != nil {
			for _, param := range agent.ParamNames {
				names[param] = true
			}
		}
	}
	return names
}

// asking gives the options for parsing what is asked of p.
func (p *Program) asking() syntax.Options {
	opts := p.parsing()
	opts.SilentT = p.silentT
	return opts
}

// begin takes the resolver for one run, and gives the function that releases it.
func (p *Program) begin(ctx context.Context) (end func()) {
	p.mutex.Lock()
	p.poll, p.captures = limit.NewPoller(ctx), 0
	return p.mutex.Unlock
}
