package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/twsrun/twsrun/internal/data"
	"github.com/twsrun/twsrun/internal/record/sparkfolder"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/inspect"
)

const stateHelp = `State runs a scenario without judging it, and shows its state as Spark's state
data source would. SCENARIO is a file or a scenario's name. If a step fails with
an error, what is shown is the state before it.
In place of SCENARIO, name the folder of a real checkpoint to have Spark read that.`

func stateCommand(a *app, flags *flag.FlagSet) func([]string) error {
	var c common
	var save string
	o := inspect.Options{Batch: -1}
	c.declare(flags)
	whole(flags, &o.Batch, "batch", "the state after batch `N` (default: the last)", 0)
	whole(flags, &o.Other, "diff", "compare it with the state after batch `M`", 0)
	flags.StringVar(&o.Operator, "operator", "", "only this stage, by `NAME` or number")
	flags.StringVar(&o.Variable, "var", "", "only the state variable `NAME`")
	flags.BoolVar(&o.Timers, "timers", false, "the timers, in place of state variables")
	flags.BoolVar(&o.Whole, "whole", false, "each list and map in one row, not flattened")
	flags.StringVar(&o.Where, "where", "", "only rows for which the `EXPR` over the columns is true")
	flags.StringVar(&save, "save", "", "write a checkpoint to `FILE`, for seed.checkpoint")
	choice(flags, &o.Format, "format", "the format", "table", "json", "csv")
	disguise := declareDisguise(flags)
	modes := map[inspect.Mode]*bool{
		inspect.Metadata: flags.Bool("metadata", false, "the operators and their state variables"),
		inspect.Changes:  flags.Bool("changes", false, "what each batch changed"),
		inspect.Progress: flags.Bool("progress", false, "each batch's rows, late rows, watermark and state size"),
	}
	return func(args []string) error {
		if err := errors.Join(
			exclusive(flags, "metadata", "changes", "progress", "diff", "save"),
			exclusive(flags, "metadata", "progress", "save", "var", "timers"),
			exclusive(flags, "save", "operator"), exclusive(flags, "save", "where"),
		); err != nil {
			return err
		}
		modes[inspect.Diff] = new(given(flags, "diff") != nil)
		modes[inspect.Save] = new(save != "")
		for mode, on := range modes {
			if *on {
				o.Mode = mode
			}
		}
		var out inspect.Output
		var err error
		switch {
		case len(args) == 1 && isFolderOfNoScenarios(args[0]):
			out, err = c.inspectCheckpoint(args[0], flags, o, disguise)
		case given(flags, "sample", "key", "mask") != nil:
			err = usagef("-sample, -key and -mask are only for the folder of a Spark checkpoint")
		default:
			out, err = a.inspect(args, &c, o)
		}
		switch {
		case err != nil:
			return err
		case save != "":
			return saveCheckpoint(save, out)
		}
		return write(os.Stdout, out.Text)
	}
}

func (a *app) inspect(args []string, c *common, o inspect.Options) (none inspect.Output, err error) {
	selected, err := c.selectOne(args)
	if err != nil {
		return none, err
	}
	if err := a.withProcessors(c.timeout, selected.File.Root); err != nil {
		return none, err
	}
	reply, err := c.doInWorker(inspect.Task{Case: selected, Options: o})
	if err != nil {
		return none, err
	}
	r := reply.Result
	out, _ := reply.Output.(inspect.Output)
	fmt.Fprint(os.Stderr, report.Explain(r, nil))
	switch {
	case r.Status == result.Invalid:
		return none, exit(result.ExitInvalid)
	case out.Err != "":
		return none, errors.New(out.Err)
	case out.Text == "":
		return none, exit(result.ExitFailed)
	case r.Bad():
		say("the scenario stopped there, and this is its state before that")
	}
	return out, nil
}

// saveCheckpoint replaces no file: the code that made an older checkpoint may be gone.
func saveCheckpoint(path string, out inspect.Output) error {
	if old, err := os.ReadFile(path); err == nil && len(old) > 0 && string(old) != out.Text {
		return fmt.Errorf("%s is there already; remove it, or name another file", path)
	}
	if err := writeWhole(path, func(w io.Writer) error { return write(w, out.Text) }); err != nil {
		return err
	}
	show("wrote %s", path)
	if out.Empty {
		say("warning: it holds no state and no timers; -batch N saves the state after an earlier batch")
	}
	return nil
}

func isFolderOfNoScenarios(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	if sparkfolder.Is(path) {
		return true
	}
	found, err := suite.Find([]string{path})
	return err != nil || len(found.Files) == 0
}

func (c *common) inspectCheckpoint(
	dir string, flags *flag.FlagSet, o inspect.Options, d *data.Disguise,
) (none inspect.Output, err error) {
	if !sparkfolder.Is(dir) {
		return none, fmt.Errorf("%s has no scenario, and is not a Spark checkpoint; "+
			"name the query's checkpointLocation, which has the folders offsets, commits and state", dir)
	}
	if err := checkDisguise(flags, d); err != nil {
		return none, err
	}
	root, err := c.rootAt(".")
	if err != nil {
		return none, err
	}
	_, stop := interruptible() // Spark gets Ctrl-C too, and what was made for it is then removed
	defer stop()
	reader := inspect.Spark{Setup: run.SparkOf(root)}
	defer reader.Pool.Close()
	out, warnings, err := reader.Read(dir, o, *d)
	for _, warning := range warnings {
		say("warning: " + warning)
	}
	if err != nil {
		return none, fmt.Errorf("%s: %w", dir, err)
	}
	return out, nil
}
