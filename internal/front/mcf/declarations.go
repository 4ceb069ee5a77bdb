package mcf

// Resolves the sorts, maps and equations that a file declares beside its formula.

import "ccscheck/internal/base/parsing"

func (r *resolver) declare(spec *specification) {
	if len(spec.sorts) > parsing.MaxNesting {
		r.fail(spec.sorts[parsing.MaxNesting].name.Pos, "more than the limit of 5,000 sorts are declared")
		return
	}
	for _, d := range spec.sorts {
		switch text := d.name.Text; {
		case r.sorts[text] != nil || r.aliases[text] != nil:
			r.fail(d.name.Pos, "the sort %s is declared twice", text)
		case d.sort == nil:
			r.sorts[text] = &sort{name: d.name}
		case d.sort.kind == sortUndeclared:
			r.aliases[text] = d.sort
		default:
			r.sorts[text], d.sort.name = d.sort, d.name
		}
	}
	for _, d := range spec.sorts {
		if d.sort != nil && r.err == nil {
			r.sort(d.sort)
		}
	}
	for _, n := range spec.maps {
		r.newFunction(n).isMap = true
	}
	for _, q := range spec.equations {
		r.equation(q)
	}
	clear(r.variables)
}

// sort gives the sort that s names, or s with its parts resolved. It may be called again with its result.
func (r *resolver) sort(s *sort) *sort {
	switch {
	case s.kind == sortUndeclared:
		return r.namedSort(s)
	case r.resolved[s]:
		return s
	}
	r.resolved[s] = true
	if s.kind == sortList {
		s.element = r.sort(s.element)
	}
	for _, c := range s.constructors {
		r.constructor(c)
	}
	return s
}

func (r *resolver) namedSort(s *sort) *sort {
	for steps := 0; r.aliases[s.name.Text] != nil && r.proceeds(); steps++ {
		if steps > len(r.aliases) {
			r.fail(s.name.Pos, "the sort %s is defined as itself", s.name.Text)
		}
		s = r.aliases[s.name.Text]
	}
	if r.sorts[s.name.Text] == nil {
		r.sorts[s.name.Text] = s
	}
	return r.sorts[s.name.Text]
}

const declaredTwice = "%s is declared twice; overloading is not supported"

func (r *resolver) constructor(c *constructor) {
	if r.constructors[c.name.Text] != nil || r.functions[c.name.Text] != nil {
		r.fail(c.name.Pos, declaredTwice, c.name.Text)
	}
	r.constructors[c.name.Text] = c
	if c.recogniser != nil {
		r.newFunction(c.recogniser).recognises = c.name.Text
	}
	for i, field := range c.fields {
		if field.sort = r.sort(field.sort); field.name == nil {
			continue
		}
		f := r.functions[field.name.Text]
		if f == nil || f.fields == nil {
			f = r.newFunction(field.name)
			f.fields = map[string]int{}
		}
		f.fields[c.name.Text] = i
	}
}

func (r *resolver) newFunction(n *name) *function {
	if r.constructors[n.Text] != nil || r.functions[n.Text] != nil || arities[n.Text] > 0 {
		r.fail(n.Pos, declaredTwice, n.Text)
	}
	r.functions[n.Text] = &function{}
	return r.functions[n.Text]
}

func (r *resolver) equation(q *equation) {
	if !r.proceeds() {
		return
	}
	defer r.bind(q.vars)()
	for _, e := range []*expr{q.left, q.condition, q.right} {
		if e != nil {
			r.expr(e, e == q.condition)
		}
	}
	if q.left.kind != exprFunction || !q.left.function.isMap {
		r.fail(q.left.from, "the left of an equation must apply a map that this file declares")
		return
	}
	q.left.function.equations = append(q.left.function.equations, q)
}
