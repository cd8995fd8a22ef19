// Package draft writes the first scenario of a job. It runs the job again and again, and each time adds what the job
// has turned out to need.
package draft

import (
	"context"
	"encoding/gob"
	"regexp"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/backend/job"
	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/play"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/value"
)

// maxRuns bounds the number of variables, params and mocks that are found.
const maxRuns = 40

func init() {
	gob.Register(Task{})
	gob.Register(Scenarios{})
}

// Scenarios has the text of the one for the whole job, and then of one for each of its stages.
// It is empty if the job has failed before it has shown anything to write down.
type Scenarios []string

// Task replies with Scenarios, and with the result of the whole job's last run.
type Task struct {
	Root *suite.Root
	Job  string
	Args []string
}

// Subject stands for the job.
func (t Task) Subject() suite.Case {
	return suite.Case{File: suite.File{Root: t.Root}, Entry: suite.Entry{Pos: diag.Pos{File: t.Job}, OnSpark: true}}
}

// A draft is a scenario as far as it is known.
type draft struct {
	Task
	env, params value.Value
	mocks       []string
	inputs      []job.Found
	lack        *job.Lack
	watermarked bool
	hasRows     bool
	stage       int // 0 for the whole job
	stageInput  *value.Type

	passed  bool
	outputs []string      // their names
	written []value.Value // for each step, the rows by output
}

// Do runs the job until it needs no more, or needs what cannot be made up.
func (t Task) Do(ctx context.Context, l *run.Loader) run.Reply {
	d := &draft{Task: t}
	var r *result.Result
	for range maxRuns {
		var survey job.Survey
		r = d.play(ctx, l, &survey)
		if !d.learn(survey, r) {
			break
		}
	}
	d.passed = !r.Bad()
	for i := range r.Problems {
		r.Problems[i].Pos = diag.Pos{File: t.Job} // since the draft that has run is no file
	}
	if !d.passed && d.isBlank() {
		return run.Reply{Result: r}
	}
	return run.Reply{Result: r, Output: append(Scenarios{d.text()}, d.ofStages(ctx, l)...)}
}

func (d *draft) isBlank() bool {
	return d.env.IsNull() && d.params.IsNull() && d.mocks == nil && d.inputs == nil && d.lack == nil
}

func (d *draft) ofStages(ctx context.Context, l *run.Loader) (texts []string) {
	whole, err := d.parse()
	if err != nil {
		return nil // it has a gap
	}
	stages, _ := l.StagesOf(whole, d.Root) // the whole job's run has told of a failure
	for i, c := range stages {
		one := *d
		one.stage = i + 1
		one.passed = false
		one.watermarked = c.EventTime != ""
		if one.stageInput, err = value.ParseSchema(c.Input); err == nil {
			texts = append(texts, one.triedAsStage(ctx, l))
		}
	}
	return texts
}

func (d *draft) triedAsStage(ctx context.Context, l *run.Loader) string {
	r := d.play(ctx, l, nil)
	if d.passed = !r.Bad(); d.passed {
		return d.text()
	}
	return "# These sample rows have failed: " + inline(r.Problems[0].Title) + "\n" + d.text()
}

func (d *draft) parse() (*syntax.Scenario, error) {
	scenarios, err := syntax.Parse("draft", []byte(d.text()))
	if err != nil {
		return nil, err
	}
	return scenarios[0], scenarios[0].Err
}

func (d *draft) play(ctx context.Context, l *run.Loader, survey *job.Survey) *result.Result {
	r := d.Subject().Result()
	s, err := d.parse()
	if err != nil {
		r.Fail(result.Invalid, result.ProblemOf(err, r.Pos))
		return r
	}
	p := l.Bind(s, d.Root, r)
	if p == nil {
		return r
	}
	d.written = make([]value.Value, len(p.Steps))
	playing := run.Playing{Options: play.Options{Observe: true, Watch: d.noteOutput, Progress: &l.Progress}}
	if d.stage == 0 {
		jobs := l.Jobs(d.Root)
		jobs.Survey = survey
		playing.Backend = jobs
	}
	run.Play(ctx, p, playing, r)
	if p.Scope.Query == nil {
		return r // Spark has not started
	}
	d.outputs = p.Scope.Query.OutputNames()
	for _, out := range p.Scope.Query.Outputs {
		if out.Idle {
			d.outputs = slices.DeleteFunc(d.outputs, func(name string) bool { return name == out.Name })
		}
	}
	return r
}

func (d *draft) noteOutput(step int, b *record.Batch) {
	for _, out := range b.Query.Outputs {
		before, _ := d.written[step-1].Field(out.Name)
		rows := slices.Concat(before.Items(), b.Outputs.Of(out.Position))
		d.written[step-1] = value.With(d.written[step-1], out.Name, value.OfList(rows))
	}
}

// learn reports whether a run has shown anything that makes another one worth while.
func (d *draft) learn(survey job.Survey, r *result.Result) bool {
	before := d.text()
	for _, need := range survey.Needs {
		d.env = withPlaceholder(d.env, need.Env)
		d.params = withPlaceholder(d.params, need.Param)
		if need.Mock != "" && !slices.Contains(d.mocks, need.Mock) {
			d.mocks = append(d.mocks, need.Mock)
		}
	}
	if r.Bad() {
		d.env = withNumberFor(d.env, r.Problems[0].Title)
		d.params = withNumberFor(d.params, r.Problems[0].Title)
	}
	if d.text() != before {
		return true
	}
	d.lack = survey.Lack
	if d.hasRows {
		return false
	}
	d.inputs = survey.Inputs
	d.watermarked = survey.Watermarked
	d.hasRows = true
	return !r.Bad()
}

func withPlaceholder(texts value.Value, name string) value.Value {
	if _, has := texts.Field(name); has || name == "" {
		return texts
	}
	return value.With(texts, name, value.OfString(strings.ToLower(name)))
}

// noNumber finds the text that Python or the JVM has failed to read as a number.
var noNumber = regexp.MustCompile(`(?:for int\(\) with base 10|string to float|For input string): ['"](.+)['"]`)

// withNumberFor replaces the placeholder that a failure quotes.
func withNumberFor(texts value.Value, failure string) value.Value {
	quoted := noNumber.FindStringSubmatch(failure)
	for i, text := range texts.Items() {
		if quoted != nil && text.Text() == quoted[1] {
			return value.With(texts, texts.Type().Fields[i].Name, value.OfString("1"))
		}
	}
	return texts
}
