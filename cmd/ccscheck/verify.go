package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/internal/ui/console"
	"ccscheck/mucalc"
	"ccscheck/verify"
)

type verifyFlags struct {
	only, agent, formula, formulaFile string
	certify, print                    bool
	always, chart, coverage           bool
	draw, junit                       string
}

// asksFormula reports whether a formula takes the place of the files' claims.
func (f verifyFlags) asksFormula() bool { return f.formula != "" || f.formulaFile != "" }

const certifyHelp = "check each verdict again with a separate checker"

func (a *app) verifyCommand() *cobra.Command {
	var flags verifyFlags
	command := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Decide every check and refute in some models, or one formula",
		Example: `  ccscheck verify example:linda/thesis
  ccscheck verify model.ccs -D N=4 --only 'deadlock|mutex'
  ccscheck verify model.ccs --agent Sys --formula 'Never({crash})'
  ccscheck verify model.ccs --agent Sys --formula 'ltl {ask} leads to {grant} fairly'
  ccscheck verify model.ccs --only mutex --certify --draw trace.svg
  ccscheck verify model.ccs --coverage
  ccscheck verify models/*.ccs --strict --junit report.xml
  ccscheck verify example:threads/hyman.svl
  ccscheck verify project.caal script.cwb
  ccscheck verify stored.aut --formula-file property.mcf`,
		RunE: func(command *cobra.Command, files []string) error {
			run := a.reportingCommand(func(ctx context.Context, files []string) error { return a.verify(ctx, files, flags) })
			return a.withJUnit(flags.junit, append(slices.Clone(files), flags.formulaFile), func() error { return run(command, files) })
		},
	}
	command.Flags().StringVar(&flags.only, "only", "", "decide only the claims whose title matches `REGEXP`")
	command.Flags().StringVar(&flags.agent, "agent", "", "the `PROCESS` to check --formula on")
	command.Flags().StringVar(&flags.formula, "formula", "", "check this `FORMULA` in place of the file's claims")
	command.Flags().StringVar(&flags.formulaFile, "formula-file", "", "like --formula, from a `FILE`; one named .mcf is in mCRL2's syntax, and .mu may hold CWB-NC's props")
	command.Flags().BoolVar(&flags.certify, "certify", false, certifyHelp)
	command.Flags().BoolVar(&flags.print, "print", false, "print the model in CCS that an .svl file stands for, and check nothing")
	command.Flags().BoolVar(&flags.always, "evidence", false, "show evidence for the claims that pass too")
	command.Flags().BoolVar(&flags.chart, "chart", false, "show each trace as a message sequence chart too")
	command.Flags().BoolVar(&flags.coverage, "coverage", false, "list the prefixes that never fire and the agents that are never entered")
	command.Flags().StringVar(&flags.draw, "draw", "", "draw the first run of any evidence in a `FILE`: a chart as .svg, or a graph as .dot")
	command.Flags().StringVar(&flags.junit, "junit", "", "write the results to a `FILE`, as JUnit XML")
	a.flags.registerMethod(command, true)
	return command
}

func (f verifyFlags) check(files []string) error {
	switch {
	case len(files) == 0:
		return errors.New("verify needs a file, such as example:linda/thesis")
	case f.print && (len(files) > 1 || len(withAgent(files)) == 1):
		return errors.New("--print needs one .svl file")
	case f.formula != "" && f.formulaFile != "":
		return errors.New("give --formula or --formula-file, not both")
	case f.draw != "" && extension(f.draw) != ".svg" && extension(f.draw) != ".dot":
		return fmt.Errorf("--draw %s: the name must end in .svg or .dot", f.draw)
	case !f.asksFormula() && f.agent != "":
		return errors.New("--agent needs --formula")
	case !f.asksFormula() && slices.ContainsFunc(files, isStored):
		return errors.New("an .aut file has no claims; give one with --formula")
	case f.coverage && slices.ContainsFunc(files, isStored):
		return errors.New("--coverage needs a model; an .aut file has no prefixes")
	case f.coverage && f.print:
		return errors.New("--print checks nothing, so it has no coverage; give one of the two")
	case f.asksFormula() && f.only != "" && extension(f.formulaFile) != ".mu":
		return errors.New("--only picks among a file's claims, and --formula replaces them; give one of the two")
	}
	for _, file := range files {
		if f.asksFormula() && isStored(file) != (f.agent == "") {
			return errors.New("--formula needs either a model and --agent, or an .aut file alone")
		}
	}
	return nil
}

// fileClaims holds the claims of one file.
type fileClaims struct {
	file   string
	claims []verify.Claim
	// constants names those of its model.
	constants []string
}

