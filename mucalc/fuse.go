package mucalc

// A quantifier around Always gives a loop for each value, and each would go through the whole
// system. But (nu X . f and [K]X) and (nu Y . g and [K]Y) is nu Z . f and g and [K]Z, if neither
// f nor g recurs to the loop, and dually. So the monitor and the sweeps take a formula in which
// such loops at the top are one. The game keeps them apart, since its evidence names them.

import (
	"context"
	"slices"

	"ccscheck/mucalc/internal/parity"
)

// fuse gives a formula that means the same as f, with the loops below its root fused. It may be f.
func (f *Formula) fuse(ctx context.Context) (*Formula, error) {
	root := f.equations[f.root.equation]
	if root.Priority != parity.Neutral {
		return f, nil
	}
	var loops []equation
	loopOf := map[int32]int{} // by the set that it repeats after
	top := equation{Class: root.Class}
	for _, o := range root.operands {
		set, isLoop := f.loopSet(o, root.Owner)
		if !isLoop {
			top.operands = append(top.operands, o)
			continue
		}
		if _, known := loopOf[set]; !known {
			self := int32(len(f.equations) + len(loops))
			loopOf[set] = len(loops)
			loops = append(loops, equation{Class: f.equations[o.equation].Class, operands: []operand{{actions: set, equation: self}}})
			top.operands = append(top.operands, operand{actions: sameState, equation: self})
		}
		loop := &loops[loopOf[set]]
		for _, inner := range f.equations[o.equation].operands {
			if inner.equation != o.equation {
				loop.operands = append(loop.operands, inner)
			}
		}
	}
	if len(top.operands) == len(root.operands) {
		return f, nil
	}
	if len(top.operands) > 1 {
		loops = append(loops, top)
	}
	fused := &Formula{equations: slices.Concat(f.equations, loops), actions: f.actions}
	fused.root = operand{actions: sameState, equation: int32(len(fused.equations) - 1)}
	s := surveyor{Formula: fused, surveyed: slices.Repeat([]bool{true}, len(f.equations)), rests: map[int32]rest{}}
	for index := len(f.equations); index < len(fused.equations); index++ {
		s.survey(int32(index))
	}
	return fused, fused.findBlocks(ctx)
}

// loopSet gives the set K if an operand is nu X . f and [K]X in a conjunction, or its dual.
func (f *Formula) loopSet(o operand, owner parity.Player) (set int32, isLoop bool) {
	e := &f.equations[o.equation]
	if o.actions != sameState || e.glanceable() || e.Owner != owner || parity.Favoured(e.Priority) == owner {
		return 0, false
	}
	recurring := 0
	for _, inner := range e.operands {
		if f.equations[inner.equation].Block == e.Block {
			recurring++
			set, isLoop = inner.actions, inner.equation == o.equation && inner.actions != sameState
		}
	}
	return set, isLoop && recurring == 1
}
