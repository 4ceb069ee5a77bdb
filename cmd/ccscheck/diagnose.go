package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ccscheck/internal/analysis/diagnose"
	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/source"
	"ccscheck/internal/ui/console"
)

type diagnoseFlags struct {
	reachable, repair, debugger, tree, perComponent bool
	inputs                                          []string
	output                                          string
}

type diagnoseReport struct {
	Name        string                `json:"name"`
	Diagnosable diagnose.Answer       `json:"diagnosable"`
	Automaton   *diagnose.Analysis    `json:"automaton,omitempty"`
	Repair      *diagnose.Repair      `json:"repair,omitempty"`
	Debugger    *diagnose.Supervision `json:"debugger,omitempty"`
	Mealy       *diagnose.Experiments `json:"mealy,omitempty"`
	Bound       string                `json:"limit,omitempty"`
}

var systemWriters = map[string]func(*ioa.System, context.Context, io.Writer) error{
	".ioa": func(s *ioa.System, _ context.Context, w io.Writer) error { return s.Write(w) },
	".dot": func(s *ioa.System, _ context.Context, w io.Writer) error { return s.WriteDot(w) },
	".svg": (*ioa.System).WriteSVG,
}

func (a *app) diagnoseCommand() *cobra.Command {
	var f diagnoseFlags
	command := &cobra.Command{
		Use:   "diagnose FILE [NAME]",
		Short: "Decide whether a system's events reveal the state that it started in",
		Long: `Decide whether a system's events reveal the state that it started in.

FILE is an .ioa file, of which NAME or else the last definition is taken; a model, with an agent as NAME; or an .aut file.`,
		Example: `  ccscheck diagnose example:diagnosis/small Merge
  ccscheck diagnose example:diagnosis/composition --repair -o repaired.ioa
  ccscheck diagnose example:diagnosis/candy --reachable --debugger -o debugger.svg
  ccscheck diagnose example:diagnosis/mealy M2`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.diagnose(ctx, withAgent(args), f) }),
	}
	flags := command.Flags()
	flags.BoolVar(&f.reachable, "reachable", false, "consider only the states that the initial one reaches")
	flags.BoolVar(&f.repair, "repair", false, "rename transitions to make the system diagnosable")
	flags.BoolVar(&f.debugger, "debugger", false, "find the debugger that supervises the system, after any repair")
	flags.StringVarP(&f.output, "output", "o", "", "write the debugger, or else the repaired system, to a `FILE`: .ioa, .dot or .svg")
	flags.BoolVar(&f.tree, "tree", false, "write the tree of make-D as the debugger, though it may block a run")
	flags.BoolVar(&f.perComponent, "per-component", false, "write a copy of the debugger for each component")
	flags.StringArrayVar(&f.inputs, "input", nil, "take a `LABEL` of an agent or an .aut file as an input")
	return command
}

func (f diagnoseFlags) check(args []string) error {
	switch {
	case len(args) == 0 || len(args) > 2 || len(args) == 2 && isStored(args[0]):
		return errors.New("diagnose needs an .ioa file and perhaps a name, a model and an agent, or one .aut file")
	case f.output != "" && systemWriters[extension(f.output)] == nil:
		return fmt.Errorf("-o %s: the name must end in .ioa, .dot or .svg", f.output)
	case f.output != "" && !f.repair && !f.debugger:
		return errors.New("-o needs --repair or --debugger, to say what to write")
	case (f.tree || f.perComponent) && (!f.debugger || f.output == ""):
		return errors.New("--tree and --per-component need --debugger and -o")
	case len(args) == 2 && (f.repair || f.debugger) && f.output == "" && systemWriters[extension(args[1])] != nil:
		return fmt.Errorf("to write %[1]s, say -o %[1]s", args[1])
	}
	return nil
}

