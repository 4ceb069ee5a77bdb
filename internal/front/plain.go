package front

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// Plain gives the model of a file in the modelling language whose agents and actions are its author's own.
func Plain(file program.File, opts Options) Model {
	return plain{Translation{File: file, Constants: opts.Constants}}
}

// Native is the front end of the modelling language itself.
func Native(_ context.Context, file program.File, opts Options) (Model, error) {
	return Plain(file, opts), nil
}

type plain struct{ translation Translation }

func (p plain) Translation() Translation { return p.translation }

func (plain) Claims(translated int) []Claim {
	claims := make([]Claim, translated)
	for i := range claims {
		claims[i].Index = i
	}
	return claims
}

func (plain) Component(p Process) Component {
	text := p.String()
	return Component{Name: text, State: []string{text}}
}

func (plain) State(s State) Description       { return Description{Text: s.String()} }
func (plain) Generated(diag.Pos) bool         { return false }
func (plain) Step(State, []Party, bool) *Deed { return nil }
func (plain) Restate(c Coverage) Coverage     { return c }
func (plain) Phrase(lts.Action) string        { return "" }
func (plain) Caveat(lts.Action) string        { return "" }
func (plain) Groups(State) [][]int            { return nil }
