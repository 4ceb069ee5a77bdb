package translate

// Compression by groups, after Roscoe's SVA.

import (
	"errors"
	"slices"

	"ccscheck/internal/front"
	"ccscheck/internal/front/svl"
)

func (m *model) Groups(s front.State) (groups [][]int) {
	processes := s.Processes()
	if len(processes) == 0 {
		return nil
	}
	first := m.places[processes[0].Agent()]
	if first == nil || first.system.purpose == refinement {
		return nil
	}
	places := map[string]int{}
	for i, p := range processes {
		places[m.Component(p).Name] = i
	}
	for _, names := range groupsOf(first.system.program) {
		var group []int
		for _, name := range names {
			at, present := places[name]
			if present {
				group = append(group, at)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// groupsOf names the sets of components to compose and minimise, in order.
// First each thread takes in its variables, and then the groups of the file follow, from the innermost.
func groupsOf(p *svl.Program) (groups [][]string) {
	placed := map[svl.Cell]bool{}
	var declared [][]string
	var members func(g svl.Group) []string
	members = func(g svl.Group) (names []string) {
		if g.Instance != nil {
			return []string{g.Instance.String()}
		} else if g.Cell.Variable != nil {
			placed[g.Cell] = true
			return []string{g.Cell.String()}
		}
		for _, part := range g.Parts {
			names = append(names, members(part)...)
		}
		declared = append(declared, names)
		return names
	}
	for _, g := range p.Groups {
		members(g)
	}
	instances := p.Instances()
	groups = make([][]string, len(instances))
	for _, cellsOf := range []func(*svl.Instance) []svl.Cell{
		func(i *svl.Instance) []svl.Cell { return i.Owns },
		func(i *svl.Instance) []svl.Cell { return written(i, true) },
		func(i *svl.Instance) []svl.Cell { return written(i, false) },
	} {
		for at, i := range instances {
			for _, c := range cellsOf(i) {
				if !placed[c] {
					placed[c], groups[at] = true, append(groups[at], c.String())
				}
			}
		}
	}
	for at, i := range instances {
		groups[at] = append(groups[at], i.String())
	}
	return append(groups, declared...)
}

// written gives the cells that an instance names in an assignment: those that its parameters settle, or else all that it may mean.
func written(i *svl.Instance, settled bool) (cells []svl.Cell) {
	i.Thread.Body.Walk(func(s *svl.Stmt) {
		if s.Kind != svl.Assign || !s.Target.Variable.Shared {
			return
		}
		var last svl.Cell
		_, err := s.Target.Eval(func(c svl.Cell) (int64, error) {
			if at := slices.Index(i.Thread.Params, c.Variable); at >= 0 {
				return i.Args[at], nil
			} else if last.Variable != nil || c.Variable != s.Target.Variable {
				return 0, errors.ErrUnsupported
			}
			last = c
			return 0, nil
		})
		if err == nil && settled {
			cells = append(cells, last)
		} else if err != nil && !settled {
			cells = append(cells, s.Target.Variable.Cells()...)
		}
	})
	return cells
}
