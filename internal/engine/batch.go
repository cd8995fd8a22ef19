package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

type batchMode uint8

const (
	noData  batchMode = 1 << iota
	lost              // the commit is lost
	partial           // more of the batch is to come; see Options.Cut
)

// batch runs one micro-batch through all stages, and commits it unless it
// fails or is to be lost.
func (e *Engine) batch(rows []value.Value, mode batchMode, emit func(*Batch)) error {
	b := &Batch{
		ID: e.batchID, Query: e.query, NoData: mode&noData != 0, Stages: make([]StageBatch, len(e.stages)),
		Times:         proc.Times{Clock: e.clock, Watermark: e.nextWatermark, LateWatermark: e.watermark},
		NextWatermark: e.nextWatermark,
	}
	for i, r := range e.stages {
		if i > 0 && e.options.Feed != nil {
			rows = e.options.Feed(i)
		}
		var initial []value.Value
		if b.ID == 0 && i == e.query.InitialStage() {
			initial = e.initial
		}
		if b.Err = r.run(b, &b.Stages[i], initial, rows, mode); b.Err != nil {
			break
		}
		rows = b.Stages[i].Output
	}
	b.Lost = mode&lost != 0 && b.Err == nil
	for i, r := range e.stages {
		if b.Committed() {
			b.Stages[i].Changes = r.store.commit(e.options.Record)
			b.Stages[i].Changes = r.store.sweep(b.Stages[i].Changes, e.options.Record)
		} else {
			r.store.rollback()
		}
		if b.Err != nil {
			b.Stages[i] = StageBatch{Input: b.Stages[i].Input}
		}
		b.Stages[i].StateRows, b.Stages[i].Timers = r.store.rows(), r.store.timerCount
	}
	if e.ran = b.Committed(); e.ran {
		if first := e.stages[0]; e.query.AutoWatermark && first.newest > max(b.Watermark, e.reached)+e.query.Delay {
			e.reached, b.Mover = first.newest-e.query.Delay, first.newestRow
		}
		if e.batchID++; mode&partial == 0 {
			b.NextWatermark = max(b.Watermark, e.reached)
			e.watermark, e.nextWatermark = b.Watermark, b.NextWatermark
		}
	}
	emit(b)
	return b.Err
}

// run is one stage's part of a micro-batch.
func (r *stageRun) run(b *Batch, record *StageBatch, initial, rows []value.Value, mode batchMode) error {
	r.times, r.record, r.newest = b.Times, record, math.MinInt64
	r.store.begin(b.Clock)
	record.Input = rows
	return r.guard(func() error {
		if err := r.convertInput(); err != nil {
			return err
		}
		for range r.copies {
			instance, err := r.open()
			if err != nil {
				return err
			}
			r.instances = append(r.instances, instance)
		}
		if err := r.handleInitial(initial); err != nil {
			return err
		}
		if err := r.handleInput(); err != nil {
			return err
		}
		if mode&partial != 0 {
			return r.close()
		}
		if err := r.handleTimers(); err != nil {
			return err
		}
		if err := r.handleBatchEnd(); err != nil {
			return err
		}
		return r.close()
	})
}

// convertInput gives the rows of the stage before this stage's input type.
func (r *stageRun) convertInput() error {
	if !r.downstream {
		return nil
	}
	rows := make([]value.Value, len(r.record.Input))
	for i, row := range r.record.Input {
		var err error
		if rows[i], err = value.Project(row, r.Input); err != nil {
			return fmt.Errorf("cannot take row %s from the stage before: %w", value.Brief(row), err)
		}
	}
	r.record.Input = rows
	return nil
}

func (r *stageRun) handleInitial(rows []value.Value) error {
	if len(rows) == 0 {
		return nil
	}
	groups, err := r.group(rows)
	if err != nil {
		return err
	}
	for _, g := range groups {
		for _, row := range r.rowsOf(g) {
			if err := r.leave(r.enter(callInitial, g.entry).Initial(g.entry.key, row), 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *stageRun) handleInput() error {
	rows, err := r.admit(r.record.Input)
	if err != nil || len(rows) == 0 {
		return err
	}
	groups, err := r.group(rows)
	if err != nil {
		return err
	}
	r.record.Output = slices.Grow(r.record.Output, r.emitted)
	if r.recording {
		r.record.Calls = slices.Grow(r.record.Calls, len(groups))
	}
	for _, g := range groups {
		rows := r.rowsOf(g)
		if err := r.leave(r.enter(callInput, g.entry).Input(g.entry.key, rows), len(rows)); err != nil {
			return err
		}
	}
	r.emitted = min(len(r.record.Output), len(rows))
	return nil
}

// admit drops the late rows and notes the newest event time.
func (r *stageRun) admit(rows []value.Value) ([]value.Value, error) {
	if r.Query.Time != proc.EventTime {
		return rows, nil
	}
	kept := r.admitted[:0]
	for _, row := range rows {
		t, ok := r.reader.Time(row)
		switch late := ok && t <= r.times.LateWatermark; {
		case !ok && r.needsTime:
			return nil, fmt.Errorf("row %s has no event time in field %q, which the query names as its event time", briefRow(row), r.EventTime)
		case late && r.downstream:
			return nil, fmt.Errorf("the stage before emitted row %s, which is older than the watermark %s; Spark fails such a query",
				briefRow(row), value.FormatInstant(r.times.LateWatermark))
		case late && !r.options.TakeLateRows:
			r.record.Late = append(r.record.Late, row)
		default:
			kept = append(kept, row)
		}
		if ok && t > r.newest {
			r.newest, r.newestRow = t, row
		}
	}
	r.admitted = kept
	return kept, nil
}

// handleTimers fires the timers that are due now. Each stays listed until its
// callback returns, and none that a callback sets or deletes changes the list.
func (r *stageRun) handleTimers() error {
	limit := r.times.Clock
	if r.Query.Time == proc.EventTime {
		limit = r.times.Watermark
	}
	due := r.store.due(limit)
	slices.SortFunc(due, func(a, b timer) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return r.order * compareEntries(a.entry, b.entry)
	})
	for _, t := range due {
		if err := r.leave(r.enter(callTimer, t.entry).Timer(t.entry.key, t.at), 0); err != nil {
			return err
		}
		r.store.removeTimer(t.entry, t.at, TimerFired)
	}
	return nil
}

func (r *stageRun) handleBatchEnd() error {
	if !r.options.EveryKey {
		return nil
	}
	entries := r.store.sorted()
	if r.order < 0 {
		slices.Reverse(entries)
	}
	for _, e := range entries {
		if !r.store.holdsState(e) {
			continue
		}
		if err := r.leave(r.enter(callBatchEnd, e).BatchEnd(e.key), 0); err != nil {
			return err
		}
	}
	return nil
}
