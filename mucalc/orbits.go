package mucalc

// What a permutation of data does to a formula. It renames the patterns, and so gives a second system of equations.
// Two equations mean the same if they are bisimilar: they have one owner and priority, and each operand of one has
// the set and the meaning of an operand of the other. Refining takes a pass over both systems for each level of the formula.
//
// A search that permutes each target keeps the verdict if every equation behind a modality means what its image does.
// The others are judged in the state that has the labels, so they may name values as they like.

import (
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

// A Naming gives a text that two patterns share only if they match the same labels, after some renaming of its own.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Naming func(Pattern) string

// mostRefining bounds the operands that one comparison visits. Past it, nothing is known to mean the same.
const mostRefining = 1 << 23

// A likeness has a number for the meaning of each set and each equation: as it is, and renamed.
type likeness struct {
	sets, equations [2][]int32
}

func (l *likeness) keeps(equation int32) bool {
	return l.equations[0][equation] == l.equations[1][equation]
}

func (l *likeness) of(side int, o operand) uint64 {
	meaning := uint64(l.equations[side][o.equation])
	if o.actions != sameState {
		meaning |= uint64(l.sets[side][o.actions]+1) << 32
	}
	return meaning
}

func numberOf(numbers map[string]int32, key string) int32 {
	number, known := numbers[key]
	if !known {
		number = int32(len(numbers))
		numbers[key] = number
	}
	return number
}

// compare gives nil if it cannot tell.
func (f *Formula) compare(plain, renamed Naming) *likeness {
	l, numbers := new(likeness), map[string]int32{}
	for side, naming := range []Naming{plain, renamed} {
		for _, set := range f.actions {
			texts := []string{strconv.FormatBool(set.Except)}
			for _, p := range set.Patterns {
				texts = append(texts, strconv.Quote(naming(p)))
			}
			slices.Sort(texts)
			l.sets[side] = append(l.sets[side], numberOf(numbers, strings.Join(slices.Compact(texts), "")))
		}
		l.equations[side] = make([]int32, len(f.equations))
	}
	if slices.Equal(l.sets[0], l.sets[1]) {
		for i := range f.equations {
			l.equations[0][i], l.equations[1][i] = int32(i), int32(i)
		}
		return l
	}
	for classes, size, work := 1, f.Size(), 0; work < mostRefining; work += size {
		before := classes
		if classes = f.refine(l); classes == before {
			return l
		}
	}
	return nil
}

// refine splits the equations by the meanings of their operands, and gives the number of meanings.
func (f *Formula) refine(l *likeness) int {
	var next [2][]int32
	var meanings []uint64
	var key []byte
	numbers := map[string]int32{}
	for side := range next {
		for i := range f.equations {
			e := &f.equations[i]
			meanings = meanings[:0]
			for _, o := range e.operands {
				meanings = append(meanings, l.of(side, o))
			}
			slices.Sort(meanings)
			key = binary.AppendUvarint(append(key[:0], byte(e.Owner)), uint64(e.Priority))
			for _, meaning := range slices.Compact(meanings) {
				key = binary.AppendUvarint(key, meaning)
			}
			next[side] = append(next[side], numberOf(numbers, string(key)))
		}
	}
	l.equations = next
	return len(numbers)
}

// Size counts the equations, operands and patterns of f. It is 0 if f is expanded on demand.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) Size() (size int) {
	if f.start != nil {
		return 0
	}
	for i := range f.equations {
		size += 1 + len(f.equations[i].operands)
	}
	for _, set := range f.actions {
		size += len(set.Patterns)
	}
	return size
}

// Survives reports whether f is known to keep its verdict if states are renamed after each step.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) Survives(plain, renamed Naming) bool {
	if f.start != nil {
		return false
	}
	l := f.compare(plain, renamed)
	return l != nil && !slices.ContainsFunc(f.equations, func(e equation) bool {
		return slices.ContainsFunc(e.operands, func(o operand) bool { return o.actions != sameState && !l.keeps(o.equation) })
	})
}

