package ground

// Many states have the same calls of the agents that a reading looks at. So each group of readings
// has a table of recent lists of calls, with one place for each hash.

import (
	"math/bits"
	"slices"
)

// recallEntries is about how many all the groups of a judge have together.
const recallEntries = 1 << 13

type recall struct {
	entries []recallEntry
	// latest is the entry of the state with this stamp.
	latest *recallEntry
	stamp  uint64
	key    []Standing // scratch space
	// spare serves a state that has a call for the first time. Most such calls never come again.
	spare recallEntry
}

// A recallEntry has two bits for each reading of its group.
type recallEntry struct {
	calls        []Standing
	known, holds uint64
}

// recall gives a group's entry for the present calls. Nothing is known in one that is new.
func (j *Judge) recall(group int) *recallEntry {
	r := &j.recalls[group]
	if r.stamp == j.stamp {
		return r.latest
	}
	if r.entries == nil {
		r.entries = make([]recallEntry, 1+recallEntries/len(j.groups))
	}
	key, hash, newest := r.key[:0], uint64(0), Standing(0)
	for _, sight := range j.groups[group].sights {
		for _, p := range j.present[sight] {
			key, hash = append(key, p.call), (bits.RotateLeft64(hash, 23)+uint64(p.call))*goldenRatio
			newest = max(newest, p.call)
		}
	}
	r.stamp, r.key = j.stamp, key
	if newest >= j.firstNew {
		r.spare, r.latest = recallEntry{}, &r.spare
		return r.latest
	}
	place, _ := bits.Mul64(hash, uint64(len(r.entries)))
	entry := &r.entries[place]
	if !slices.Equal(entry.calls, key) {
		*entry = recallEntry{calls: append(entry.calls[:0], key...)}
	}
	r.latest = entry
	return entry
}
