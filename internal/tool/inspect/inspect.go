// Package inspect shows state at any batch as tables: that of a scenario, which
// it runs without judging it, or that of a checkpoint of Spark's.
package inspect

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/plan"
	"github.com/twsrun/twsrun/internal/play"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/value"
)

// Mode is what to show.
type Mode uint8

// The modes.
const (
	State Mode = iota
	Metadata
	Diff
	Changes
	Progress
	Save
)

// Options say what to show.
type Options struct {
	Mode          Mode
	Batch, Other  int64 // Other is for Diff; a Batch below 0 is the last
	Operator      string
	Variable      string
	Timers, Whole bool
	Where, Format string
}

// Output is the tables as text, or with Save the checkpoint.
type Output struct {
	Text  string
	Empty bool   // the checkpoint holds no state and no timers
	Err   string // what was asked for is not there
}

// recording is what is kept of the run.
type recording struct {
	Options
	isOfSpark   bool
	partitions  int
	first, last int64 // ids of committed batches; last is below first if none ran
	snapshots   map[int64]*record.Snapshot
	batches     []stepBatch // for Changes and Progress
	final       func() (*record.Snapshot, error)

	snapshot  func(batch int64) (*record.Snapshot, error) // the state after it, or for -1 at the end
	partition func(stage int, keyType *value.Type, c record.Cell) value.Value
}

type stepBatch struct {
	rowsIn, rowsOut, late []int // by stage
	number                int
	offsets               []string // of a real checkpoint
	*record.Batch
}

func (r *recording) add(step int, b *record.Batch) {
	if !b.Committed() {
		return
	}
	if r.last < 0 {
		r.first = b.ID
	}
	r.last = b.ID
	if b.ID == r.Batch || r.Mode == Diff && b.ID == r.Other {
		r.snapshots[b.ID], _ = r.final() // the query has started
	}
	if r.Mode != Changes && r.Mode != Progress || r.Batch >= 0 && b.ID != r.Batch {
		return
	}
	light := *b
	light.Stages = slices.Clone(b.Stages)
	kept := stepBatch{number: step, Batch: &light}
	for i, s := range b.Stages {
		kept.rowsIn = append(kept.rowsIn, len(s.Input))
		kept.rowsOut = append(kept.rowsOut, len(s.Output))
		kept.late = append(kept.late, len(s.Late))
		light.Stages[i] = (record.StageBatch{StateRows: s.StateRows, Timers: s.Timers})
		if r.Mode == Changes {
			light.Stages[i].Changes = s.Changes
		}
	}
	r.batches = append(r.batches, kept)
}

func (r *recording) recorded(batch int64) (*record.Snapshot, error) {
	switch s := r.snapshots[batch]; {
	case batch < 0:
		return r.final()
	case s != nil:
		return s, nil
	case r.last < 0:
		return nil, fmt.Errorf("there is no batch %d: the scenario committed none", batch)
	case r.first == r.last:
		return nil, fmt.Errorf("there is no batch %d; the scenario has only batch %d", batch, r.last)
	default:
		return nil, fmt.Errorf("there is no batch %d; the scenario has batches %d to %d", batch, r.first, r.last)
	}
}

func (r *recording) render(s *record.Snapshot) (string, error) {
	stages, err := r.stages(s)
	if err != nil {
		return "", err
	}
	var tables []*table
	switch r.Mode {
	case Metadata:
		tables = []*table{r.metadata(s, stages)}
	case Progress:
		tables = []*table{r.progress(stages)}
	default:
		tables, err = r.stateTables(s, stages)
	}
	if err == nil && r.Where != "" {
		tables, err = filter(tables, r.Where)
	}
	if err != nil {
		return "", err
	}
	return write(tables, r.Format), nil
}

// stages returns the positions of the stages that -operator selects.
func (r *recording) stages(s *record.Snapshot) (selected []int, err error) {
	var names []string
	for i, stage := range s.Stages {
		if !stage.Keyed() {
			continue
		}
		names = append(names, fmt.Sprintf("%s (%d)", stage.Name, i))
		if r.Operator == "" || r.Operator == stage.Name || r.Operator == strconv.Itoa(i) {
			selected = append(selected, i)
		}
	}
	if selected == nil {
		err = diag.Listing("operator", r.Operator, names)
	}
	return selected, err
}

func init() {
	gob.Register(Task{})
	gob.Register(Output{})
}

// Task runs a case, and replies with the Output that the options ask for. If the
// run stops early, the reply's result says why.
type Task struct {
	Case    suite.Case
	Options Options
}

// Subject returns the case.
func (t Task) Subject() suite.Case { return t.Case }

// Do runs the case.
func (t Task) Do(ctx context.Context, l *run.Loader) run.Reply {
	r := t.Case.Result()
	p := l.Plan(t.Case, r)
	if p == nil {
		return run.Reply{Result: r}
	}
	if p.Query.Job != nil && (t.Options.Mode == Changes || t.Options.Mode == Progress) {
		return run.Reply{Result: r, Output: Output{Err: errNoHistoryOfJob}}
	}
	rec := newRecording(p, t.Options)
	var out Output
	playing := run.Playing{Options: play.Options{Observe: true, Watch: rec.add, Progress: &l.Progress}}
	if p.Query.Job != nil {
		playing.Backend = l.Jobs(t.Case.File.Root)
	}
	playing.BeforeReruns = func() { // while a job's checkpoints are still there
		var err error
		if out, err = rec.output(); err != nil {
			out = Output{Err: err.Error()}
		}
	}
	run.Play(ctx, p, playing, r)
	return run.Reply{Result: r, Output: out}
}

const errNoHistoryOfJob = "-changes and -progress cannot be shown for a job; use -batch and -diff"

func newRecording(p *plan.Plan, o Options) *recording {
	rec := &recording{Options: o, partitions: p.Scenario.Partitions, last: -1, snapshots: map[int64]*record.Snapshot{}}
	rec.final = func() (*record.Snapshot, error) {
		if p.Scope.View == nil {
			return nil, errors.New("the query did not start, so it has no state")
		}
		view, err := p.Scope.View()
		if err != nil {
			return nil, err
		}
		return view.Snapshot(), nil
	}
	rec.snapshot = rec.recorded
	rec.partition = func(_ int, keyType *value.Type, c record.Cell) value.Value {
		return number(query.Partition(c.Key, keyType, rec.partitions))
	}
	return rec
}

func (r *recording) output() (Output, error) {
	s, err := r.snapshot(r.Batch)
	if err != nil {
		return Output{}, err
	}
	if r.Mode == Save {
		if err := checkpoint.CheckTexts(s); err != nil {
			return Output{}, err
		}
		holds := func(s record.StageSnapshot) bool { return len(s.Cells)+len(s.Timers) > 0 }
		return Output{Text: string(checkpoint.Marshal(s)), Empty: !slices.ContainsFunc(s.Stages, holds)}, nil
	}
	text, err := r.render(s)
	return Output{Text: text}, err
}
