package workbench

// What about the end of a trace settles a formula. That a run ends in a deadlock does not make the deadlock the reason.
//
// The formula is checked again on the run alone. Each move off the run leads to a frontier state, so a verdict
// there holds whatever the rest of the model does. Only what is known of the last state varies between the checks.

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type ending string

const (
	// byStep: taking the last step settles it, whatever state that leads to.
	byStep ending = "step"
	// byDeadlock: the last state has no move, and a move with any new label would unsettle it.
	byDeadlock ending = "deadlock"
	// byMoves: the moves of the last state settle it in some other way.
	byMoves ending = "moves"
	// byOther: the run alone does not settle it, as when the formula speaks of states.
	byOther ending = "other"
)

// newLabel is one that no model has.
const newLabel = "\x00"

type endingRequest struct {
	document
	// View is a graph that has followed the trace of Claim.
	View  string `json:"view"`
	Claim int    `json:"claim"`
}

func (s *Server) ending(ctx context.Context, r endingRequest, a *answer[ending]) error {
	claim, err := s.loadClaim(ctx, r.document, r.Claim)
	if err != nil {
		return err
	}
	if claim.Right != nil || claim.Runs || !claim.Left.CanDeadlock() {
		a.send(byOther)
		return nil
	}
	formula, err := claim.Formula(ctx)
	if err != nil {
		return err
	}
	lone, err := useWalk(s, r.View, func(w *walk) (*loneRun, error) { return loneRunOf(ctx, w.walker, w.followed[1:]) })
	if err == nil {
		a.send(lone.ending(ctx, formula))
	}
	return err
}

// A loneRun has a state for each moment of a run, and one more that stands for all others. Its rows lack the last moment's.
type loneRun struct {
	rows    lts.Rows
	numbers map[string]lts.Label
	// last has the labels of the last moment's moves.
	last []lts.Label
}

// loneRunOf takes each start of a run that has a move, from the shortest.
func loneRunOf(ctx context.Context, w *ccs.Walker, path []*run) (*loneRun, error) {
	r := &loneRun{rows: lts.Rows{States: len(path) + 2, First: []uint32{0}}, numbers: map[string]lts.Label{}}
	r.label("tau")
	var at lts.State
	for i := 0; ; i++ {
		moves, err := w.Moves(ctx, at)
		if err != nil {
			return nil, err
		}
		if i == len(path) {
			r.last = r.labelsOf(moves)
			return r, nil
		}
		taken := path[i].move
		others := slices.DeleteFunc(moves, func(m ccs.Move) bool { return m.Fault == nil && m.Label == taken.Label && m.To == taken.To })
		r.rows.Edges = append(r.rows.Edges, lts.Edge{Label: r.label(taken.Label), To: lts.State(i + 1)})
		r.rows, at = withRow(r.rows, r.labelsOf(others)), taken.To
	}
}

func (r *loneRun) label(text string) lts.Label {
	number, known := r.numbers[text]
	if !known {
		number = lts.Label(len(r.rows.Labels))
		r.numbers[text], r.rows.Labels = number, append(r.rows.Labels, text)
	}
	return number
}

func (r *loneRun) labelsOf(moves []ccs.Move) (labels []lts.Label) {
	for _, m := range moves {
		labels = append(labels, r.label(m.Label))
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// withRow ends the next row with transitions to the state that stands for all others.
func withRow(rows lts.Rows, labels []lts.Label) lts.Rows {
	for _, label := range labels {
		rows.Edges = append(rows.Edges, lts.Edge{Label: label, To: lts.State(rows.States - 1)})
	}
	rows.First = append(rows.First, uint32(len(rows.Edges)))
	return rows
}

func (r *loneRun) ending(ctx context.Context, f *mucalc.Formula) ending {
	anyMove := []lts.Label{r.label(newLabel)}
	verdictOn := func(rows lts.Rows) lts.Verdict {
		l, err := lts.FromRows(rows)
		if err != nil {
			return lts.Undecided
		}
		result, _ := mucalc.Check(ctx, l, f, mucalc.Options{}) // a formula that needs more than labels stays undecided
		return result.Verdict
	}
	verdict := verdictOn(withRow(r.rows, r.last))
	switch {
	case verdict == lts.Undecided:
		return byOther
	case verdictOn(r.rows) == verdict:
		return byStep
	case len(r.last) == 0 && verdictOn(withRow(r.rows, anyMove)) != verdict:
		return byDeadlock
	}
	return byMoves
}
