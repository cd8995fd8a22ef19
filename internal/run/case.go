package run

import (
	"cmp"
	"context"
	"encoding/gob"
	"time"

	"github.com/twsrun/twsrun/internal/check"
	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/plan"
	"github.com/twsrun/twsrun/internal/play"
	"github.com/twsrun/twsrun/internal/play/timeline"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/syntax"
)

func init() {
	gob.Register(caseTask{})
	gob.Register(fileTask{})
}

// NeedsSpark is why Options.SkipSpark skips a scenario.
const NeedsSpark = "it has a query or a job, which needs real Spark"

// Case runs one scenario of a suite, and holds it to its golden.
func (l *Loader) Case(ctx context.Context, c suite.Case, o Options) *result.Result {
	return caseTask{c, o}.Do(ctx, l).Result
}

// CaseTask is Case as a task, for any Executor.
func CaseTask(c suite.Case, o Options) Task { return caseTask{c, o} }

// Parsed is Case for a scenario that need not be in its file.
func (l *Loader) Parsed(ctx context.Context, c suite.Case, s *syntax.Scenario, o Options) *result.Result {
	return caseTask{c, o}.run(ctx, l, s)
}

// caseTask runs one scenario.
type caseTask struct {
	Case    suite.Case
	Options Options
}

func (t caseTask) Subject() suite.Case { return t.Case }

func (t caseTask) Do(ctx context.Context, l *Loader) Reply {
	s, err := l.Scenario(t.Case)
	if err != nil {
		r := t.Case.Result()
		r.Fail(result.Invalid, result.ProblemOf(err, r.Pos))
		return Reply{Result: r}
	}
	return Reply{Result: t.run(ctx, l, s), KeepPrinted: t.Options.Transcript}
}

func (t caseTask) run(ctx context.Context, l *Loader, s *syntax.Scenario) *result.Result {
	r := t.Case.Result()
	if s.Skip != "" {
		r.Skip(s.Skip)
		return r
	}
	if s.StartsSpark() && t.Options.SkipSpark {
		r.Skip(NeedsSpark)
		return r
	}
	if s.HasStage() && t.Options.Spark {
		r.Skip("a stage runs in memory; leave stage out to run the whole job on Spark")
		return r
	}
	began := time.Now()
	defer func() { r.Duration = time.Since(began) }()
	stored := t.peek()
	restoreDir := env.KeepDir()
	p, texts := t.play(ctx, l, s, stored, r)
	if r.Bad() && l.guests.DiedAmongStrays() {
		*r = *t.Case.Result()
		p, texts = t.play(ctx, l, s, stored, r)
		if !r.Bad() {
			r.Notes = append(r.Notes,
				"this scenario was run again, because its JVM had died with a thread of an earlier scenario in it")
		}
	}
	restoreDir()
	if t.Options.Transcript {
		r.Transcript = texts.Text
	}
	if t.Case.Golden != "" {
		r.Warnings = append(r.Warnings, texts.Warnings...)
	}
	t.failIfStrict(r) // before the golden, so that a run that fails is not offered for review
	if r.Status == result.Passed && t.Case.Golden != "" {
		if !stored.Holds(texts.Text) { // the usual case, which spares reading the file again
			t.judge(p, texts, stored, r)
			t.failIfStrict(r)
		}
		if t.Options.Rows && t.Options.reviewable() && !s.NeedsSpark() {
			again := repeat{ctx, func() *plan.Plan { return l.Bind(s, t.Case.File.Root, t.Case.Result()) }, texts}
			again.explain(p, stored.Format, r)
		}
	}
	return r
}

func (t caseTask) failIfStrict(r *result.Result) {
	if t.Options.Strict {
		r.FailOnWarnings()
	}
}

func (t caseTask) play(
	ctx context.Context, l *Loader, s *syntax.Scenario, stored golden.File, r *result.Result,
) (*plan.Plan, play.Transcript) {
	root := t.Case.File.Root
	p := l.bindFor(s, root, t.Options.Spark, r)
	if p == nil {
		return nil, play.Transcript{}
	}
	o := Playing{
		Backend:      l.BackendFor(p.Query, root, t.Options.Spark),
		Checks:       cmp.Or(t.Options.Checks, syntax.ChecksQuick),
		Tries:        check.Tries,
		HasGolden:    t.Case.Golden != "",
		BeforeReruns: l.BeforeReruns,
	}
	o.Stats = t.Options.Metrics
	o.Transcript = o.HasGolden || t.Options.Transcript
	o.Progress = &l.Progress
	o.Golden = play.Golden{Format: stored.Format, Body: stored.Body}
	if t.Options.Output {
		o.Watch = play.KeepOutput(p, r)
	}
	if t.Options.Timelines {
		o.Timeline = &timeline.Recorder{}
		defer func() { r.Timeline = o.Timeline.JSON() }()
	}
	return p, Play(ctx, p, o, r)
}

// fileTask lists the scenarios of a file. Most files have only one, and running
// that at once spares a round trip to a child process.
type fileTask struct {
	Only    caseTask // of the whole file
	RunOnly bool
}

func (t fileTask) Subject() suite.Case { return t.Only.Case }

func (t fileTask) Do(ctx context.Context, l *Loader) Reply {
	entries := l.List(t.Only.Case.File)
	if !t.RunOnly || len(entries) > 1 || entries[0].OnSpark {
		return Reply{Entries: entries}
	}
	t.Only.Case.Entry = entries[0]
	l.Fallback(Reply{Entries: entries, Result: entries[0].Result()})
	reply := t.Only.Do(ctx, l)
	reply.Entries = entries
	return reply
}
