package cli

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/reconcile"
	"github.com/twsrun/twsrun/internal/worker"
)

const reconcileHelp = `Reconcile runs each scenario on real Spark in the runtimes A and B of twsrun.yaml,
and compares the two runs with each other. It shows the first rows, schema or
error that differs, and the setting that would give B the behaviour of A.

The exit code is 0 if all are the same, 1 if one differs, and 2 if one could
not be compared.`

type reconcileFlags struct {
	common
	format, html string
}

func reconcileCommand(a *app, flags *flag.FlagSet) func([]string) error {
	f := &reconcileFlags{}
	f.declareRun(flags)
	f.timeout = sparkTimeout
	duration(flags, &f.timeout, "timeout", "give up a scenario that takes longer than `D`; 0 sets no limit (default 10m)")
	choice(flags, &f.format, "format", "the report's format", "text", "json")
	flags.StringVar(&f.html, "html", "", "also write a page to `FILE`")
	return func(args []string) error {
		if len(args) < 2 {
			return usagef("name two of the runtimes in twsrun.yaml, as in `twsrun reconcile old new`")
		}
		if err := checkReportFiles("", f.html, ""); err != nil {
			return err
		}
		return f.reconcile(a, [2]string(args), args[2:])
	}
}

func (f *reconcileFlags) reconcile(a *app, runtimes [2]string, paths []string) error {
	for _, f.runtime = range []string{runtimes[0], runtimes[1], ""} { // which refuses a name that some suite lacks
		if _, err := a.open(paths, &f.common); err != nil {
			return err
		}
	}
	cases, err := f.selectAll(paths)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	var line status
	w := f.timed(worker.Worker{}, &line)
	defer w.Close()
	all := reconcile.Report{Runtimes: runtimes}
	for _, c := range cases {
		finding, err := findingFor(ctx, &w, c, runtimes)
		line.clear()
		if err != nil {
			return err
		}
		all.Findings = append(all.Findings, finding)
		if f.format == "text" {
			fmt.Print(all.Text(finding))
		}
	}
	return cmp.Or(f.finish(all), error(exit(all.ExitCode())))
}

func findingFor(ctx context.Context, w *worker.Worker, c suite.Case, runtimes [2]string) (reconcile.Finding, error) {
	reply, err := w.Do(ctx, reconcile.Task{Case: c, Runtimes: runtimes})
	if finding, isThere := reply.Output.(reconcile.Finding); isThere || err != nil {
		return finding, err
	}
	return reconcile.NotCompared(reply.Result), nil // the worker has died, or has run out of time
}

func (f *reconcileFlags) finish(all reconcile.Report) error {
	if f.html != "" {
		var page bytes.Buffer
		if err := cmp.Or(all.WriteHTML(&page), os.WriteFile(f.html, page.Bytes(), 0o666)); err != nil {
			return err
		}
	}
	if f.format == "json" {
		return all.WriteJSON(os.Stdout)
	}
	fmt.Println(all.Summary())
	return nil
}
