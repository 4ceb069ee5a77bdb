package lts

import "sync"

// An Alphabet gives the text and the [Action] of each label of a system.
// It does not change once made, so goroutines may share it.
type Alphabet struct {
	texts []string
	// Without action, all the texts are parsed at the first need.
	action func(Label) Action
	once   sync.Once
	parsed []Action
}

// NewAlphabet gives the alphabet of some texts, which the caller must not change afterwards.
// An action is built only when it is asked for, by a call of action, from any goroutine.
// If action is nil, the actions are those of [ParseAction].
func NewAlphabet(texts []string, action func(Label) Action) *Alphabet {
	return &Alphabet{texts: texts, action: action}
}

// Texts gives the text of each label. The caller must not change the result.
func (a *Alphabet) Texts() []string { return a.texts }

// Action gives a label as a structure.
func (a *Alphabet) Action(label Label) Action {
	if a.action != nil {
		return a.action(label)
	}
	a.once.Do(func() {
		a.parsed = make([]Action, len(a.texts))
		for i, text := range a.texts {
			a.parsed[i] = ParseAction(text)
		}
	})
	return a.parsed[label]
}

// FromRows is like the function [FromRows], with the labels of a in the place of r.Labels.
func (a *Alphabet) FromRows(r Rows) (*LTS, error) {
	r.Labels = a.texts
	if err := r.check(); err != nil {
		return nil, err
	}
	return &LTS{rows: r, alphabet: a}, nil
}
