package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/tool/cover"
	"github.com/twsrun/twsrun/internal/tool/watch"
	"github.com/twsrun/twsrun/internal/worker"
)

const runHelp = `Run runs the scenarios in the given files and folders, by default scenarios/,
and compares each with its expectations and its golden. It writes no golden,
except with -update, and then only those that review has approved.

The exit code is 0 if at least one scenario ran and all passed, 1 if one failed,
and 2 for bad usage, an invalid file or nothing to run.`

type runFlags struct {
	common
	update, watch, cover        bool
	profile                     string
	format, engine, junit, html string

	watched    *watch.Rerun // nil unless this is a run of -watch
	unapproved bool         // some golden that differs still needs review
}

func runCommand(a *app, flags *flag.FlagSet) func([]string) error {
	f := &runFlags{}
	f.declare(flags)
	f.declareJobs(flags)
	f.declareCI(flags)
	f.declareChecks(flags)
	flags.BoolVar(&f.Transcript, "v", false, "show transcripts, whole diffs and what processors print")
	flags.BoolVar(&f.update, "update", false, "write the goldens that review has approved")
	flags.BoolVar(&f.Strict, "strict", false, "fail a scenario that has a warning")
	flags.BoolVar(&f.FailFast, "failfast", false, "stop at the first failure")
	flags.BoolVar(&f.Metrics, "stats", false, "show each scenario's metrics and time per batch")
	flags.StringVar(&f.Against, "against", "", "compare with this earlier `VERSION` of each golden")
	flags.StringVar(&f.junit, "junit", "", "also write a JUnit report to `FILE`")
	flags.StringVar(&f.html, "html", "", "also write a page with timelines to `FILE`")
	flags.BoolVar(&f.watch, "watch", false, "keep running, and rerun what each saved edit can affect")
	flags.BoolVar(&f.cover, "cover", false, "report which lines of your processors have run")
	flags.StringVar(&f.profile, "coverprofile", "", "like -cover, and write the data of Go, Python or JaCoCo to `FILE`")
	flags.BoolVar(&f.Output, "rows", false, "with -format json, give every output row with its types")
	choice(flags, &f.format, "format", "the report's format", "text", "json", "github")
	choice(flags, &f.engine, "engine", "where to run the scenarios", "memory", "spark")
	flags.BoolVar(&f.SkipSpark, "skip-spark", false, "skip the scenarios with a query or a job, which need real Spark")
	flags.Func("shard", "run only part `I/N` of the scenarios, with I from 1 to N", f.setShard)
	return func(paths []string) error {
		f.Spark = f.engine == "spark"
		f.cover = f.cover || f.profile != ""
		if f.Spark {
			f.jobs = 1 // one JVM, which uses all the cores
		}
		if f.Spark && given(flags, "timeout") == nil {
			f.timeout = sparkTimeout
		}
		switch {
		case f.update && f.inCI():
			return errInCI
		case f.update && (f.Spark || f.Against != ""):
			return usagef("-update cannot be used with -against or -engine spark")
		case f.SkipSpark && f.Spark:
			return usagef("-skip-spark cannot be used with -engine spark")
		case f.cover && f.Spark:
			return usagef("-cover cannot be used with -engine spark")
		case f.Output && f.format != "json":
			return usagef("-rows needs -format json")
		case f.watch && f.update:
			return usagef("-watch cannot be used with -update")
		}
		if err := checkReportFiles(f.junit, f.html, f.profile); err != nil {
			return err
		}
		if f.watch {
			return f.runWatched(a, paths)
		}
		return f.runScenarios(a, paths)
	}
}

func (f *runFlags) setShard(s string) error {
	_, err := fmt.Sscanf(s+"\n", "%d/%d\n", &f.Shard, &f.Shards)
	if err != nil || f.Shard < 1 || f.Shard > f.Shards {
		return errors.New("write I/N, with I from 1 to N, as in 2/4")
	}
	return nil
}

func tellOfUncompiled(s *suite.Suite) {
	for _, root := range s.Selection().Roots {
		if source := root.Guests().ForJVM().Uncompiled(); source != "" {
			say(source + " is newer than your compiled classes; if you have changed it, compile and run again")
		}
	}
}

