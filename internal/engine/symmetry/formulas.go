package symmetry

// Which permutations a formula of the mu-calculus allows. Package mucalc compares its equations, given texts for their patterns.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/lang/ground"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// triesWork bounds the size of a claim times the swaps that are tried on it.
const triesWork = 1 << 20

// numberOf gives that of the value which prints as a symbol, or -1.
func (g *Group) numberOf(symbol string) int32 {
	for _, s := range g.sorts {
		if index, prints := s.Index(symbol); prints && index < s.Size {
			return g.Number(s.Value(index))
		}
	}
	return -1
}

// Moves reports whether g moves a value that is in v.
func (g *Group) Moves(v lts.Value) bool {
	if v.Kind == lts.KindSymbol {
		number := g.numberOf(v.Text)
		return number >= 0 && g.free[number]
	}
	return slices.ContainsFunc(v.Items, g.Moves)
}

// texts gives one for each value, permuted, with all that has no order sorted.
func (g *Group) texts(values []lts.Value, p Permutation) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		items := g.texts(v.Items, p)
		if v.Kind == lts.KindMap {
			for entry := range len(items) / 2 {
				items[entry] = items[2*entry] + ":" + items[2*entry+1]
			}
			items = items[:len(items)/2]
		}
		if v.Kind == lts.KindSet || v.Kind == lts.KindBag || v.Kind == lts.KindMap {
			slices.Sort(items)
		}
		if number := g.numberOf(v.Text); v.Kind == lts.KindSymbol && number >= 0 {
			texts[i] = fmt.Sprint("#", p[number])
		} else {
			texts[i] = fmt.Sprintf("%d %d %q%v", v.Kind, v.Int, v.Text, items)
		}
	}
	return texts
}

// A namer names the patterns and the probes of one claim.
type namer struct {
	*Group
	meanings *ground.Meanings // nil if it has no probes
	size     int
}

// namer takes an observation that may be nil. Its group leaves alone what that names.
func (g *Group) namer(o *ground.Observation, size int) namer {
	if o == nil {
		return namer{g, nil, size}
	}
	var cells [][]int32
	named := o.Named()
	for _, cell := range g.cells {
		cells = append(cells, slices.DeleteFunc(slices.Clone(cell), func(v int32) bool { return slices.Contains(named, g.values[v]) }))
	}
	return namer{g.withCells(cells), o.Meanings(), size + o.Size()}
}

func (n namer) probes(p Permutation) []int {
	if n.meanings == nil {
		return nil
	}
	return n.meanings.OfProbes(n.OnValues(p))
}

func (n namer) naming(p Permutation) mucalc.Naming {
	probes := n.probes(p)
	return func(pattern mucalc.Pattern) string {
		if probes != nil && pattern.Channel == mucalc.ProbeChannel {
			if probe, ok := n.meanings.ProbeOf(pattern.Action); ok {
				return fmt.Sprint(probes[probe])
			}
		}
		action := pattern.Structure()
		return fmt.Sprintf("%q %v %v %d %q %v %v %v", pattern.Text, pattern.Literal, pattern.Exact, action.Direction, action.Channel,
			n.texts(action.Indices, p), action.Values == nil, n.texts(action.Values, p))
	}
}

func (g *Group) namerOf(f *mucalc.Formula) namer {
	o, _ := f.Observer().(*ground.Observation)
	return g.namer(o, f.Size())
}

// ForFormula gives a group within g under which a reduced system has the verdict of the whole.
func (g *Group) ForFormula(ctx context.Context, f *mucalc.Formula) *Group {
	if g.IsTrivial() {
		return g
	}
	n := g.namerOf(f)
	plain := n.naming(g.Identity())
	return n.where(func(p Permutation) bool { return ctx.Err() == nil && f.Survives(plain, n.naming(p)) }, triesWork/(1+n.size))
}

// NarrowFormula gives a formula that has the verdict of f on an agent which g leaves as it is, and allows more of g.
func (g *Group) NarrowFormula(ctx context.Context, f *mucalc.Formula) (*mucalc.Formula, error) {
	if g.IsTrivial() {
		return f, nil
	}
	n := g.namerOf(f)
	var renamings []mucalc.Naming
	for _, p := range n.generators() {
		renamings = append(renamings, n.naming(p))
	}
	return f.OneOfEach(ctx, n.naming(g.Identity()), renamings)
}
