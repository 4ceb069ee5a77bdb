package follow

// Forgetting all of an agent but the states that are held. The cost is that of those states, and so a fraction of what was spent since the last time.

// leastTidied is the memory below which nothing is forgotten.
const leastTidied = 4 << 20

// tidy moves the states that are held to a new store, once the old one has grown fourfold.
func (a *agent) tidy(levels []*level) error {
	if a.bytes < a.tidyAt {
		return nil
	}
	move := newMove(a.parts)
	rowBytes := 0
	for _, l := range levels {
		var moved set
		for s := range l.all() {
			row, err := move.appendRow(a.to[:0], s)
			if err != nil {
				return err
			}
			moved.add(row)
			a.to, rowBytes = row, rowBytes+4*len(row)
		}
		if moved.size() < l.size() { // two were one state after all, so the places have shifted
			l.expanded, l.dive = 0, nil
		}
		l.set = moved
	}
	a.parts = move.to
	a.bytes, a.sampledAt = a.size(), 0
	a.tidyAt = max(leastTidied, 4*(a.bytes+rowBytes))
	return nil
}

// A move takes some states to a new store, where nothing else is known.
type move struct {
	from, to *parts
	// These give the new number for an old one.
	parts, filters map[uint32]uint32
}

func newMove(from *parts) *move {
	return &move{from, newParts(from.store.Renewed()), map[uint32]uint32{}, map[uint32]uint32{}}
}

// appendRow appends the new row of a state.
func (m *move) appendRow(row state, s state) (state, error) {
	old := s[0]
	if _, isMoved := m.filters[old]; !isMoved {
		m.filters[old] = m.to.number(m.to.store.ImportFilter(m.from.store, m.from.filters[old]))
	}
	row = append(row, m.filters[old])
	for _, old := range s[1:] {
		if _, isMoved := m.parts[old]; !isMoved {
			t, err := m.to.store.Import(m.from.store, m.from.list[old].term)
			if err != nil {
				return nil, err
			}
			m.parts[old] = m.to.of(t).number
		}
		row = append(row, m.parts[old])
	}
	return row, m.to.store.Spend(len(row))
}
