package ground

// In `forall a in @A, b in @B . e`, where e has no @, the value of e depends on just two calls. Nearly every
// state has other bags, but few have a new pair. So such a reading has a table, with a row for each call of A and
// a column for each of B, which is filled as pairs are met. A row is words of bits, so a state with n calls takes n
// steps if there are 64 columns, and at most n². With one binder, the table has one row.
//
// A pair whose e has a fault stays unknown. A state that has it is evaluated plainly, which may end before that pair.

import (
	"math/bits"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

const (
	// Calls of a higher rank are in no table.
	mostRanks = 64 * 64
	// pairBudget bounds the cells and rows of all the tables of a judge.
	pairBudget = 1 << 20
)

// A cell has two bits for each of 64 columns. A pair decides a forall if e is false, and an exists if it is true.
type cell struct{ known, deciding uint64 }

type pairTables struct {
	rows  [][][]cell // by reading, and then by rank
	spent int
	// columns has a bit for each present call of B.
	columns [mostRanks / 64]uint64
}

func newPairTables(readings int) pairTables { return pairTables{rows: make([][][]cell, readings)} }

var oneRow = []present{{}}

// lookUp gives the value of a reading that has ranges, unless its table cannot tell. It may fail at a bound.
func (j *Judge) lookUp(number int) (holds, known bool) {
	r, t := &j.readings[number], &j.pairs
	rows, columns := oneRow, j.present[r.ranges[len(r.ranges)-1]]
	if len(r.ranges) == 2 {
		rows = j.present[r.ranges[0]]
	}
	cells, fits := t.mark(columns)
	if !fits {
		return false, false
	}
	deciding, unknown := t.scan(number, rows, cells)
	if unknown {
		if !j.fill(number, rows, columns) {
			return false, false
		}
		deciding, _ = t.scan(number, rows, cells)
	}
	return deciding != r.All, true
}

// mark sets the bits of the present columns. It gives a bit for each cell that has some.
func (t *pairTables) mark(columns []present) (cells uint64, fits bool) {
	var first uint64
	var ranks uint32
	for _, c := range columns {
		first, ranks = first|1<<(c.rank%64), ranks|c.rank
	}
	switch {
	case ranks < 64:
		t.columns[0] = first
		return min(first, 1), true
	case ranks >= mostRanks:
		return 0, false
	}
	clear(t.columns[:ranks/64+1])
	for _, c := range columns {
		t.columns[c.rank/64] |= 1 << (c.rank % 64)
		cells |= 1 << (c.rank / 64)
	}
	return cells, true
}

// scan reports whether some present pair decides a reading, and whether some may not be known.
func (t *pairTables) scan(number int, rows []present, cells uint64) (deciding, unknown bool) {
	table, width := t.rows[number], bits.Len64(cells)
	if width == 0 {
		return false, false
	}
	var decided, missing uint64
	known := ^uint64(0) // in the first cell of every row, which is often the only one
	for _, r := range rows {
		if int(r.rank) >= len(table) || len(table[r.rank]) < width {
			return false, true
		}
		row := table[r.rank]
		decided, known = decided|row[0].deciding&t.columns[0], known&row[0].known
		for rest := cells &^ 1; rest != 0; rest &= rest - 1 {
			at := bits.TrailingZeros64(rest)
			decided |= t.columns[at] & row[at].deciding
			missing |= t.columns[at] &^ row[at].known
		}
	}
	return decided != 0, missing|t.columns[0]&^known != 0
}

// fill evaluates the present pairs that are not known. It reports whether all now are.
func (j *Judge) fill(number int, rows, columns []present) bool {
	t, r := &j.pairs, &j.readings[number]
	for _, a := range rows {
		if a.rank >= mostRanks || !lengthen(&t.rows[number], a.rank, &t.spent) {
			return false
		}
		row := &t.rows[number][a.rank]
		for _, b := range columns {
			if !lengthen(row, b.rank/64, &t.spent) {
				return false
			}
			c, bit := &(*row)[b.rank/64], uint64(1)<<(b.rank%64)
			if c.known&bit != 0 {
				continue
			}
			holds, fault := j.pairHolds(r, a.call, b.call)
			if limit.Reached(fault) {
				program.Fail(fault)
			} else if fault != nil {
				return false
			}
			c.known |= bit
			if holds != r.All {
				c.deciding |= bit
			}
		}
	}
	return true
}

// lengthen makes a list have an index, unless that would pass the budget.
func lengthen[Item any](list *[]Item, index uint32, spent *int) bool {
	more := max(int(index)+1-len(*list), 0)
	if *spent+more > pairBudget {
		return false
	}
	*list, *spent = append(*list, make([]Item, more)...), *spent+more
	return true
}

func (j *Judge) pairHolds(r *reading, a, b Standing) (holds bool, err error) {
	h := j.machine.Heap
	defer j.machine.Catch(j.machine.Level(), &err)
	loose, calls := h.Loose(), make([]value.Value, 0, 2)
	if len(r.ranges) == 2 {
		calls = append(calls, j.valueOf(a))
	}
	j.prepare(r)
	holds = r.HoldsOf(j.machine, j.env, append(calls, j.valueOf(b)))
	h.Release(loose, 0)
	return holds, nil
}
