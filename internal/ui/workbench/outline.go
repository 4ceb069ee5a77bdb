package workbench

// What the editor learns of a text as it is typed.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/game"
)

// A document is the text in the editor. Its name gives its format.
type document struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Imported, if set, is from the text's outline. The imports must still be as they were then.
	Imported string `json:"imported"`
}

var errImportChanged = errors.New("an imported file has changed on disk; verify the claims again")

// digest gives a short text that changes whenever the files do.
func digest(files map[string]string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", files)))
}

func (s *Server) load(ctx context.Context, d document) (*ccs.Model, error) {
	opts := ccs.Options{Files: s.served.imports(), SpareConstants: true}
	if d.Name == s.served.name {
		opts.Constants = s.opts.Constants
	}
	model, err := ccs.Parse(ctx, d.Name, d.Text, opts)
	if err == nil && d.Imported != "" && d.Imported != digest(model.Sources()) {
		return nil, errImportChanged
	}
	return model, err
}

func (s *Server) loadClaim(ctx context.Context, d document, index int) (ccs.Claim, error) {
	model, err := s.load(ctx, d)
	if err != nil {
		return ccs.Claim{}, err
	}
	if claims := model.Claims(); index >= 0 && index < len(claims) {
		return claims[index], nil
	}
	return ccs.Claim{}, noClaim(index)
}

func noClaim(index int) error { return fmt.Errorf("the model has no claim %d", index+1) }

type outline struct {
	Problems []problem      `json:"problems"`
	Claims   []claimOutline `json:"claims"`
	Agents   []string       `json:"agents"`
	// Imports has the text of each imported file.
	Imports  map[string]string `json:"imports"`
	Imported string            `json:"imported"`
}

type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Warning bool   `json:"warning"`
}

type claimOutline struct {
	Title    string `json:"title"`
	Expected bool   `json:"expected"`
	Agent    string `json:"agent"`
	// Formula says that the claim has a trace for each verdict, and Runs that it has one when it is false.
	Formula  bool `json:"formula"`
	Runs     bool `json:"runs"`
	Playable bool `json:"playable"`
}

func (s *Server) outline(ctx context.Context, d document) (outline, error) {
	model, err := s.load(ctx, d)
	o := outline{Problems: problemsOf(err), Claims: []claimOutline{}, Agents: []string{}, Imports: map[string]string{}}
	if limit.Reached(err) {
		return o, err
	} else if err != nil {
		return o, nil
	}
	for _, w := range model.Warnings() {
		o.Problems = append(o.Problems, problem{w.File, w.Line, w.Column, w.Message, true})
	}
	for _, c := range model.Claims() {
		isFormula := c.Right == nil && c.Decide == nil && !c.Runs
		o.Claims = append(o.Claims, claimOutline{c.Title, c.Expected, c.Left.String(), isFormula, c.Runs, game.Playable(c)})
	}
	o.Agents, o.Imports = append(o.Agents, model.Agents()...), model.Sources()
	o.Imported = digest(o.Imports)
	delete(o.Imports, d.Name)
	return o, nil
}

// problemsOf lists the faults that an error joins.
func problemsOf(err error) []problem {
	problems := []problem{}
	for _, fault := range diag.Faults(err) {
		problems = append(problems, problem{fault.File, fault.Line, fault.Column, fault.Message, false})
	}
	return problems
}
