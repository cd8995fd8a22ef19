package memory

import (
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/value"
)

// Disturbances are things that Spark is free to do to a run, and that a correct
// processor does not notice. Each wraps a part of the engine, so the batch loop
// knows none of them.
type Disturbances struct {
	// Retries is how often every batch is run and thrown away, before it is run for good.
	Retries int
	// Move runs every batch as in a new process.
	Move bool
	// Scatter calls the keys in reverse order, over two copies of the processor.
	Scatter bool
	// Reshape gives a guest frames of one row, and timers and the entries of maps in reverse.
	Reshape bool
	// Recode is applied to every value that is stored.
	Recode func(value.Value, *value.Type) value.Value
	// Feed replaces the input of each keyed stage that reads another stage.
	Feed func(stage int) []value.Value
	// Cut splits a batch's rows into several batches. They all run with the
	// times of the whole, and timers wait for the last.
	Cut func(record.Rows) []record.Rows
	// Fields is told of the fields of a processor that a batch has changed, which the next will not see.
	Fields func(stage *query.Stage, changed []string)
}

// A batchFunc runs the micro-batch of a trigger.
type batchFunc func(trigger, func(*record.Batch)) error

// batchesOf returns what runs the batches of e.
func (d Disturbances) batchesOf(e *Engine) batchFunc {
	run := e.batch
	for range d.Retries {
		run = e.retrying(run)
	}
	if d.Move {
		run = e.moving(run)
	}
	if d.Cut != nil {
		run = e.cutting(d.Cut, run)
	}
	return run
}

func (d Disturbances) applyTo(op *keyedOperator) operator {
	op.reshaped = d.Reshape
	if d.Fields != nil {
		op.processor = watched{op.processor, func(changed []string) { d.Fields(op.Stage, changed) }}
	}
	if d.Recode != nil {
		op.processor = recoded{op.processor, d.Recode}
	}
	if d.Scatter {
		op.processor = scattered{op.processor}
		op.descending = true
	}
	if d.Feed != nil && op.ReadsStage() {
		return fed{op, d.Feed}
	}
	return op
}

func (e *Engine) retrying(run batchFunc) batchFunc {
	return func(t trigger, emit func(*record.Batch)) error {
		if err := e.loseBatch(t, emit); err != nil {
			return err
		}
		return run(t, emit)
	}
}

func (e *Engine) moving(run batchFunc) batchFunc {
	return func(t trigger, emit func(*record.Batch)) error {
		if err := e.loseMemory(); err != nil {
			return err
		}
		return run(t, emit)
	}
}

func (e *Engine) cutting(cut func(record.Rows) []record.Rows, run batchFunc) batchFunc {
	return func(t trigger, emit func(*record.Batch)) error {
		if t.rows.Len() < 2 || t.crash { // a crash would forget how far the earlier pieces had come
			return run(t, emit)
		}
		pieces := cut(t.rows)
		last := len(pieces) - 1
		for _, piece := range pieces[:last] {
			if err := e.piece(piece, emit); err != nil {
				return err
			}
		}
		t.rows = pieces[last]
		return run(t, emit)
	}
}

// piece commits some rows of a batch. No timer fires, and the watermark stays.
func (e *Engine) piece(rows record.Rows, emit func(*record.Batch)) error {
	operators := slices.Clone(e.all)
	for _, op := range e.keyed {
		operators[op.Position] = rowsOnly{op}
	}
	for _, op := range e.joins {
		operators[op.Position] = unevicted{op}
	}
	b := e.begin(trigger{rows: rows})
	b.Err = e.process(b, operators)
	if b.Err != nil {
		e.rollback(b)
	} else {
		e.commit(b)
	}
	emit(b)
	return b.Err
}

// rowsOnly is an operator that stops before its timers.
type rowsOnly struct{ *keyedOperator }

func (op rowsOnly) process(b *record.Batch, part *record.StageBatch) error {
	return op.runPhases(b, part, rowPhases, closingPhases)
}

// unevicted is a join that stops before its eviction.
type unevicted struct{ *joinOperator }

func (op unevicted) process(b *record.Batch, part *record.StageBatch) error {
	return op.takeRows(b, part)
}

// fed is an operator whose input is replaced.
type fed struct {
	*keyedOperator
	feed func(stage int) []value.Value
}

func (op fed) process(b *record.Batch, part *record.StageBatch) error {
	part.Input = op.feed(op.Position)
	return op.keyedOperator.process(b, part)
}

// recoded is a processor whose writes pass through a function.
type recoded struct {
	proc.Processor
	recode func(value.Value, *value.Type) value.Value
}

func (p recoded) Open(host proc.Host) (proc.Instance, error) {
	return p.Processor.Open(&recodingHost{host, p.recode, map[int]*value.Type{}})
}

type recodingHost struct {
	proc.Host
	recode func(value.Value, *value.Type) value.Value
	types  map[int]*value.Type // by variable
}

func (h *recodingHost) Declare(v proc.Variable) int {
	id := h.Host.Declare(v)
	h.types[id] = v.Type
	return id
}

func (h *recodingHost) one(v int, x value.Value) value.Value {
	if v < 0 {
		return x // the declaration has failed
	}
	return h.recode(x, h.types[v])
}

func (h *recodingHost) all(v int, xs []value.Value) []value.Value {
	recoded := make([]value.Value, len(xs))
	for i, x := range xs {
		recoded[i] = h.one(v, x)
	}
	return recoded
}

func (h *recodingHost) Update(v int, x value.Value)     { h.Host.Update(v, h.one(v, x)) }
func (h *recodingHost) PutList(v int, xs []value.Value) { h.Host.PutList(v, h.all(v, xs)) }
func (h *recodingHost) Append(v int, xs ...value.Value) { h.Host.Append(v, h.all(v, xs)...) }
func (h *recodingHost) Put(v int, key, x value.Value)   { h.Host.Put(v, key, h.one(v, x)) }
