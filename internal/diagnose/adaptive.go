package diagnose

// The adaptive experiment of least depth. Depths spread backwards through the graph of blocks, in linear time.

import (
	"maps"
	"slices"

	"ccscheck/internal/diagnose/ioa"
	"ccscheck/internal/diagnose/numbering"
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

func (q *Inquiry) adaptive(m *ioa.Machine) Adaptive {
	g := &blockGraph{Inquiry: q, m: m, blocks: q.table()}
	depth := int32(0)
	_, _, err := g.blocks.Add(allStates(m))
	if err == nil && len(m.States) > 1 {
		depth, err = deepen(g.blocks.Len, g.expand, g.solve)
	}
	if err == nil && depth == unranked {
		return Adaptive{Exists: No}
	}
	var runs []Run
	if err == nil {
		err = g.follow(allStates(m), allStates(m), Run{Inputs: []string{}, Outputs: []string{}}, &runs)
	}
	if err != nil {
		return Adaptive{Exists: q.stopped(err)}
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
