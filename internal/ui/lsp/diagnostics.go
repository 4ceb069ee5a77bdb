package lsp

// What is shown in the text: problems, and the verdicts of claims.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/editor"
	"ccscheck/verify"
)

// The bounds of the evidence in a message.
const (
	mostLines   = 200
	longestLine = 1000
)

// publish replaces the diagnostics of a document. One without a view has none.
func (s *server) publish(d *document) {
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: []protocol.Diagnostic{}}
	switch v := d.view; {
	case v == nil:
	case v.failure != nil:
		params.Diagnostics = append(params.Diagnostics, v.diagnostic(editor.Range{}, protocol.DiagnosticSeverityError, v.failure.Error()))
	default:
		params.Diagnostics = append(s.problems(v), v.verdicts()...)
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

// diagnostic names the files in a message from the document's own folder.
func (v *view) diagnostic(at editor.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	if folder, _ := filepath.Split(v.document.name); len(folder) > 1 {
		message = strings.ReplaceAll(message, folder, "")
	}
	return protocol.Diagnostic{Range: v.rangeOf(at), Severity: severity, Source: protocol.NewOptional("ccscheck"), Message: protocol.String(message)}
}

func (s *server) problems(v *view) []protocol.Diagnostic {
	locator := s.locator(v.Analysis)
	diagnostics := []protocol.Diagnostic{}
	for _, problem := range v.Problems() {
		d := v.diagnostic(problem.Range, protocol.DiagnosticSeverityError, problem.Message)
		if problem.Warning {
			d.Severity = protocol.DiagnosticSeverityWarning
		}
		for _, note := range problem.Related {
			if at, err := locator.locate(note.Location); err == nil { // the problem is worth showing without it
				d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: at, Message: note.Message})
			}
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

func (v *view) verdicts() (diagnostics []protocol.Diagnostic) {
	if len(v.runs)+len(v.results) == 0 {
		return nil
	}
	for _, claim := range v.claims() {
		for _, index := range claim.Claims {
			if r, decided := v.results[index]; decided {
				diagnostics = append(diagnostics, v.diagnostic(claim.Selection, r.severity(), r.message))
			}
		}
		if v.running(claim) {
			diagnostics = append(diagnostics, v.diagnostic(claim.Selection, protocol.DiagnosticSeverityInformation, "running…"))
		}
	}
	return diagnostics
}

// A result is what is kept of a claim that was run.
type result struct {
	status  verify.Status
	message string
}

var statusWords = [...]string{verify.Undecided: "undecided", verify.Passed: "passed", verify.Failed: "failed", verify.Faulty: "error"}

func (r result) severity() protocol.DiagnosticSeverity {
	switch r.status {
	case verify.Passed:
		return protocol.DiagnosticSeverityInformation
	case verify.Undecided:
		return protocol.DiagnosticSeverityWarning
	}
	return protocol.DiagnosticSeverityError
}

// resultOf puts the verdict on the first line, which is all that some editors show beside the text.
func resultOf(r verify.Result, explain func(error) string) result {
	summary := fmt.Sprintf("%s, %s", r.Verdict, words.Count(r.Size().States, "state"))
	var details []string
	switch r.Status() {
	case verify.Undecided:
		summary = explain(r.Stop)
	case verify.Faulty:
		details = strings.Split(r.Fault.Error(), "\n")
		summary, details = details[0], details[1:]
	}
	lines := []string{fmt.Sprintf("%s: %s (%s)", statusWords[r.Status()], diag.Shorten(diag.Printable(r.Title), 80), summary)}
	for _, w := range r.Warnings {
		lines = append(lines, "warning: "+w.Summary())
	}
	lines = append(append(lines, details...), r.Details()...)
	if more := len(lines) - mostLines; more > 1 {
		gap := fmt.Sprintf("… %d more lines, which ccscheck verify prints …", more)
		lines = slices.Replace(lines, mostLines/2, mostLines/2+more, gap)
	}
	for i, line := range lines {
		lines[i] = diag.Shorten(line, longestLine)
	}
	return result{r.Status(), strings.Join(lines, "\n")}
}