func (a *app) diagnose(ctx context.Context, args []string, f diagnoseFlags) error {
	if err := f.check(args); err != nil {
		return usageError{err}
	}
	q := diagnose.New(ctx, a.flags.maxStates)
	d, err := await(ctx, &a.patience, func() (ioa.Definition, error) { return a.loadDefinition(ctx, args, f) })
	report := &diagnoseReport{Name: cmp.Or(d.Name, args[len(args)-1]), Diagnosable: diagnose.Undecided}
	switch {
	case err != nil:
	case d.Machine == nil:
		err = a.diagnoseSystem(ctx, q, d.System, f, report)
	case f.repair || f.debugger:
		err = usageError{fmt.Errorf("%s is a Mealy machine; --repair and --debugger are for automata", ioa.Spell(d.Name))}
	default:
		if f.reachable {
			d.Machine = d.Machine.Reachable()
		}
		report.Mealy, err = await(ctx, &a.patience, func() (*diagnose.Experiments, error) { return q.Experiment(d.Machine), nil })
		if err == nil {
			report.Diagnosable = report.Mealy.Diagnosable
		}
	}
	if err != nil && !limit.Reached(err) {
		return err
	}
	stop := err
	if stop == nil { // otherwise the inquiry may still be at work
		stop = q.Stop
	}
	a.note(map[diagnose.Answer]status{diagnose.Yes: passed, diagnose.No: failed, diagnose.Undecided: undecided}[report.Diagnosable])
	if report.Bound = limit.Name(stop); !a.flags.json {
		a.showDiagnosis(report)
	} else if err := console.PrintJSON(a.Console, report); err != nil {
		return err
	}
	if stop != nil {
		a.Warnf("ccscheck: undecided: %s", a.flags.explain(stop))
	}
	if f.output == "" {
		return nil
	}
	return a.patience.do(ctx, func() error { return a.writeDiagnosis(ctx, q, d.System, f, report) })
}

func (a *app) loadDefinition(ctx context.Context, args []string, f diagnoseFlags) (d ioa.Definition, err error) {
	var automaton *ioa.Automaton
	switch kind := extension(fullName(args[0])); {
	case kind == ".ioa" && f.inputs != nil:
		return d, usageError{errors.New("--input is for agents and .aut files; an .ioa file declares its inputs")}
	case kind == ".ioa":
		return loadAutomata(ctx, args)
	case kind == ".aut":
		var text *diag.Source
		if text, err = source.Read(ctx, nil, args[0]); err == nil {
			automaton, err = ioa.FromAut(ctx, text, a.flags.silent.options(args[0]), f.reachable)
		}
	case len(args) == 1:
		if _, err = source.Read(ctx, nil, args[0]); err == nil {
			err = usageError{fmt.Errorf("%s is not named .ioa or .aut; for a model, name an agent after it", args[0])}
		}
	default:
		automaton, err = a.agentAutomaton(ctx, args[0], args[1])
	}
	if err != nil {
		return d, err
	}
	for _, label := range f.inputs {
		if err := automaton.DeclareInput(label); err != nil {
			return d, fmt.Errorf("--input %s: %w", label, err)
		}
	}
	if _, silent := automaton.Find("tau"); silent {
		a.ShowWarningf("tau is taken as an internal action, which the debugger sees")
	}
	return ioa.Definition{Name: automaton.Name, System: ioa.Alone(automaton)}, nil
}

func (a *app) agentAutomaton(ctx context.Context, file, process string) (*ioa.Automaton, error) {
	model, err := a.loadModel(ctx, file, false)
	if err != nil {
		return nil, err
	}
	agent, err := model.Agent(ctx, process)
	if err != nil {
		return nil, err
	}
	a.ShowWarnings(agent.Warnings())
	defer func() { a.ShowWarnings(agent.DataWarnings()) }()
	return ioa.FromAgent(ctx, agent, a.flags.maxStates)
}

