// Package record has what every back end takes and gives: steps go in, and batches, snapshots and
// views of state come out. It runs nothing and judges nothing.
package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record/sparkfolder"
	"github.com/twsrun/twsrun/internal/value"
)

// StepKind says what a Step does.
type StepKind uint8

// The kinds of step.
const (
	BatchStep     StepKind = iota // Rows as one micro-batch
	ClockStep                     // the clock to At
	WatermarkStep                 // the watermark to At
	SetStep                       // Writes
	RestartStep                   // stop and resume, with Query if that is set
	ArrivalStep                   // the clock to At, and there Rows as one micro-batch
	StartStep                     // start a job, unless it is running; then its inputs are known
	RunStep                       // run the batch job of Query to its end, with its Replaced inputs made anew
)

// Step is one thing that happens to a query. Each row has the type of its input.
type Step struct {
	Kind     StepKind
	Rows     Rows
	Written  Rows // the same rows as the scenario spells them, where it has them inline
	Crash    bool // lose the commit once, restart, and run the batch again
	At       int64
	Relative bool // At is added to the current time
	Writes   []Write
	Query    *query.Query
	Replaced []string
}

// StartState is what a query starts from.
type StartState struct {
	Checkpoint       *Snapshot
	Folders          []sparkfolder.Seed // for a job
	Initial          []value.Value
	Written          []value.Value // the initial rows as in Step
	Clock, Watermark int64
	Writes           []Write
}

// ErrTimeGoesBack is the cause of an error for a step into the past.
var ErrTimeGoesBack = errors.New("time never goes back")

// Target returns where the step moves a time that stands at now, and that may
// not fall below floor.
func (s Step) Target(what string, now, floor int64) (int64, error) {
	to := s.At
	if s.Relative {
		to += now
	}
	if to < floor {
		return 0, fmt.Errorf("the %s is at %s and cannot be set to %s: %w",
			what, value.FormatInstant(floor), value.FormatInstant(to), ErrTimeGoesBack)
	}
	if to > value.MaxInstant {
		return 0, fmt.Errorf("the %s cannot pass the year 9999", what)
	}
	return to, nil
}

// Write replaces one key's state in one variable, or all of its timers.
type Write struct {
	Stage    int
	Variable string // empty for timers
	Key      value.Value
	Value    value.Value // of the variable's WholeType; null deletes
	Timers   []int64
}

// Check returns an error if q could not hold what w writes.
func (w Write) Check(q *query.Query) error {
	if join, isJoin := q.Stages[w.Stage].Kind.(*query.Join); isJoin && w.Variable != "" {
		return w.checkSide(join)
	}
	stage, isProcessor := q.Stages[w.Stage].Kind.(*query.Processor)
	if !isProcessor {
		return fmt.Errorf("stage %s has no processor, so it has no timers or variables", q.Stages[w.Stage].Name)
	}
	if w.Variable == "" {
		if stage.IsDoFn {
			return errors.New("a DoFn's timers have a family and a tag, so write them as the state timer.FAMILY")
		}
		if stage.Query.Time == proc.NoTime {
			return proc.ErrNoTimers
		}
		return nil
	}
	v := stage.Variable(w.Variable)
	if v == nil {
		return fmt.Errorf("the running processor has no state variable %q", w.Variable)
	}
	if v.Kind != proc.ValueState && slices.ContainsFunc(w.Value.Items(), value.Value.IsNull) {
		return fmt.Errorf("state variable %q: a list element, map key or map value cannot be null", w.Variable)
	}
	return nil
}

func (w Write) checkSide(join *query.Join) error {
	side := join.SideOf(w.Variable)
	if side < 0 {
		return fmt.Errorf("the running join has no side %q", w.Variable)
	}
	for _, row := range w.Value.Items() {
		if row.Kind() != value.Struct {
			return fmt.Errorf("a join holds rows, and %s is not a row", value.Brief(row))
		}
		key, err := join.Reader(side).Key(row)
		if err != nil {
			return err
		}
		if value.Compare(key, query.WholeAsInt(w.Key)) != 0 {
			return fmt.Errorf("a row under the key %s has the key %s", value.Brief(w.Key), value.Brief(key))
		}
	}
	return nil
}

// Status is where a query stands between batches.
type Status struct {
	Query            *query.Query
	NextBatch        int64
	Clock, Watermark int64
	NextWatermark    int64
	Ran              bool     // since the last start
	Streams          []Stream // of a job
	Plan             Plan     // of a batch job's last step
}

// Stream is where one of a job's streaming queries stands, by Spark's own account.
type Stream struct {
	Name        string // that of its output
	Watermarked bool
	Watermark   int64
	Held        int // rows of state
}
