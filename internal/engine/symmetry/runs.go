package symmetry

// Which permutations a claim about runs allows. On a path of representatives, each moment has names of its own.
// What a formula says of one moment may name values, so long as each operand of next, always, eventually and until means what
// its image does. So must each set of actions that is assumed fair. Meanings are compared as trees, in linear time.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/lang/ground"
	"ccscheck/internal/solve/ltl"
	"ccscheck/mucalc"
)

// A reading numbers the meanings of the parts of a claim, after one permutation.
type reading struct {
	of     map[*ltl.Formula]int
	groups []int
}

// A reader makes readings whose numbers can be compared.
type reader struct {
	namer
	runs    *ground.Runs
	numbers map[string]int
	plain   reading
}

func (g *Group) reader(runs *ground.Runs) *reader {
	r := &reader{namer: g.namer(runs.Observation, len(runs.Steps)+len(runs.Groups)), runs: runs, numbers: map[string]int{}}
	r.plain = r.read(g.Identity())
	r.size += len(r.plain.of)
	return r
}

func (r *reader) number(key string) int {
	number, known := r.numbers[key]
	if !known {
		number = len(r.numbers)
		r.numbers[key] = number
	}
	return number
}

func (r *reader) read(p Permutation) reading {
	naming, probes, result := r.naming(p), r.probes(p), reading{of: map[*ltl.Formula]int{}}
	ofSet := func(set []mucalc.Pattern) int {
		texts := make([]string, len(set))
		for i, pattern := range set {
			texts[i] = naming(pattern)
		}
		slices.Sort(texts)
		return r.number(fmt.Sprintf("%q", slices.Compact(texts)))
	}
	var visit func(*ltl.Formula) int
	visit = func(f *ltl.Formula) int {
		var parts []int
		for _, part := range f.Parts {
			parts = append(parts, visit(part))
		}
		switch f.Op {
		case ltl.And, ltl.Or:
			slices.Sort(parts)
		case ltl.Step:
			parts = append(parts, ofSet(r.runs.Steps[f.Atom]))
		case ltl.State:
			parts = append(parts, probes[f.Atom])
		}
		result.of[f] = r.number(fmt.Sprint(f.Op, parts))
		return result.of[f]
	}
	visit(r.runs.Formula)
	for _, group := range r.runs.Groups {
		result.groups = append(result.groups, ofSet(group.Set))
	}
	return result
}

func (r *reader) survives(f *ltl.Formula, image reading) bool {
	isTemporal := f.Op != ltl.And && f.Op != ltl.Or && f.Op != ltl.Not
	return !slices.ContainsFunc(f.Parts, func(part *ltl.Formula) bool {
		return isTemporal && image.of[part] != r.plain.of[part] || !r.survives(part, image)
	})
}

// ForRuns is [Group.ForFormula] for a claim that assumes nothing of processes.
func (g *Group) ForRuns(ctx context.Context, runs *ground.Runs) *Group {
	if g.IsTrivial() {
		return g
	}
	r := g.reader(runs)
	return r.where(func(p Permutation) bool {
		if ctx.Err() != nil {
			return false
		}
		image := r.read(p)
		return slices.Equal(image.groups, r.plain.groups) && r.survives(runs.Formula, image)
	}, triesWork/(1+r.size))
}

// NarrowRuns is [Group.NarrowFormula] for such a claim. A run that breaks one of some conjuncts
// that the permutations exchange has an image that breaks the first.
func (g *Group) NarrowRuns(runs *ground.Runs) *ground.Runs {
	if g.IsTrivial() {
		return runs
	}
	r := g.reader(runs)
	var images []reading
	for _, p := range r.generators() {
		images = append(images, r.read(p))
		if !slices.Equal(images[len(images)-1].groups, r.plain.groups) {
			return runs
		}
	}
	dropped := map[*ltl.Formula]bool{}
	r.prune(runs.Formula, images, dropped)
	return runs.Without(dropped)
}

func (r *reader) prune(f *ltl.Formula, images []reading, dropped map[*ltl.Formula]bool) {
	isChanged := slices.ContainsFunc(images, func(image reading) bool { return image.of[f] != r.plain.of[f] })
	if isChanged || f.Op != ltl.And && f.Op != ltl.Always && f.Op != ltl.Next {
		return
	}
	byMeaning, met := map[int]*ltl.Formula{}, map[int]bool{}
	for _, part := range f.Parts {
		byMeaning[r.plain.of[part]] = part
	}
	for _, part := range f.Parts {
		if met[r.plain.of[part]] {
			dropped[part] = slices.ContainsFunc(images, func(image reading) bool { return !r.survives(part, image) })
			continue
		}
		met[r.plain.of[part]] = true
		for orbit := []*ltl.Formula{part}; len(orbit) > 0; orbit = orbit[1:] {
			for _, image := range images {
				if meaning := image.of[orbit[0]]; !met[meaning] {
					met[meaning], orbit = true, append(orbit, byMeaning[meaning])
				}
			}
		}
		r.prune(part, images, dropped)
	}
}