// OneOfEach takes some renamings that leave a system and its first state as they are, and gives a formula with the verdict of f there.
// Where the renamings only exchange some conjuncts, and those would not survive them, it has just the first.
//
// That is so as long as the refuter makes every choice, in equations that the renamings keep: a play that then takes
// one conjunct has an image that takes the first. The same goes for disjuncts and the prover.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (f *Formula) OneOfEach(ctx context.Context, plain Naming, renamings []Naming) (*Formula, error) {
	if f.start != nil {
		return f, nil
	}
	p := &pruner{Formula: f, builder: NewBuilder(), nodes: map[place]Node{}, fragile: map[int32]bool{}}
	for _, renamed := range renamings {
		l := f.compare(plain, renamed)
		if l == nil {
			return f, nil
		}
		p.likenesses = append(p.likenesses, l)
	}
	p.markFragile()
	b := p.builder
	b.PreservedBy, b.Observer, b.actions = f.preservedBy, f.observer, slices.Clip(f.actions)
	root := p.noted(f.root, p.node(f.root.equation, true))
	for i := 0; i < len(p.pending); i++ {
		p.define(p.pending[i])
	}
	if !p.pruned {
		return f, nil
	}
	return b.Build(ctx, root)
}

// A pruner copies a formula.
type pruner struct {
	*Formula
	likenesses []*likeness
	// fragile has the equations that lead to a modality which would not survive.
	fragile map[int32]bool
	builder *Builder
	nodes   map[place]Node
	pending []place
	pruned  bool
}

// A place is an equation, and whether one player has made all the choices up to it and in it, in equations that are kept.
type place struct {
	equation int32
	onTop    bool
}

func (p *pruner) keeps(equation int32) bool {
	return !slices.ContainsFunc(p.likenesses, func(l *likeness) bool { return !l.keeps(equation) })
}

func (p *pruner) isFragile(o operand) bool {
	return p.fragile[o.equation] || o.actions != sameState && !p.keeps(o.equation)
}

func (p *pruner) markFragile() {
	users, found := make([][]int32, len(p.equations)), []int32(nil)
	for i := range p.equations {
		for _, o := range p.equations[i].operands {
			users[o.equation] = append(users[o.equation], int32(i))
			if p.isFragile(o) {
				found = append(found, int32(i))
			}
		}
	}
	for i := 0; i < len(found); i++ {
		if !p.fragile[found[i]] {
			p.fragile[found[i]], found = true, append(found, users[found[i]]...)
		}
	}
}

// node gives the copy of an equation, which is defined later.
func (p *pruner) node(equation int32, onTop bool) Node {
	if equation < constants {
		return Node(equation)
	}
	e := &p.equations[equation]
	at := place{equation, onTop && e.Owner == p.equations[p.root.equation].Owner && p.keeps(equation)}
	if _, known := p.nodes[at]; !known {
		p.nodes[at], p.pending = p.builder.add(node{op: opFixpoint, priority: e.Priority}), append(p.pending, at)
	}
	return p.nodes[at]
}

func (p *pruner) noted(o operand, n Node) Node {
	for list := o.notes; list != nil; list = list.before {
		n = p.builder.Note(n, list.note)
	}
	return n
}

func (p *pruner) define(at place) {
	e := &p.equations[at.equation]
	whole, modality := node{op: opAnd}, opBox
	if e.Owner != p.equations[True].Owner {
		whole.op, modality = opOr, opDiamond
	}
	var repeated []bool
	if at.onTop {
		repeated = p.repeats(e.operands)
	}
	for i, o := range e.operands {
		if at.onTop && repeated[i] && p.isFragile(o) && !p.keeps(o.equation) {
			p.pruned = true
			continue
		}
		part := p.node(o.equation, at.onTop)
		if o.actions != sameState {
			part = p.builder.add(node{op: modality, actions: o.actions, parts: []Node{part}})
		}
		whole.parts = append(whole.parts, p.noted(o, part))
	}
	p.builder.Define(p.nodes[at], p.builder.add(whole))
}

// repeats says which operands of an equation that is kept are images of an earlier one.
func (p *pruner) repeats(operands []operand) []bool {
	byMeaning := make([]map[uint64][]int, len(p.likenesses))
	for k, l := range p.likenesses {
		byMeaning[k] = map[uint64][]int{}
		for i, o := range operands {
			byMeaning[k][l.of(0, o)] = append(byMeaning[k][l.of(0, o)], i)
		}
	}
	met, repeated := make([]bool, len(operands)), make([]bool, len(operands))
	for first := range operands {
		if met[first] {
			continue
		}
		met[first] = true
		for orbit := []int{first}; len(orbit) > 0; orbit = orbit[1:] {
			for k, l := range p.likenesses {
				for _, image := range byMeaning[k][l.of(1, operands[orbit[0]])] {
					if !met[image] {
						met[image], repeated[image], orbit = true, true, append(orbit, image)
					}
				}
			}
		}
	}
	return repeated
}
