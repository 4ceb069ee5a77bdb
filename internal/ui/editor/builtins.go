package editor

import "ccscheck/internal/base/survey"

type builtin struct {
	kind              Kind
	head, description string
}

// builtinsOf gives the names that the language of a file defines.
func builtinsOf(file string) map[string]builtin {
	if isThreads(file) {
		return map[string]builtin{
			"min":      {survey.Function, "min(x, y, …)", "The least of two values or more."},
			"max":      {survey.Function, "max(x, y, …)", "The greatest of two values or more."},
			"overflow": {survey.Signal, "overflow", "A thread has been stopped by a value outside the range of its variable."},
			"error":    {survey.Signal, "error", "A thread has been stopped by a fault, such as a failed assertion."},
		}
	}
	return map[string]builtin{
		"size":    {survey.Function, "size(xs)", "The size of a collection or of a string."},
		"count":   {survey.Function, "count(x, xs)", "How often x is in a collection."},
		"head":    {survey.Function, "head(xs)", "The first element of a list."},
		"tail":    {survey.Function, "tail(xs)", "A list without its first element."},
		"take":    {survey.Function, "take(n, xs)", "The first n elements of a list, or all if it has fewer."},
		"drop":    {survey.Function, "drop(n, xs)", "A list without its first n elements."},
		"update":  {survey.Function, "update(xs, i, …, x)", "The list or map with x at i. Further indices reach into nested ones."},
		"keys":    {survey.Function, "keys(m)", "The set of the keys of a map."},
		"subset":  {survey.Function, "subset(S, T)", "Whether one set is included in another, or one bag in another."},
		"subsets": {survey.Function, "subsets(S)", "The set of all subsets."},
		"total":   {survey.Function, "total(xs)", "The sum of a list, a set or a bag of integers."},
		"min":     {survey.Function, "min(x, y) or min(xs)", "The least of two values, or of one list, set or bag."},
		"max":     {survey.Function, "max(x, y) or max(xs)", "The greatest of two values, or of one list, set or bag."},
		"abs":     {survey.Function, "abs(n)", "The absolute value."},

		"Always":         {survey.Prop, "prop Always(P)", "P holds in every reachable state."},
		"Possibly":       {survey.Prop, "prop Possibly(P)", "P holds in some reachable state."},
		"Eventually":     {survey.Prop, "prop Eventually(P)", "Every run reaches P."},
		"Until":          {survey.Prop, "prop Until(P, Q)", "Every run reaches Q, and P holds until then."},
		"Never":          {survey.Prop, "prop Never(K)", "No action of K ever happens."},
		"Inevitably":     {survey.Prop, "prop Inevitably(K)", "Every run has an action of K."},
		"Fairly":         {survey.Prop, "prop Fairly(K)", "Until an action of K happens, one stays reachable."},
		"DeadlockFree":   {survey.Prop, "prop DeadlockFree", "Every reachable state has a step."},
		"DivergenceFree": {survey.Prop, "prop DivergenceFree", "No reachable state starts an endless run of taus."},
		"T":              {survey.Prop, "prop T", "The formula tt."},
		"F":              {survey.Prop, "prop F", "The formula ff."},
	}
}
