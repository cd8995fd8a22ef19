package engine

import (
	"errors"
	"fmt"

	"github.com/twsrun/twsrun/internal/proc"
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
)

// Step is one thing that happens to a query. Its rows have the input type of
// the first stage.
type Step struct {
	Kind     StepKind
	Rows     []value.Value
	Crash    bool // lose the commit once, restart, and run the batch again
	At       int64
	Relative bool // At is added to the current time
	Writes   []Write
	Query    *Query
}

// Seed is what a query starts from.
type Seed struct {
	Checkpoint       *Snapshot
	Initial          []value.Value
	Clock, Watermark int64
	Writes           []Write
}

// Options say what is recorded, and how a run is disturbed in ways that Spark
// may disturb it and that a correct processor does not notice.
type Options struct {
	Record bool // keep Calls and Changes

	Retry   bool                                       // run every batch twice
	Scatter bool                                       // keys in reverse order, over several copies of the processor
	Recode  func(value.Value, *value.Type) value.Value // applied to all that is stored
	Feed    func(stage int) []value.Value              // replaces the input of each stage after the first

	// Cut splits a batch's rows into several batches. They all run with the
	// times of the whole, and timers wait for the last.
	Cut func(rows []value.Value) [][]value.Value
}

// Engine runs one query. It is for one goroutine.
type Engine struct {
	options  Options
	query    *Query
	stages   []*stageRun
	initial  []value.Value
	warnings []string

	// These are in the checkpoint.
	batchID                  int64
	watermark, nextWatermark int64

	clock   int64
	reached int64 // where the rows of the committed batches put the watermark
	ran     bool  // a batch ran, or state was written, since the last start
}

// Start returns an engine that has run no batch yet.
func Start(q *Query, seed Seed, o Options) (*Engine, error) {
	e := &Engine{options: o, initial: seed.Initial}
	from := seed.Checkpoint
	if from == nil {
		from = &Snapshot{Clock: seed.Clock, Watermark: seed.Watermark, NextWatermark: seed.Watermark}
	}
	if err := e.restore(q, from); err != nil {
		return nil, err
	}
	if len(seed.Writes) > 0 {
		return e, e.write(seed.Writes)
	}
	return e, nil
}

// Do takes one step, and hands each micro-batch to emit as it ends. After an
// error the failed batch is rolled back, and the query stands as after a restart.
func (e *Engine) Do(s Step, emit func(*Batch)) error {
	switch s.Kind {
	case BatchStep, ArrivalStep:
		if s.Kind == ArrivalStep {
			if err := e.setClock(s); err != nil {
				return err
			}
		}
		return e.dataStep(s, emit)
	case ClockStep:
		if err := e.setClock(s); err != nil {
			return err
		}
		if e.query.Time == proc.ProcessingTime && e.query.NoDataBatches && e.ran {
			return e.attempt(nil, noData, emit)
		}
		return nil
	case WatermarkStep:
		if err := e.setWatermark(s); err != nil {
			return err
		}
		return e.attempt(nil, noData, emit)
	case SetStep:
		return e.write(s.Writes)
	default:
		return e.restart(s.Query)
	}
}

func (e *Engine) dataStep(s Step, emit func(*Batch)) error {
	if e.options.Cut != nil && len(s.Rows) > 1 {
		pieces := e.options.Cut(s.Rows)
		for _, piece := range pieces[:len(pieces)-1] {
			if err := e.batch(piece, partial, emit); err != nil {
				return err
			}
		}
		s.Rows = pieces[len(pieces)-1]
	}
	if s.Crash {
		if err := e.batch(s.Rows, lost, emit); err != nil {
			return err
		}
		if err := e.restart(nil); err != nil {
			return err
		}
	}
	if err := e.attempt(s.Rows, 0, emit); err != nil {
		return err
	}
	if e.query.NoDataBatches && e.nextWatermark > e.watermark && e.query.OutputMode != proc.Complete {
		return e.attempt(nil, noData, emit)
	}
	return nil
}

func (e *Engine) attempt(rows []value.Value, mode batchMode, emit func(*Batch)) error {
	if e.options.Retry {
		if err := e.batch(rows, mode|lost, emit); err != nil {
			return err
		}
	}
	return e.batch(rows, mode, emit)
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

func (e *Engine) setClock(s Step) error {
	to, err := s.Target("clock", e.clock, e.clock)
	if err == nil {
		e.clock = to
	}
	return err
}

func (e *Engine) setWatermark(s Step) error {
	if e.query.Time != proc.EventTime {
		return fmt.Errorf("a watermark needs the time mode event, not %s", e.query.Time)
	}
	to, err := s.Target("watermark", e.nextWatermark, e.watermark)
	e.nextWatermark = max(e.nextWatermark, to)
	return err
}

// restart resumes from the checkpoint, with q if that is not nil. If q cannot
// read the checkpoint, the old query stays.
func (e *Engine) restart(q *Query) error {
	e.ran = false
	if q != nil {
		return e.restore(q, e.Snapshot())
	}
	for _, s := range e.query.Stages {
		if _, _, err := s.declare(); err != nil {
			return err
		}
	}
	return nil
}

// Status is where a query stands between batches.
type Status struct {
	Query            *Query
	NextBatch        int64
	Clock, Watermark int64
	NextWatermark    int64
	Ran              bool // since the last start
}

// Status returns where the query stands.
func (e *Engine) Status() Status {
	return Status{e.query, e.batchID, e.clock, e.watermark, e.nextWatermark, e.ran}
}

// Warnings returns what restarts have warned of since the last call.
func (e *Engine) Warnings() []string {
	warnings := e.warnings
	e.warnings = nil
	return warnings
}
