// Package reconcile runs a scenario on real Spark in two runtimes, finds the first thing that differs,
// and looks for the settings that explain it. It uses no golden and no expectation.
package reconcile

import (
	"context"
	"encoding/gob"
	"maps"
	"strings"

	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/syntax"
)

func init() {
	gob.Register(Task{})
	gob.Register(Finding{})
}

// A Verdict says how the two runs of a scenario compare.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Differs Verdict = "differs"
	Skipped Verdict = "skipped"
	Broken  Verdict = "broken" // it is invalid, or fails in both runtimes
)

// String is how a report words the verdict.
func (v Verdict) String() string {
	if v == Broken {
		return "not compared"
	}
	return string(v)
}

// Finding is what came of one scenario.
type Finding struct {
	File       string      `json:"file"`
	Name       string      `json:"name"`
	Title      string      `json:"-"`
	Verdict    Verdict     `json:"verdict"`
	Reason     string      `json:"reason,omitempty"` // why it was not compared
	Spark      [2]string   `json:"spark"`            // the version in each runtime
	Difference *Difference `json:"difference,omitempty"`
	// Settings remove the difference if the second runtime is given them. None can be left out.
	Settings []Setting   `json:"settings,omitempty"`
	Searched int         `json:"searched,omitempty"` // how many settings were candidates
	Remains  *Difference `json:"remains,omitempty"`  // a later difference, which they leave
}

// Task compares one scenario. Its reply has a Finding as its output.
type Task struct {
	Case     suite.Case
	Runtimes [2]string
}

// Subject is always on Spark.
func (t Task) Subject() suite.Case {
	t.Case.OnSpark = true
	return t.Case
}

// Do runs the scenario in both runtimes, and then in the second for as long as the search needs.
func (t Task) Do(ctx context.Context, l *run.Loader) run.Reply {
	r := t.Case.Result()
	s, err := l.Scenario(t.Case)
	switch {
	case err != nil:
		r.Fail(result.Invalid, result.ProblemOf(err, r.Pos))
	case s.Skip != "":
		r.Skip(s.Skip)
	case s.HasStage():
		r.Skip("a stage runs in memory; leave stage out to run the whole job on Spark")
	default:
		return run.Reply{Output: t.compare(ctx, l, s)}
	}
	return run.Reply{Output: NotCompared(r)}
}

func (t Task) compare(ctx context.Context, l *run.Loader, s *syntax.Scenario) Finding {
	second := func(extra map[string]string) observation { return t.observe(ctx, l.Twin(), s, t.Runtimes[1], extra) }
	a := t.observe(ctx, l, s, t.Runtimes[0], nil)
	if a.isVoid() {
		return a.notCompared(t.Runtimes[0])
	}
	b := second(nil)
	if b.isVoid() {
		return b.notCompared(t.Runtimes[1])
	}
	f := findingOf(a.result, Same)
	f.Spark = [2]string{a.spark, b.spark}
	if f.Difference = firstDifference(a, b); f.Difference == nil && a.result.Bad() {
		return a.notCompared(strings.Join(t.Runtimes[:], " and in "))
	}
	if f.Difference == nil {
		return f
	}
	f.Verdict = Differs
	f.Settings, f.Searched = explain(a.settings, b.settings, func(settings map[string]string) bool {
		again := second(settings)
		rest := firstDifference(a, again)
		if ctx.Err() != nil || again.isVoid() || rest != nil && !rest.isAfter(f.Difference) {
			return false
		}
		f.Remains = rest
		return true
	})
	return f
}

// rootFor returns the suite with the settings of a runtime, and some more.
func (t Task) rootFor(runtime string, extra map[string]string) (*suite.Root, error) {
	root := *t.Case.File.Root
	root.OwnPartitions = true
	err := root.UseRuntime(runtime)
	conf := map[string]string{}
	maps.Copy(conf, root.Config.Spark)
	maps.Copy(conf, extra)
	root.Config.Spark = conf
	return &root, err
}

func findingOf(r *result.Result, verdict Verdict) Finding {
	return Finding{File: r.Pos.File, Name: r.Name, Title: report.Title(r), Verdict: verdict}
}

// NotCompared returns the finding for a result that is skipped or bad.
func NotCompared(r *result.Result) Finding {
	if r.Status == result.Skipped {
		f := findingOf(r, Skipped)
		f.Reason = strings.Join(r.Notes, "; ")
		return f
	}
	f := findingOf(r, Broken)
	f.Reason = r.Problems[0].Pos.String() + ": " + r.Problems[0].Title
	return f
}