func (a *app) verify(ctx context.Context, files []string, flags verifyFlags) error {
	if flags.asksFormula() && flags.agent == "" && len(files) == 1 {
		flags.agent = strings.Join(withAgent(files)[1:], "")
	}
	if err := flags.check(files); err != nil {
		return usageError{err}
	}
	if flags.print {
		model, err := await(ctx, &a.patience, func() (*ccs.Model, error) { return a.loadModel(ctx, files[0], false) })
		if err == nil {
			a.Out.Printf("%s", model.Translation())
		}
		return err
	}
	only, err := regexp.Compile(flags.only)
	if err != nil {
		return usageError{fmt.Errorf("--only: %w", err)}
	}
	report := verifyReport{Checks: []checkReport{}}
	var sources []fileClaims
	var constants []string
	claims := 0
	for _, file := range files {
		s, err := await(ctx, &a.patience, func() (fileClaims, error) { return a.readClaims(ctx, file, flags, len(files) > 1) })
		if err != nil {
			err = source.Reword(err)
			a.fail(err)
			a.junit.AddError(file, "the file is read", a.errorText(err))
			report.Errors = append(report.Errors, diag.Line(err))
			continue
		}
		constants = append(constants, s.constants...)
		if len(s.claims) == 0 {
			a.ShowWarningf("%s has no claims; add a check, or use --agent and --formula", file)
		}
		s.claims = verify.Pick(s.claims, only)
		sources, claims = append(sources, s), claims+len(s.claims)
	}
	if report.Errors == nil {
		for _, name := range slices.Sorted(maps.Keys(a.flags.constants)) {
			if !slices.Contains(constants, name) {
				return fmt.Errorf("no file has a constant %s%s", name, diag.Suggest(name, slices.Values(constants)))
			}
		}
		if claims == 0 && flags.only != "" {
			return fmt.Errorf("--only %s matches the title of no claim", flags.only)
		}
	}
	a.decide(ctx, sources, flags, &report)
	if flags.coverage && claims > 0 && a.Out.Failure == nil {
		report.Coverage = a.cover(ctx, sources)
	}
	if a.flags.json {
		return console.PrintJSON(a.Console, report)
	}
	return nil
}

// readClaims gives the claims of a file, or the one that the flags make.
func (a *app) readClaims(ctx context.Context, file string, flags verifyFlags, oneOfMany bool) (s fileClaims, err error) {
	var model *ccs.Model
	s.file = file
	subject, parse, load := file, ccs.ParseFormula, ccs.LoadFormula
	if !isStored(file) {
		if model, err = a.loadModel(ctx, file, oneOfMany); err != nil {
			return s, err
		}
		s.constants = model.Constants()
		if !flags.asksFormula() {
			s.claims = verify.Claims(model)
			return s, nil
		}
		subject, parse, load = flags.agent, model.Formula, model.FormulaFile
	}
	if extension(flags.formulaFile) == ".mu" {
		s.claims, err = a.propositionClaims(ctx, model, subject, flags.formulaFile)
		if err != nil || s.claims != nil {
			return s, err
		}
	}
	text := flags.formula
	if text == "" {
		text, parse = flags.formulaFile, load
	}
	formula, formulaErr := parse(ctx, text)
	if formulaErr != nil && !limit.Reached(formulaErr) && !errors.Is(formulaErr, ccs.ErrRuns) {
		return s, formulaErr
	}
	expand := func(context.Context) (*mucalc.Formula, error) { return formula, formulaErr }
	left, err := a.subject(ctx, model, subject)
	s.claims = []verify.Claim{verify.Satisfies(subject+" |= "+text, left, expand)}
	return s, err
}

// propositionClaims gives a claim for each proposition of a .mu file, or nil if it holds a plain formula.
func (a *app) propositionClaims(ctx context.Context, model *ccs.Model, subject, file string) (claims []verify.Claim, err error) {
	propositions, err := ccs.LoadPropositions(ctx, file)
	if err != nil || propositions == nil {
		return nil, err
	}
	left, err := a.subject(ctx, model, subject)
	var warnings []*ccs.Error
	for _, p := range propositions {
		claims = append(claims, verify.Satisfies(subject+" |= "+p.Name, left, p.Formula))
		if p.Warning != nil && !slices.ContainsFunc(warnings, func(w *ccs.Error) bool { return w.Place == p.Warning.Place }) {
			warnings = append(warnings, p.Warning)
		}
	}
	a.ShowWarnings(warnings)
	return claims, err
}

func (a *app) decide(ctx context.Context, sources []fileClaims, flags verifyFlags, report *verifyReport) {
	t := newTable(a, sources)
	opts := a.verifyOptions(flags.certify)
	if flags.always {
		opts.Explain = verify.ExplainAll
	}
	var shown error        // claims about one agent meet the same fault
	var all []verify.Claim // in one run, so that a hard claim does not starve later files
	for _, s := range sources {
		all = append(all, s.claims...)
	}
	next, stop := iter.Pull(a.runClaims(ctx, all, opts))
	defer stop()
	for _, s := range sources {
		t.startFile(s)
		for range s.claims {
			result, _ := next()
			a.note(statuses[result.Status()])
			if a.flags.json {
				report.Checks = append(report.Checks, checkReport{result.Title, s.file, result.Expected, result.Record()})
			}
			if flags.junit != "" {
				a.junit.AddResult(s.file, result)
			}
			t.row(result)
			a.showDetails(detailIndent, result, flags.chart)
			if result.Evidence != nil && result.Evidence.Run != nil && flags.draw != "" {
				if err := a.drawRun(ctx, flags.draw, result.Title, result.Evidence); err != nil {
					a.fail(err)
					a.junit.AddError(wholeCommand, "the run is drawn", a.errorText(err))
				}
				flags.draw = ""
			}
			if result.Fault != nil && !errors.Is(result.Fault, shown) {
				shown = result.Fault
				a.ShowError(shown)
			}
			if a.Out.Failure != nil {
				return
			}
		}
	}
	t.finish()
	if flags.draw != "" {
		a.ShowWarningf("no claim has a run to draw, so %s was not written; --evidence gives it for claims that pass", flags.draw)
	}
}

func (a *app) verifyOptions(certify bool) verify.Options {
	return verify.Options{Explore: a.exploreOptions(), Certify: certify, Method: verify.Method(a.flags.method), Seed: a.flags.seed, ClaimTimeout: a.flags.claimTimeout}
}

var statuses = map[verify.Status]status{verify.Passed: passed, verify.Failed: failed, verify.Undecided: undecided, verify.Faulty: badInput}
