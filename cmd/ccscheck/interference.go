package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/internal/base/words"
	"ccscheck/internal/front/svl"
	"ccscheck/internal/front/svl/interference"
	"ccscheck/internal/ui/console"
)

type interferenceFlags struct {
	delays []string
	draw   string
}

type interferenceReport struct {
	*interference.Result
	Bound string `json:"limit,omitempty"`
}

func (a *app) interferenceCommand() *cobra.Command {
	var flags interferenceFlags
	command := &cobra.Command{
		Use:   "interference FILE.svl",
		Short: "Reduce a parallel program to a function, or find where it interferes",
		Example: `  ccscheck interference example:interference/race
  ccscheck interference example:interference/race --delay 'a<b' --draw order.svg`,
		RunE: a.reportingCommand(func(ctx context.Context, args []string) error { return a.interference(ctx, args, flags) }),
	}
	command.Flags().StringArrayVar(&flags.delays, "delay", nil, "add a delay, as `'A<B'`: A ends before B starts")
	command.Flags().StringVar(&flags.draw, "draw", "", "draw the order of the units in a `FILE`: .svg or .dot")
	return command
}

func (a *app) interference(ctx context.Context, args []string, flags interferenceFlags) error {
	if len(args) != 1 {
		return usageError{errors.New("interference needs one .svl file")}
	} else if flags.draw != "" && extension(flags.draw) != ".svg" && extension(flags.draw) != ".dot" {
		return usageError{fmt.Errorf("--draw %s: the name must end in .svg or .dot", flags.draw)}
	}
	result, err := await(ctx, &a.patience, func() (*interference.Result, error) { return a.reduceProgram(ctx, args[0], flags.delays) })
	if errors.Is(err, limit.ErrCapacity) {
		a.Warnf("ccscheck: there are more than 2^32 valuations to try; narrow the ranges of the variables")
	}
	if limit.Reached(err) {
		result = &interference.Result{Verdict: interference.Undecided}
	} else if err != nil {
		return err
	} else if result.Verdict != interference.Reduces {
		a.note(failed)
	}
	if a.flags.json {
		err = errors.Join(err, console.PrintJSON(a.Console, interferenceReport{result, limit.Name(err)}))
	} else if err == nil {
		a.showReduction(result)
	}
	if err != nil || flags.draw == "" {
		return err
	}
	picture, err := result.Picture()
	if err != nil {
		return fmt.Errorf("--draw %s: %w", flags.draw, err)
	}
	return a.writeFile(ctx, flags.draw, func(w io.Writer) error {
		if extension(flags.draw) == ".svg" {
			return picture.WriteSVG(ctx, w)
		}
		return picture.WriteDot(w)
	})
}

func (a *app) reduceProgram(ctx context.Context, name string, delays []string) (*interference.Result, error) {
	text, err := source.Read(ctx, nil, name)
	if err != nil {
		return nil, err
	} else if extension(text.Name) != ".svl" {
		return nil, usageError{fmt.Errorf("%s: interference needs a .svl file", name)}
	}
	file, err := svl.Load(ctx, text, svl.Options{Constants: a.flags.constants, Delays: delays})
	if err != nil {
		return nil, err
	}
	return interference.Analyse(ctx, file.Program, a.flags.maxStates)
}

func (a *app) showReduction(r *interference.Result) {
	refusal := a.Paint(console.Red, "does not reduce")
	switch r.Verdict {
	case interference.Reduces:
		a.Printf("%s", a.Paint(console.Green, "reduces"))
		a.showFunction(r.Function)
	case interference.Interferes:
		a.Printf("%s: %s", refusal, words.Count(r.PairCount, "interfering pair"))
		for _, p := range r.Pairs {
			a.Printf("\n%s", p)
			a.showUnits(p.Units[:]...)
			advice := "delay"
			if !p.Units[0].Labelled || !p.Units[1].Labelled {
				advice = "give both labels, and delay"
			}
			a.Printf("  to resolve it, %s %s or %s", advice, p.Delays[0], p.Delays[1])
		}
		if more := r.PairCount - len(r.Pairs); more > 0 {
			a.Printf("\nand %s", words.Count(more, "more pair"))
		}
	default:
		if a.Printf("%s: %s", refusal, r.Summary()); r.Failure != nil {
			a.showUnits(r.Failure.Unit)
		}
	}
}

func (a *app) showUnits(units ...interference.Unit) {
	for _, u := range units {
		a.Printf("  %s: %s  %s", u.Name, u.Text, a.Paint(console.Faint, "("+diag.Printable(u.Position)+")"))
	}
}

func (a *app) showFunction(f *interference.Function) {
	for _, e := range f.Equations {
		if e.Modulo != 0 {
			e.Value += fmt.Sprintf("  (mod %d)", e.Modulo)
		}
		a.Printf("  %s' = %s", e.Variable, e.Value)
	}
	if f.Table != nil {
		a.showValues(f.Table)
	}
	a.Printf("rely:   {%s}\nwrites: {%s}", strings.Join(f.Rely, ", "), strings.Join(f.Writes, ", "))
	if len(f.Initial) > 0 {
		a.Printf("from:   %s\nto:     %s", f.Initial, f.Final)
	}
}

func (a *app) showValues(t *interference.Table) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	put := func(cell string) { _, _ = io.WriteString(columns, cell) } // a Builder cannot fail
	for _, name := range t.Inputs {
		put(name + "\t")
	}
	for _, name := range t.Outputs {
		put(name + "'\t")
	}
	for _, row := range t.Rows {
		put("\n")
		for _, value := range row {
			put(strconv.FormatInt(value, 10) + "\t")
		}
	}
	put("\n")
	_ = columns.Flush()
	if a.Printf("%s", strings.TrimSuffix(text.String(), "\n")); !t.Complete {
		a.Printf("  … only the first %d rows are shown", len(t.Rows))
	}
}