func loadAutomata(ctx context.Context, args []string) (d ioa.Definition, err error) {
	text, err := source.Read(ctx, nil, args[0])
	if err != nil {
		return d, err
	}
	all, err := ioa.Parse(ctx, text)
	if err != nil {
		return d, err
	} else if len(args) == 1 {
		return all[len(all)-1], nil
	}
	var names []string
	for _, d := range all {
		if names = append(names, d.Name); d.Name == args[1] {
			return d, nil
		}
	}
	hint := cmp.Or(diag.Suggest(args[1], slices.Values(names)), "; it has "+diag.Shorten(wordText(names), 200))
	return d, fmt.Errorf("%s does not define %s%s", args[0], args[1], diag.Printable(hint))
}

// diagnoseSystem fills in the report, part by part. It fails only if a bound stops a product, or ends the wait for a part.
func (a *app) diagnoseSystem(ctx context.Context, q *diagnose.Inquiry, s *ioa.System, f diagnoseFlags, r *diagnoseReport) error {
	productOf := func(s *ioa.System) (*ioa.Automaton, error) {
		return await(ctx, &a.patience, func() (*ioa.Automaton, error) { return s.Product(ctx, f.reachable, a.flags.maxStates) })
	}
	product, err := productOf(s)
	if err != nil {
		return err
	}
	if r.Automaton, err = await(ctx, &a.patience, func() (*diagnose.Analysis, error) { return q.Analyse(product), nil }); err != nil {
		return err
	}
	r.Diagnosable = r.Automaton.Diagnosable
	verdict := r.Diagnosable
	if f.repair && verdict != diagnose.Yes {
		if r.Repair, err = await(ctx, &a.patience, func() (*diagnose.Repair, error) { return q.Repair(s, f.reachable), nil }); err != nil {
			return err
		}
		if r.Repair.System != nil && f.debugger {
			if product, err = productOf(r.Repair.System); err != nil {
				return err
			}
			verdict = diagnose.Yes
		}
	}
	if f.debugger {
		r.Debugger, err = await(ctx, &a.patience, func() (*diagnose.Supervision, error) { return q.Supervise(product, verdict), nil })
	}
	return err
}

// writeDiagnosis writes what -o asks for, or says why there is no such thing.
func (a *app) writeDiagnosis(ctx context.Context, q *diagnose.Inquiry, s *ioa.System, f diagnoseFlags, r *diagnoseReport) (err error) {
	refuse := func(s status, reason string) error {
		a.note(s)
		a.Warnf("ccscheck: %s was not written: %s", f.output, reason)
		return nil
	}
	if r.Repair != nil && r.Repair.System != nil {
		s = r.Repair.System
	}
	var debugger *ioa.Automaton
	switch {
	case r.Repair != nil && r.Repair.Full == diagnose.No && !f.debugger:
		return refuse(failed, "no relabelling repairs the system")
	case r.Automaton == nil, f.debugger && r.Debugger == nil, !f.debugger && r.Repair != nil && r.Repair.System == nil:
		return refuse(undecided, "a bound stopped the search")
	case !f.debugger:
	case f.tree && !r.Debugger.TreeComplete:
		return refuse(undecided, "the tree is not complete; --max-states bounds its nodes")
	case f.tree:
		debugger, err = r.Debugger.Tree()
	case r.Debugger.Guaranteed == diagnose.No:
		return refuse(failed, "no debugger guarantees identification; --tree writes make-D, which may block a run")
	case r.Debugger.Guaranteed == diagnose.Undecided:
		return refuse(undecided, "a bound stopped the search")
	default:
		debugger = r.Debugger.Debugger()
	}
	if err == nil && f.perComponent {
		s, err = q.Distribute(debugger, s)
	} else if debugger != nil {
		s = ioa.Alone(debugger)
	}
	if err != nil {
		return err
	}
	return outfile.Write(f.output, func(w io.Writer) error { return systemWriters[extension(f.output)](s, ctx, w) })
}
