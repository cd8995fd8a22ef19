package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/tool/draft"
	"github.com/twsrun/twsrun/internal/tool/scaffold"
)

const initHelp = `Init starts a suite in the working directory. It writes twsrun.yaml, a small processor
and a scenario, and adds a line to .gitignore. It overwrites nothing.

LANGUAGE is go, which is the default, python or jvm. For Go the directory must be in a
module, and a line is added to go.mod.

With job, it runs a job of yours on Spark, and writes a scenario that has its inputs,
sample rows, and what it wrote for them. Each stateful function gets a scenario too.
JOB is a file, python:MODULE or jvm:CLASS. The words after it are the job's arguments.`

func initCommand(*app, *flag.FlagSet) func([]string) error {
	var c common
	return func(args []string) error {
		switch {
		case len(args) > 1 && args[0] == "job":
			return c.initJob(args[1], args[2:])
		case len(args) > 1:
			return usagef("unexpected argument %s", args[1])
		case len(args) == 1 && args[0] == "job":
			return usagef("name the job: a file, python:MODULE or jvm:CLASS")
		}
		return scaffold.Init(os.Stdout, cmp.Or(strings.Join(args, ""), "go"))
	}
}

// jobArguments returns those of `init job JOB ARG...`, in which no flag is twsrun's.
func jobArguments(args []string) ([]string, bool) {
	if len(args) < 3 || args[0] != "init" || args[1] != "job" || strings.HasPrefix(args[2], "-") {
		return nil, false
	}
	return args[1:], true
}

func (c *common) initJob(name string, args []string) error {
	job, err := scaffold.JobAt(name)
	if err != nil {
		return err
	}
	if err := job.StartSuite(os.Stdout); err != nil {
		return err
	}
	root, err := c.rootAt(".")
	if err != nil {
		return err
	}
	c.timeout = sparkTimeout
	reply, err := c.doInWorker(draft.Task{Root: root, Job: job.Name, Args: args})
	if err != nil {
		return err
	}
	scenarios, _ := reply.Output.(draft.Scenarios)
	if len(scenarios) == 0 {
		fmt.Fprintf(os.Stderr, "\nThe job has failed before it read anything, so there is no scenario yet.\n%s\n"+
			"Correct that, and then run again:\n  %s\n",
			report.Explain(reply.Result, nil), report.ShellCommand(append([]string{"twsrun", "init", "job", name}, args...)...))
		return exit(result.ExitFailed)
	}
	for stage, text := range scenarios {
		if err := job.Write(os.Stdout, stage, text); err != nil {
			return err
		}
	}
	if reply.Result.Bad() {
		fmt.Fprintf(os.Stderr, "\nThe job has not run to its end.\n%s\n"+
			"The cause may be in the job, or in a value that twsrun has made up for the scenario. Correct it, and run:\n  %s\n",
			report.Explain(reply.Result, nil), report.ShellCommand("twsrun", job.Scenario))
		return exit(result.ExitFailed)
	}
	fmt.Printf("\nNext, put rows of your own into %s, and run:\n  twsrun\n", job.Scenario)
	return nil
}
