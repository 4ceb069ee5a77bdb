package program

// The sort of a process is the channels on which its text lets it act, in each
// direction (Milner, "Communication and Concurrency", 1989). It ignores indices
// and conditions, so it may hold more than the process ever does, but never less.

import (
	"maps"
	"math/bits"
)

// An End is one direction of a channel.
type End struct {
	Channel string
	Output  bool
}

// A Sort is a set of ends, each with the numbers of values that it carries.
type Sort map[End]Counts

// Counts has a bit for each number. The last stands for all from there on.
type Counts uint64

// Has reports whether an end is in the sort.
func (sort Sort) Has(e End) bool { return sort[e] != 0 }

// List gives the numbers in ascending order.
func (c Counts) List() (numbers []int) {
	for ; c != 0; c &= c - 1 {
		numbers = append(numbers, bits.TrailingZeros64(uint64(c)))
	}
	return numbers
}

// A Loner is a member of a restriction that does not have both its ends inside it, with the same numbers of values.
type Loner struct {
	Pattern
	Inside Sort
}

// sortBudget bounds the work on one process.
const sortBudget = 1 << 20

type sorter struct {
	filtered map[*Filtered]Sort // nil while it is being computed
	loners   []Loner
	budget   int // negative once the result is unknown
}

// SortOf gives the sort of a process and its restricted channels that lack a partner.
// It gives nothing for one that is too large, or that recurses through a filter.
func SortOf(body *Body) (Sort, []Loner) {
	s := sorter{filtered: map[*Filtered]Sort{}, budget: sortBudget}
	if sort := s.sort(body.Proc); s.budget >= 0 {
		return sort, s.loners
	}
	return nil, nil
}

// walk visits the processes that can be reached from some, until visit returns false for one.
func walk(stack []Proc, visit func(Proc) bool) {
	called := map[*Agent]bool{}
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !visit(next) {
			continue
		}
		switch p := next.(type) {
		case *Prefix:
			stack = append(stack, p.Next.Proc)
		case *Compose:
			stack = append(stack, p.Parts...)
		case *Over:
			stack = append(stack, p.Body)
		case *If:
			stack = append(stack, p.Then, p.Else)
		case *Filtered:
			stack = append(stack, p.Body)
		case *Call:
			if !called[p.Agent] {
				called[p.Agent], stack = true, append(stack, p.Agent.Body.Proc)
			}
		}
	}
}

func (sort Sort) addPrefix(proc Proc) {
	if p, ok := proc.(*Prefix); ok && p.Direction != Silent {
		sort[End{p.Port.Channel, p.Direction == Output}] |= 1 << min(len(p.Values)+len(p.Variables), 63)
	}
}

func (s *sorter) sort(proc Proc) Sort {
	sort := Sort{}
	walk([]Proc{proc}, func(proc Proc) bool {
		sort.addPrefix(proc)
		f, isFiltered := proc.(*Filtered)
		if s.budget--; isFiltered && s.budget >= 0 {
			for end, counts := range s.sortOfFiltered(f) {
				sort[end] |= counts
			}
		}
		return !isFiltered && s.budget >= 0
	})
	return sort
}

func (s *sorter) sortOfFiltered(f *Filtered) Sort {
	sort, seen := s.filtered[f]
	if seen && sort == nil {
		s.budget = -1
	}
	if s.budget -= 64 + len(sort); seen {
		return sort
	}
	s.filtered[f] = nil
	sort = s.sort(f.Body)
	for _, filter := range f.Filters {
		inside := sort
		sort, s.budget = maps.Clone(inside), s.budget-len(inside)
		if s.budget < 0 {
			break
		}
		drop := func(channel string) {
			delete(sort, End{channel, false})
			delete(sort, End{channel, true})
		}
		for _, set := range []*ActionSet{filter.Restrict, filter.Hide} {
			set.eachChannel(func(p Pattern, whole bool) {
				s.budget--
				received, sent := inside[End{p.Channel, false}], inside[End{p.Channel, true}]
				if set == filter.Restrict && (received == 0 || received != sent) {
					s.loners = append(s.loners, Loner{p, inside})
				}
				if whole {
					drop(p.Channel)
				}
			})
		}
		for _, pair := range filter.Relabel {
			if len(pair.Old.Indices) == 0 {
				drop(pair.Old.Channel)
			}
		}
		sort.addRenamed(filter.Relabel, func(e End) Counts { return inside[e] })
	}
	s.filtered[f] = sort
	return sort
}

func (sort Sort) addRenamed(pairs []Renaming, counts func(End) Counts) {
	for _, pair := range pairs {
		for _, output := range []bool{false, true} {
			if pair.New != nil && counts(End{pair.Old.Channel, output}) != 0 {
				sort[End{pair.New.Channel, output}] |= counts(End{pair.Old.Channel, output})
			}
		}
	}
}

// eachChannel visits the members of a set that name channels, and says whether each covers every index.
func (s *ActionSet) eachChannel(visit func(p Pattern, whole bool)) {
	if s == nil {
		return
	}
	for _, m := range s.members {
		patterns := []Pattern{m.pattern}
		if m.named != nil {
			patterns = m.named.patterns
		}
		for _, p := range patterns {
			if !p.Literal {
				visit(p, len(p.Indices)+len(m.indices) == 0)
			}
		}
	}
}

// Ends gives the ends that any agent of the program has. A channel that is the result of a relabelling has both.
func (p *Program) Ends() Sort {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.ends == nil {
		var bodies []Proc
		for _, agent := range p.agents {
			bodies = append(bodies, agent.Body.Proc)
		}
		p.ends = endsOf(bodies)
	}
	return p.ends
}

// InnerSortOf is [Program.Ends] for one process. So it also has the ends that are restricted or hidden.
func InnerSortOf(body *Body) Sort { return endsOf([]Proc{body.Proc}) }

func endsOf(procs []Proc) Sort {
	ends := Sort{}
	walk(procs, func(proc Proc) bool {
		ends.addPrefix(proc)
		if f, ok := proc.(*Filtered); ok {
			for _, filter := range f.Filters {
				ends.addRenamed(filter.Relabel, func(End) Counts { return ^Counts(0) })
			}
		}
		return true
	})
	return ends
}
