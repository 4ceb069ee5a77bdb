package interference

// The function of a program that reduces.

// maxRows bounds the rows of a table that are shown.
const maxRows = 64

// A Function maps the first values of the shared variables to their last. Those outside Writes keep theirs.
type Function struct {
	Equations []Equation `json:"equations"`
	// Table has the variables that are written and have no equation.
	Table  *Table   `json:"table,omitempty"`
	Rely   []string `json:"rely"`
	Writes []string `json:"writes"`
	// Final is the value at Initial, which is the declared state.
	Initial Valuation `json:"initial"`
	Final   Valuation `json:"final"`
}

// An Equation gives the last value of a variable. If Modulo is not 0, the value then wraps into a range of that size.
type Equation struct {
	Variable string `json:"variable"`
	Value    string `json:"value"`
	Modulo   int64  `json:"modulo,omitempty"`
}

// A Table has rows of the first values of Inputs and then the last values of Outputs. Unless Complete, more rows follow.
type Table struct {
	Inputs   []string  `json:"inputs"`
	Outputs  []string  `json:"outputs"`
	Rows     [][]int64 `json:"rows"`
	Complete bool      `json:"complete"`
}

func (m *machine) function(terms []*term) *Function {
	var reads, writes, all []int
	for _, u := range m.top.units {
		reads, writes = append(reads, u.reads.below(m.shared)...), append(writes, u.writes.below(m.shared)...)
	}
	for c := range m.shared {
		all = append(all, c)
	}
	written := setOf(writes)
	f := &Function{Equations: []Equation{}, Rely: m.cellNames(setOf(reads)), Writes: m.cellNames(written)}
	var tabulated set
	for _, c := range written {
		t, v, size := terms[c], m.cells[c].Variable, int64(0)
		if v.Wraps {
			if simpler := modulo(t, v.Values.Size()); simpler.shape != opaque && len(simpler.text) < len(t.text) {
				if t = simpler; !t.within(*v.Values) {
					size = v.Values.Size()
				}
			}
		}
		if t.shape == opaque {
			tabulated = append(tabulated, c)
		} else {
			f.Equations = append(f.Equations, Equation{m.cells[c].String(), t.text, size})
		}
	}
	m.reset()
	f.Initial = m.valuation(all)
	m.run(m.top.units)
	if f.Final = m.valuation(all); tabulated != nil {
		f.Table = m.table(tabulated)
	}
	return f
}

func (m *machine) table(outputs set) *Table {
	s := m.spaceOf(m.inputs(m.top.units, outputs))
	t := &Table{Inputs: m.cellNames(s.cells), Outputs: m.cellNames(outputs), Complete: s.size <= maxRows}
	// What is not an input may have any value in its range, so one run can follow another.
	for range m.each(s, maxRows) {
		var row []int64
		for _, c := range s.cells {
			row = append(row, m.values[c])
		}
		m.run(m.top.units)
		for _, c := range outputs {
			row = append(row, m.values[c])
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
