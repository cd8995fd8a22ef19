package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/testing/trial"
)

const job = "query: python:shop:takings\ninputs: {orders: {schema: n int}}\nsteps: [{batch: []}]\n"

const stage = "job: shop.py\nstage: 1\nsteps: [{batch: []}]\n"

var counts = trial.Scenario("running-count", trial.OneRow+", expect: {stateRows: 1}")

// enter makes an empty suite the working directory.
func enter(t *testing.T) {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// save makes a scenario the suite's scenarios/s.yaml.
func save(t *testing.T, yaml string) suite.Case {
	t.Helper()
	write(t, "scenarios/s.yaml", yaml)
	s, err := suite.Open([]string{"scenarios/s.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	return s.Cases()[0]
}

func runCase(t *testing.T, yaml string, o run.Options) *result.Result {
	t.Helper()
	var l run.Loader
	defer l.Close()
	return l.Case(t.Context(), save(t, yaml), o)
}

// approve makes a scenario's run its golden.
func approve(t *testing.T, yaml string) {
	t.Helper()
	r := runCase(t, yaml, run.Options{})
	if r.Golden == nil {
		t.Fatal("there is nothing to approve:", report.Explain(r, nil))
	}
	if err := r.Golden.Approve(golden.Approval{By: "twsrun maintainers", At: time.Now(), Reason: "test"}); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Golden.Update(time.Now()); err != nil {
		t.Fatal(err)
	}
}

// expect checks a result's status, and that its report has some text, or after a "!" has not.
func expect(t *testing.T, r *result.Result, status result.Status, says string) {
	t.Helper()
	text := report.Explain(r, nil) + strings.Join(r.Notes, "\n")
	part, unwanted := strings.CutPrefix(says, "!")
	if r.Status != status || strings.Contains(text, part) == unwanted {
		t.Errorf("want %s and %q, got %s:\n%s", status, says, r.Status, text)
	}
}

func TestWhatComesOfACase(t *testing.T) {
	warns := trial.Scenario("dedupe\nignore: [absent]", trial.OneRow)
	for _, c := range []struct {
		name, yaml string
		options    run.Options
		status     result.Status
		says       string
		reviewable bool
	}{
		{"it has no golden yet", counts, run.Options{}, result.Failed, "golden", true},
		{"it wants none", counts + "golden: false", run.Options{}, result.Passed, "", false},
		{"it is skipped", counts + "skip: not yet", run.Options{}, result.Skipped, "not yet", false},
		{"a job, without Spark", job, run.Options{SkipSpark: true}, result.Skipped, "needs real Spark", false},
		{"a stage, without Spark", stage, run.Options{SkipSpark: true}, result.Skipped, "needs real Spark", false},
		{
			"an expectation fails", trial.Scenario("running-count", trial.OneRow+", expect: {output: []}"), run.Options{},
			result.Failed, "output", false,
		},
		{"a warning", warns, run.Options{}, result.Failed, "absent", true},
		{"a warning, strictly", warns, run.Options{Strict: true}, result.Failed, "absent", false},
		{"an unknown processor", trial.Scenario("topk", trial.OneRow), run.Options{}, result.Invalid, "top-k", false},
		{
			"Init fails", trial.Scenario("running-count\nparams: {ttl: 1s}", trial.OneRow), run.Options{},
			result.Failed, "TTL", false,
		},
		{
			"Spark cannot run it", trial.Scenario(trial.Events, "watermark: 1s"), run.Options{Spark: true},
			result.Skipped, "Spark cannot run this", false,
		},
		{"Spark cannot start", counts, run.Options{Spark: true}, result.Invalid, "cannot start Python", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t)
			write(t, "twsrun.yaml", "python: ./missing")
			r := runCase(t, c.yaml, c.options)
			expect(t, r, c.status, c.says)
			if (r.Golden != nil) != c.reviewable {
				t.Errorf("for review: %+v", r.Golden)
			}
		})
	}
}

func TestTheSuitesSparkSettingsReachTheQuery(t *testing.T) {
	enter(t)
	write(t, "twsrun.yaml", "spark: {conf: {spark.sql.execution.arrow.maxRecordsPerBatch: '7'}}")
	if got := new(run.Loader).Plan(save(t, counts), &result.Result{}).Query.MaxRecords; got != 7 {
		t.Errorf("got %d", got)
	}
}
