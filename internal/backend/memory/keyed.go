package memory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/value"
)

// keyedOperator is Spark's transformWithState: a stage with state and timers
// for each key. It calls the processor, and is the proc.Host that the processor
// calls back.
type keyedOperator struct {
	*query.Processor
	code       *runningCode
	processor  proc.Processor // code, within the rules of group state and any disturbances
	store      *store
	reader     *query.RowReader
	initial    []value.Value // for batch 0
	collecting bool          // this is the Init that only collects declarations
	recording  bool
	converts   bool
	afterKeyed bool // its rows come from processors
	reshaped   bool // see Disturbances
	descending bool // keys are called from the last to the first

	// The running batch.
	batch       *record.Batch
	part        *record.StageBatch
	instance    proc.Instance
	options     proc.Options
	declared    []string
	initialKeys []*entry // that get a call even without rows

	// The running callback.
	callback string
	current  *entry
	err      error

	// Kept between batches only to spare allocations.
	grouping          uint64
	groups            []group
	sorter            groupSorter
	owners            []*entry
	admitted, grouped []value.Value
	emitted           int
}

func newKeyedOperator(s *query.Processor, recording bool) *keyedOperator {
	code := &runningCode{s.Code, s.Definition.IsUsers()}
	r := &keyedOperator{
		Processor:  s,
		code:       code,
		processor:  withRules(s, code),
		store:      newStore(),
		reader:     s.Reader(0),
		recording:  recording,
		converts:   s.Converts(),
		afterKeyed: s.AfterProcessors(),
	}
	for _, v := range s.Variables {
		r.store.add(v)
	}
	return r
}

// A phase is one numbered item of "A micro-batch" in docs/semantics.md.
type phase func(*keyedOperator) error

var (
	rowPhases = []phase{
		(*keyedOperator).convertInput,
		(*keyedOperator).open,
		(*keyedOperator).handleInitial,
		(*keyedOperator).handleInput,
	}
	timePhases = []phase{
		(*keyedOperator).handleTimers,
		(*keyedOperator).handleBatchEnd,
	}
	closingPhases = []phase{
		(*keyedOperator).close,
	}
)

func (r *keyedOperator) process(b *record.Batch, part *record.StageBatch) error {
	return r.runPhases(b, part, rowPhases, timePhases, closingPhases)
}

// commit keeps the batch's writes, and then removes what has outlived its TTL.
func (r *keyedOperator) commit() []record.Change {
	changes := r.store.commit(r.recording)
	return r.store.sweep(changes, r.recording)
}

func (r *keyedOperator) rollback() { r.store.rollback() }

func (r *keyedOperator) held() (stateRows, timers int) { return r.store.held() }

// convertInput gives the rows of other stages this stage's input type.
func (r *keyedOperator) convertInput() error {
	if !r.converts {
		return nil
	}
	rows := make([]value.Value, len(r.part.Input))
	for i, row := range r.part.Input {
		var err error
		if rows[i], err = value.Project(row, r.Input); err != nil {
			return fmt.Errorf("cannot take row %s from the stage before: %w", value.Brief(row), err)
		}
	}
	r.part.Input = rows
	return nil
}

func (r *keyedOperator) handleInitial() error {
	r.initialKeys = nil
	if r.batch.ID != 0 || len(r.initial) == 0 {
		return nil
	}
	groups, err := r.group(r.initial, query.NewRowReader(r.KeyNames, r.Stage), nil)
	if err != nil {
		return err
	}
	r.prepareGroups(proc.InitialCall, groups)
	for _, g := range groups {
		for _, row := range r.rowsOf(g) {
			r.enter(callInitial, g.entry)
			if err := r.leave(r.instance.Initial(g.entry.key, row), 0); err != nil {
				return err
			}
		}
		if r.Groups != proc.NoGroups {
			r.initialKeys = append(r.initialKeys, g.entry)
		}
	}
	return nil
}

func (r *keyedOperator) handleInput() error {
	rows, err := r.dropLate(r.part.Input)
	if err != nil || len(rows)+len(r.initialKeys) == 0 {
		return err
	}
	groups, err := r.group(rows, r.reader, r.initialKeys)
	if err != nil {
		return err
	}
	r.prepareGroups(proc.InputCall, groups)
	r.part.Output = slices.Grow(r.part.Output, r.emitted)
	if r.recording {
		r.part.Calls = slices.Grow(r.part.Calls, len(groups))
	}
	for _, g := range groups {
		rows := r.rowsOf(g)
		r.enter(callInput, g.entry)
		if err := r.leave(r.instance.Input(g.entry.key, rows), len(rows)); err != nil {
			return err
		}
	}
	r.emitted = min(len(r.part.Output), len(rows))
	return nil
}

// dropLate returns the rows that are after the late watermark. Only event time has late rows.
func (r *keyedOperator) dropLate(rows []value.Value) ([]value.Value, error) {
	if r.Query.Time != proc.EventTime || !r.Watermarked || r.IsDoFn {
		return rows, nil
	}
	watermark := r.Times().LateWatermark
	kept := r.admitted[:0]
	for _, row := range rows {
		if r.afterKeyed {
			if _, has := r.reader.EventTime(row); !has {
				return nil, fmt.Errorf("the stage before emitted row %s, which has no field %q for its event time",
					query.BriefRow(row), r.EventTime)
			}
		}
		switch late := r.reader.IsLate(row, watermark); {
		case late && r.afterKeyed:
			return nil, errEmittedLate(row, watermark)
		case late && !r.options.TakeLateRows:
			r.part.Late = append(r.part.Late, row)
		default:
			kept = append(kept, row)
		}
	}
	r.admitted = kept
	return kept, nil
}

func errEmittedLate(row value.Value, watermark int64) error {
	return fmt.Errorf("the stage before emitted row %s, which is older than the watermark %s; Spark fails such a query",
		query.BriefRow(row), value.FormatInstant(watermark))
}

// handleTimers fires the timers that are due now. Each stays listed until its
// callback returns, and none that a callback sets or deletes changes the list.
func (r *keyedOperator) handleTimers() error {
	if r.IsDoFn {
		return r.fireFamilies()
	}
	limit := r.batch.Clock
	if r.Query.Time == proc.EventTime {
		limit = r.Times().Watermark
	}
	isTimeout := r.Groups != proc.NoGroups
	if isTimeout {
		limit--
	}
	due := r.store.due(limit)
	slices.SortFunc(due, func(a, b timer) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return r.orderEntries(a.entry, b.entry)
	})
	r.prepareTimers(due)
	for _, t := range due {
		if isTimeout { // its call may leave it in place
			r.store.removeTimer(t.entry, t.at, record.TimerFired)
		}
		r.enter(callTimer, t.entry)
		if err := r.leave(r.instance.Timer(t.entry.key, t.at), 0); err != nil {
			return err
		}
		if !isTimeout {
			r.store.removeTimer(t.entry, t.at, record.TimerFired)
		}
	}
	return nil
}

func (r *keyedOperator) handleBatchEnd() error {
	if !r.options.EveryKey {
		return nil
	}
	for _, e := range r.store.sortedBy(r.orderEntries) {
		if !r.store.holdsState(e) {
			continue
		}
		r.enter(callBatchEnd, e)
		if err := r.leave(r.instance.BatchEnd(e.key), 0); err != nil {
			return err
		}
	}
	return nil
}
