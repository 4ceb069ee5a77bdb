package evidence

// Evidence as JSON. These field names are a contract: add, but never change.

// A Record is evidence in the form that JSON has, in reports and in trace files.
type Record struct {
	Trace []string `json:"trace,omitzero"`
	Loop  []string `json:"loop,omitzero"`

	// For a formula:
	Steps      []Step         `json:"steps,omitempty"`
	State      string         `json:"state,omitempty"`
	Components []Component    `json:"components,omitempty"`
	Conjuncts  []ReasonRecord `json:"conjuncts,omitempty"`
	Strategy   []Branch       `json:"strategy,omitempty"`
	Truncated  bool           `json:"truncated,omitempty"`

	// For a claim about runs, also:
	Stays bool   `json:"stays,omitempty"`
	Rests []Rest `json:"rests,omitempty"`
	Hint  string `json:"hint,omitempty"`

	// For a relation. Its Trace leaves out the taus that the relation ignores, and Run is a whole path behind it.
	Formula  string   `json:"formula,omitempty"`
	Reversed bool     `json:"reversed,omitempty"`
	Refusal  []string `json:"refusal,omitzero"`
	Diverges bool     `json:"diverges,omitempty"`
	Run      *Record  `json:"run,omitempty"`
}

// A ReasonRecord is a [Reason] in the form that JSON has.
type ReasonRecord struct {
	Text     string            `json:"text"`
	Position string            `json:"position"`
	Values   map[string]string `json:"values,omitempty"`
}

// Record gives the JSON form of e, or nil if e is.
func (e *Evidence) Record() *Record {
	if e == nil {
		return nil
	}
	if d := e.Difference; d != nil {
		return &Record{Formula: d.Formula, Reversed: d.Reversed, Trace: d.Trace, Refusal: d.Refusal, Diverges: d.Diverges, Run: e.Run.record()}
	}
	record := &Record{Trace: []string{}}
	if e.Run != nil {
		record = e.Run.record()
	}
	record.Strategy, record.Truncated = e.Strategy, e.Truncated
	record.Rests, record.Hint = e.Rests, e.Hint
	for _, reason := range e.Reasons {
		values := map[string]string{}
		for _, v := range reason.Values {
			values[v.Name] = v.Value
		}
		record.Conjuncts = append(record.Conjuncts, ReasonRecord{reason.Text, reason.Position, values})
	}
	return record
}

func (r *Run) record() *Record {
	if r == nil {
		return nil
	}
	record := &Record{Trace: labelsOf(r.Stem()), Stays: r.Stays}
	if r.Loop > 0 {
		record.Loop = labelsOf(r.Round())
	}
	if r.End != nil {
		record.Steps, record.State, record.Components = r.Steps, r.End.Text, r.End.Components
	}
	return record
}

func labelsOf(steps []Step) []string {
	labels := make([]string, len(steps))
	for i, step := range steps {
		labels[i] = step.Label
	}
	return labels
}
