package evidence

// Older files have a step for each turn of a thread, in the evidence of a claim with `fairly`. No agent has such steps.

import "slices"

func isTurn(s Step) bool {
	return s.Deed != nil && s.Deed.Kind == "internal" && s.Deed.Text == "has a turn"
}

// dropTurns leaves the other steps, which are those of the program. The text of the last state goes too, since it may be at a turn.
func (r *Record) dropTurns() {
	stem := len(r.Steps) - len(r.Loop)
	if !slices.ContainsFunc(r.Steps, isTurn) || stem < 0 {
		return
	}
	before := slices.DeleteFunc(slices.Clone(r.Steps[:stem]), isTurn)
	loop := slices.DeleteFunc(slices.Clone(r.Steps[stem:]), isTurn)
	r.Steps, r.Trace, r.Loop, r.State = slices.Concat(before, loop), labelsOf(before), labelsOf(loop), ""
}