func (f *runFlags) runScenarios(a *app, paths []string) error {
	s, err := a.open(paths, &f.common)
	if err != nil {
		return err
	}
	tellOfUncompiled(s)
	reporters := f.reporters(paths)
	if f.watched != nil {
		f.watched.Begin()
		reporters = append(reporters, f.watched)
	}
	var like worker.Worker
	if f.cover {
		measure, err := cover.Start(s, f.profile)
		if err != nil {
			return err
		}
		defer measure.Close()
		like = measure.Worker
		reporters = slices.Insert(reporters, 0, report.Reporter(coverReport{measure, f.format == "json"}))
	}
	f.Timelines = f.html != ""
	f.Upgrades = f.update
	f.Rows = true
	summary, err := f.runInWorkers(s, like, func(r *result.Result) {
		if r.Upgrade != nil {
			upgrade(r)
		}
		if f.update && r.Golden != nil {
			update(r)
		}
		if r.Golden != nil {
			_, err := r.Golden.Approved(time.Now())
			f.unapproved = f.unapproved || err != nil
		}
		for _, reporter := range reporters {
			reporter.Add(r)
		}
	})
	code := summary.ExitCode()
	summary.Stopped = err != nil || f.FailFast && code != result.ExitOK
	if err != nil {
		code = exitCode(err) // now, so that the summary is the last line
	}
	for _, reporter := range reporters {
		if err := reporter.Close(summary); err != nil {
			code = exitCode(err)
		}
	}
	return exit(code)
}

// rerun returns the command that runs a scenario again in the same way.
func (f *runFlags) rerun() report.Rerun {
	rerun := f.sameRuntime()
	if f.Checks != syntax.ChecksQuick {
		rerun = append(rerun, "-checks", f.Checks)
	}
	if f.Strict {
		rerun = append(rerun, "-strict")
	}
	if f.Spark {
		rerun = append(rerun, "-engine", f.engine)
	}
	if f.Against != "" {
		rerun = append(rerun, "-against", f.Against)
	}
	return rerun
}

// update writes a golden if it is approved, and makes the result say what came of that.
func update(r *result.Result) {
	done, err := r.Golden.Update(time.Now())
	if err != nil {
		r.Problems[0].Details = append(r.Problems[0].Details, "not updated: "+err.Error())
		if !errors.Is(err, golden.ErrNotApproved) {
			r.Golden = nil // another review would not help
		}
		return
	}
	r.Status = result.Passed
	r.Problems = nil
	r.Golden = nil
	r.Notes = append(r.Notes, done)
}

// upgrade brings a golden that agrees to the current format, if that is approved.
func upgrade(r *result.Result) {
	done, err := r.Upgrade.Update(time.Now())
	if err == nil {
		r.Notes = append(r.Notes, done)
	} else if !errors.Is(err, golden.ErrNotApproved) {
		r.Fail(result.Failed, result.ProblemOf(fmt.Errorf("not updated: %w", err), r.Pos))
	}
}

func (f *runFlags) reporters(paths []string) (reporters []report.Reporter) {
	rerun := f.rerun()
	if f.junit != "" {
		file := &reportFile{path: f.junit}
		file.Reporter = &report.JUnit{Out: &file.content, Rerun: rerun}
		reporters = append(reporters, file)
	}
	if f.html != "" {
		file := &reportFile{path: f.html}
		file.Reporter = &report.HTML{Out: &file.content, Rerun: rerun}
		reporters = append(reporters, file)
	}
	if f.format == "json" {
		return append(reporters, &report.JSON{Out: os.Stdout, Rerun: rerun})
	}
	text := report.NewText(os.Stdout, report.TextOptions{
		Color:     f.colored(),
		WholeDiff: f.Transcript,
		Rerun:     rerun,
		Advice:    func(goldens int) string { return f.advice(goldens, paths) },
	})
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && f.format == "github" {
		reporters = append(reporters, &report.StepSummary{Path: path, Rerun: rerun})
	}
	if f.format == "github" {
		return append(reporters, report.GitHub{Text: text, Workspace: os.Getenv("GITHUB_WORKSPACE")})
	}
	return append(reporters, text)
}

// advice says what to do about goldens that differ.
func (f *runFlags) advice(goldens int, paths []string) string {
	if !f.unapproved {
		return f.updateAdvice(goldens, paths)
	}
	return fmt.Sprintf("%s to review: %s", result.Count(goldens, "golden"), f.reviewAdvice(paths))
}

func (c *common) reviewAdvice(paths []string) string {
	return fmt.Sprintf("if the difference is meant, run `%s`, then `%s`",
		c.commandLine("review", paths), c.commandLine("-update", paths))
}

func (c *common) updateAdvice(approved int, paths []string) string {
	return fmt.Sprintf("%s approved; to write, run: %s", result.Count(approved, "golden"), c.commandLine("-update", paths))
}

// commandLine returns a command for the same selection of scenarios.
func (c *common) commandLine(verb string, paths []string) string {
	words := slices.Concat([]string{program(), verb}, paths, c.runtimeFlag())
	if c.Match != "" {
		words = append(words, "-run", c.Match)
	}
	if c.timeout != defaultTimeout {
		words = append(words, "-timeout", c.timeout.String())
	}
	if c.Checks != syntax.ChecksQuick {
		words = append(words, "-checks", c.Checks)
	}
	return report.ShellCommand(words...)
}
