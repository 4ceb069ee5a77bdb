package ground

import "ccscheck/mucalc"

// A sensitivity is how much a formula can see of silent steps. Weak modalities see
// nothing that branching bisimilarity hides, and a strong one can count the steps.
// Some predefined props use strong modalities only in ways that cannot.
type sensitivity uint8

const (
	seesActions sensitivity = iota
	seesDivergence
	seesSteps
)

// String names the coarsest bisimilarity that is known to preserve the verdict.
func (s sensitivity) String() string { return [...]string{"branching", "div-branching", "strong"}[s] }

// sensitivityOf judges a strong modality, within a predefined prop or, given "", in the user's text.
func sensitivityOf(predefined string, actions mucalc.Actions) sensitivity {
	switch predefined {
	case "Always", "Possibly":
		return seesActions
	case "Never", "Fairly":
		if actions.HasTau() == actions.Except { // tau is not in the argument
			return seesActions
		}
	case "DeadlockFree", "DivergenceFree":
		return seesDivergence
	}
	return seesSteps
}
