package diagnose

// Whether there is an adaptive experiment is decided as by Lee and Yannakakis (1994), here in O(n² k) time for n states
// and k inputs. The one of least depth needs the graph of blocks, through which depths spread backwards in linear time.

import (
	"maps"
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/analysis/diagnose/numbering"
)

// A choice is a useful input for a block, and the parts that it leaves to do.
type choice struct {
	block, input int32
	parts        []int32
}

type blockGraph struct {
	*Inquiry
	m       *ioa.Machine
	blocks  *numbering.Table
	choices []choice
	// best holds the first input that gives each block its depth.
	best []int32
}

// separable refines a partition of the states, splitting a class by the outputs and the target classes of an input that
// is useful for it. There is an adaptive experiment exactly if this ends in classes of one.
func (q *Inquiry) separable(m *ioa.Machine) Answer {
	classes, class := [][]int32{allStates(len(m.States))}, make([]int32, len(m.States))
	for before := 0; before < len(classes); {
		before = len(classes)
		for c := 0; c < len(classes); c++ {
			for input := 0; input < len(m.Inputs) && len(classes[c]) > 1; input++ {
				if err := q.poll.Spend(4 * len(classes[c])); err != nil {
					return q.stopped(err)
				}
				parts, seen := map[ioa.Step][]int32{}, map[ioa.Step]bool{}
				for _, s := range classes[c] {
					step := m.Steps[s][input]
					seen[step] = true
					step.To = class[step.To]
					parts[step] = append(parts[step], s)
				}
				if len(seen) < len(classes[c]) {
					continue
				}
				for _, part := range parts {
					if part[0] == classes[c][0] {
						classes[c] = part
						continue
					}
					for _, s := range part {
						class[s] = int32(len(classes))
					}
					classes = append(classes, part)
				}
			}
		}
	}
	if len(classes) < len(m.States) {
		return No
	}
	return Yes
}

func (q *Inquiry) adaptive(m *ioa.Machine) Adaptive {
	if exists := q.separable(m); exists != Yes {
		return Adaptive{Exists: exists}
	}
	g := &blockGraph{Inquiry: q, m: m, blocks: q.table()}
	depth := int32(0)
	_, _, err := g.blocks.Add(allStates(len(m.States)))
	if err == nil && len(m.States) > 1 {
		depth, err = deepen(g.blocks.Len, g.expand, g.solve)
	}
	var runs []Run
	if err == nil {
		err = g.follow(allStates(len(m.States)), allStates(len(m.States)), Run{Inputs: []string{}, Outputs: []string{}}, &runs)
	}
	if err != nil {
		q.stopped(err)
		return Adaptive{Exists: Yes}
	}
	return Adaptive{Yes, new(int(depth)), runs}
}

func (g *blockGraph) expand(n int32) error {
	block := g.blocks.At(n)
	for input := range g.m.Inputs {
		if err := g.poll.Spend(4 * len(block)); err != nil {
			return err
		}
		parts, useful := split(g.m, block, input)
		c := choice{block: n, input: int32(input)}
		for _, part := range parts {
			to, _, err := g.blocks.Add(part)
			if err != nil {
				return err
			}
			c.parts = append(c.parts, to)
		}
		if useful {
			g.choices = append(g.choices, c)
		}
	}
	return nil
}

// solve finds the depths within the expanded part, and gives that of the first block.
func (g *blockGraph) solve() (int32, error) {
	depths, needs := slices.Repeat([]int32{unranked}, g.blocks.Len()), make([][]int, g.blocks.Len())
	g.best = make([]int32, g.blocks.Len())
	var queue []int32
	settle := func(c choice, depth int32) {
		switch depths[c.block] {
		case unranked:
			depths[c.block], g.best[c.block], queue = depth, c.input, append(queue, c.block)
		case depth:
			g.best[c.block] = min(g.best[c.block], c.input)
		}
	}
	waiting := make([]int, len(g.choices))
	for i, c := range g.choices {
		if waiting[i] = len(c.parts); waiting[i] == 0 {
			settle(c, 1)
		}
		for _, part := range c.parts {
			needs[part] = append(needs[part], i)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, c := range needs[queue[i]] {
			if waiting[c]--; waiting[c] == 0 {
				settle(g.choices[c], depths[queue[i]]+1)
			}
		}
		if err := g.poll.Spend(len(needs[queue[i]])); err != nil {
			return unranked, err
		}
	}
	return depths[0], nil
}

// follow runs the experiment on candidates that have given the same outputs. Current holds the state of every candidate.
func (g *blockGraph) follow(candidates, current []int32, run Run, runs *[]Run) error {
	if len(candidates) == 1 {
		*runs = append(*runs, Run{g.m.States[candidates[0]], slices.Clone(run.Inputs), slices.Clone(run.Outputs)})
		return nil
	}
	var block []int32
	for _, s := range candidates {
		block = append(block, current[s])
	}
	slices.Sort(block)
	n, _, err := g.blocks.Add(block) // which is known
	if err != nil {
		return err
	}
	input, groups := g.best[n], map[int32][]int32{}
	for _, s := range candidates {
		step := g.m.Steps[current[s]][input]
		current[s], groups[step.Output] = step.To, append(groups[step.Output], s)
	}
	for _, output := range slices.Sorted(maps.Keys(groups)) {
		longer := Run{Inputs: append(run.Inputs, g.m.Inputs[input]), Outputs: append(run.Outputs, g.m.Outputs[output])}
		if err := g.follow(groups[output], current, longer, runs); err != nil {
			return err
		}
	}
	return nil
}
