package lsp

// The commands that run and stop claims, and the lenses and actions that offer them.

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/ui/editor"
)

const (
	runCommand  = "ccscheck.run"
	stopCommand = "ccscheck.stop"
)

// A target is the argument of a command. Without a Claim, it is all the claims of a document.
type target struct {
	URI uri.URI `json:"uri"`
	// Claim counts statements from 0. The Title keeps a lens from before an edit from running another one.
	Claim *int   `json:"claim,omitzero"`
	Title string `json:"title,omitzero"`
}

// claims gives the statements that can be run.
func (v *view) claims() []editor.Item {
	return slices.DeleteFunc(flatten(v.Outline()), func(item editor.Item) bool { return len(item.Claims) == 0 })
}

func (v *view) running(claim editor.Item) bool {
	return slices.ContainsFunc(claim.Claims, func(index int) bool { return v.runs[index] != nil })
}

func command(title, name string, t target) protocol.Command {
	argument, _ := protocol.Marshal(t) // it has only strings and a number
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{argument}}
}

// commandFor runs a claim, or stops the run that it is in.
func (v *view) commandFor(number int, claim editor.Item) protocol.Command {
	t := target{v.document.uri, &number, claim.Name}
	if v.running(claim) {
		return command("Stop", stopCommand, t)
	}
	return command("Run claim", runCommand, t)
}

func (v *view) commandForAll() protocol.Command {
	if len(v.runs) > 0 {
		return command("Stop all claims", stopCommand, target{URI: v.document.uri})
	}
	return command("Run all claims", runCommand, target{URI: v.document.uri})
}

func (s *server) lenses(ctx context.Context, p *protocol.CodeLensParams) (lenses []protocol.CodeLens, err error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	claims := v.claims()
	for number, claim := range claims {
		c := v.commandFor(number, claim)
		if status, decided := v.worst(claim); decided {
			c.Title = statusWords[status] + " (run again)"
		}
		lenses = append(lenses, protocol.CodeLens{Range: v.rangeOf(claim.Selection), Command: c})
		if number == 0 && len(claims) > 1 {
			lenses = append(lenses, protocol.CodeLens{Range: v.rangeOf(claim.Selection), Command: v.commandForAll()})
		}
	}
	return lenses, nil
}

func (s *server) refreshLenses() {
	if s.client.refreshesLenses {
		s.ask(protocol.MethodWorkspaceCodeLensRefresh)
	}
}

// actions offers the claims on some lines.
func (s *server) actions(ctx context.Context, p *protocol.CodeActionParams) (commands []protocol.Command, err error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil || len(p.Context.Only) > 0 { // an editor asks for kinds of fix to apply them unasked, as on saving
		return nil, err
	}
	claims := v.claims()
	for number, claim := range claims {
		if r := v.rangeOf(claim.Range); r.Start.Line <= p.Range.End.Line && p.Range.Start.Line <= r.End.Line {
			c := v.commandFor(number, claim)
			c.Title += ": " + diag.Shorten(claim.Name, 60)
			commands = append(commands, c)
		}
	}
	if len(commands) > 0 && len(claims) > 1 {
		commands = append(commands, v.commandForAll())
	}
	return commands, nil
}

// execute answers at once, since editors give up on a request after some seconds. Verdicts come as diagnostics.
func (s *server) execute(ctx context.Context, p *protocol.ExecuteCommandParams) (*struct{}, error) {
	if p.Command != runCommand && p.Command != stopCommand || len(p.Arguments) != 1 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the commands are %s and %s, each with one argument", runCommand, stopCommand)
	}
	t, err := decode[target](p.Arguments[0])
	if err != nil {
		return nil, err
	}
	v, err := s.view(ctx, t.URI)
	if err != nil {
		return nil, err
	}
	indices, err := v.indices(t)
	if err != nil {
		return nil, err
	}
	if p.Command == runCommand {
		s.start(v, indices)
	} else {
		v.stop(indices)
	}
	s.publish(v.document)
	s.refreshLenses()
	return nil, nil
}

// indices gives those in the model of the claims that a target stands for.
func (v *view) indices(t *target) (indices []int, err error) {
	claims := v.claims()
	if len(claims) == 0 {
		return nil, errors.New("the file has errors, or no claims")
	}
	for number, claim := range claims {
		if t.Claim == nil || *t.Claim == number && t.Title == claim.Name {
			indices = append(indices, claim.Claims...)
		}
	}
	if indices == nil {
		return nil, errors.New("the claim has changed; pick it again")
	}
	return indices, nil
}
