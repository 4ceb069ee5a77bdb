package diagnose

// An uncertainty gives the current state of each candidate that is not yet excluded. It is a singleton with one left,
// and ambiguous when two are in one state. Their graph can be exponential in the states.
//
// Singletons have rank 0. A vector has rank r if each of its entries can do an action that leads to a rank below r.
// Ranks spread backwards from the singletons, in time linear in the graph.

import (
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/analysis/diagnose/numbering"
)

// uncertainties is the graph of the vectors that are not ambiguous, as far as it has been expanded. The root is 0.
type uncertainties struct {
	*Inquiry
	a *ioa.Automaton
	// A vector holds a candidate and then its state, for each candidate that is left.
	vectors *numbering.Table
	entries []int32
	// out is nil for a vector that is not expanded.
	out   [][]ioa.Edge
	ranks []int32
}

func (q *Inquiry) uncertainties(a *ioa.Automaton) (*uncertainties, error) {
	u := &uncertainties{Inquiry: q, a: a, vectors: q.table()}
	var root []int32
	for s := range int32(len(a.States)) {
		root = append(root, s, s)
	}
	_, err := u.add(root)
	return u, err
}

func (u *uncertainties) add(vector []int32) (int32, error) {
	v, fresh, err := u.vectors.Add(vector)
	if fresh {
		u.entries, u.out = append(u.entries, int32(len(vector)/2)), append(u.out, nil)
	}
	return v, err
}

func (u *uncertainties) singleton(v int32) bool { return u.entries[v] == 1 }

func (u *uncertainties) expand(v int32) error {
	if u.out[v] != nil || u.singleton(v) {
		return nil
	}
	after := map[int32][]int32{}
	for entry := range slices.Chunk(u.vectors.At(v), 2) {
		for _, e := range u.a.Out[entry[1]] {
			after[e.Action] = append(after[e.Action], entry[0], e.To)
		}
		if err := u.poll.Spend(1 + len(u.a.Out[entry[1]])); err != nil {
			return err
		}
	}
	out := []ioa.Edge{}
	for _, action := range slices.Sorted(maps.Keys(after)) {
		if ambiguous(after[action]) {
			continue
		}
		to, err := u.add(after[action])
		if err != nil {
			return err
		}
		out = append(out, ioa.Edge{Action: action, To: to})
	}
	u.out[v] = out
	return nil
}

func ambiguous(vector []int32) bool {
	states := make([]int32, 0, len(vector)/2)
	for entry := range slices.Chunk(vector, 2) {
		states = append(states, entry[1])
	}
	slices.Sort(states)
	return len(slices.Compact(states)) < len(vector)/2
}

// rank ranks the expanded part, and gives the root's rank.
func (u *uncertainties) rank() (int32, error) {
	u.ranks = make([]int32, len(u.out))
	into, first := sources(u.out), make([]int, len(u.out)+1)
	var queue []int32
	for v := range int32(len(u.out)) {
		first[v+1] = first[v] + int(u.entries[v])
		if u.ranks[v] = unranked; u.singleton(v) {
			u.ranks[v], queue = 0, append(queue, v)
		}
	}
	served, waiting := make([]bool, first[len(u.out)]), slices.Clone(u.entries)
	for i := 0; i < len(queue); i++ {
		for _, e := range into[queue[i]] {
			v := e.To
			if u.ranks[v] != unranked {
				continue
			}
			vector := u.vectors.At(v)
			for j := range len(vector) / 2 {
				if !served[first[v]+j] && u.a.Next(vector[2*j+1], e.Action) >= 0 {
					served[first[v]+j] = true
					waiting[v]--
				}
			}
			if waiting[v] == 0 {
				u.ranks[v], queue = u.ranks[queue[i]]+1, append(queue, v)
			}
			if err := u.poll.Spend(len(vector)); err != nil {
				return unranked, err
			}
		}
	}
	return u.ranks[0], nil
}

// origin names the candidate that is left in a singleton.
func (u *uncertainties) origin(v int32) string { return u.a.States[u.vectors.At(v)[0]] }

// describe gives the first few entries of a vector, as candidate→state.
func (u *uncertainties) describe(v int32) string {
	const most = 6
	var parts []string
	for entry := range slices.Chunk(u.vectors.At(v), 2) {
		if len(parts) == most {
			return strings.Join(parts, " ") + " …"
		}
		parts = append(parts, ioa.Spell(u.a.States[entry[0]])+"→"+ioa.Spell(u.a.States[entry[1]]))
	}
	return strings.Join(parts, " ")
}
