package term

// What a store has cost, for a search that works within a budget.

// Bytes gives the memory of the terms and the values of s. No fork may be at work.
func (s *Store) Bytes() int { return s.records.Bytes() + s.forms.Bytes() + s.heap.Bytes() }

// Spent gives the work that s has done under its present context.
func (s *Store) Spent() int { return s.machine.Spent() }
