// Package twshost runs a processor of package tws outside tests and Spark: in a stream engine, or in a program that
// has a store of its own. A [Host] keeps what one key holds, and takes its output. Reading the input, committing
// offsets and waking keys are the program's affair.
//
// Each call is one micro-batch for one key, and is run by the engine that runs scenarios. So state, TTLs, timers,
// late rows and upgrades of state behave as they do there. Package hosttest checks a program that uses this one.
package twshost

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/twsrun/twsrun/internal/backend/memory"
	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/sparkversion"
	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/tws"
)

// A Host holds the state and timers of one key, and takes the output rows O of one call.
type Host[O any] interface {
	// Load returns what Save was last given for the key, or nothing.
	Load() ([]byte, error)
	// Save replaces that. Data is nil if the key holds nothing any more. Unless wake is zero, the program
	// must call [Runner.Run] for the key once time has reached it. Each wake replaces the one before.
	Save(data []byte, wake time.Time) error
	// Emit takes a row.
	Emit(row O) error
}

// Now says what time it is. Only the one that the query's time mode names must be given.
type Now struct {
	Clock     time.Time
	Watermark time.Time // rows at or before it are late

	_ struct{} // fields may be added
}

// A Runner calls a processor with keys K, input rows I and output rows O. It is for one goroutine at a time.
type Runner[K, I, O any] struct {
	query              *query.Query
	stage              *query.Processor
	key, input, output *value.Codec
	emptyRow           value.Value
}

// New calls the processor's Setup. The processor sees q as its query, and any field of q may be left out. The event
// time must be a field of I. Last is always true. WatermarkDelay moves nothing: only [Now] moves the watermark.
func New[K, I, O any](p tws.Processor[K, I, O], q tws.Query) (_ *Runner[K, I, O], err error) {
	r := &Runner[K, I, O]{stage: &query.Processor{Definition: proc.Definition(tws.Define(p))}}
	r.stage.Definition.Source().(interface{ SharePointers() }).SharePointers()
	rules, err := rulesOf(q)
	if err != nil {
		return nil, err
	}
	settings := query.Settings{
		Rules:      rules,
		Time:       string(cmp.Or(q.Time, tws.NoTime)),
		OutputMode: string(cmp.Or(q.OutputMode, tws.Append)),
	}
	r.query, err = memory.Compile(query.Spec{
		Settings: settings,
		Inputs:   []query.InputSpec{{EventTime: q.EventTime, Delay: q.WatermarkDelay.Milliseconds()}},
		Stages:   []query.StageSpec{{Key: q.Key, Kind: r.stage}},
	})
	if err != nil {
		return nil, err
	}
	r.key, _ = value.CodecOf(reflect.TypeFor[K](), value.ForRows) // compiling has checked these types
	r.input, _ = value.RowCodecOf(reflect.TypeFor[I](), value.ForInput)
	r.output, _ = value.RowCodecOf(reflect.TypeFor[O](), value.ForRows)
	r.emptyRow, _ = value.Encode(r.input, new(I), nil) // or else it is null
	switch {
	case q.Time != "" && q.Time != tws.NoTime && q.Time != tws.ProcessingTime && q.Time != tws.EventTime:
		return nil, fmt.Errorf("there is no time mode %q", q.Time)
	case r.stage.Options.EveryKey:
		return nil, errors.New("the processor calls CallEveryKey, and a host is asked about one key at a time")
	case q.Time == tws.EventTime && q.EventTime == "":
		return nil, errors.New("event time needs Query.EventTime, the field that holds each row's time")
	case q.EventTime != "" && r.input.Type.At(q.EventTime) == nil:
		return nil, fmt.Errorf("%s has no field %q for the event time", reflect.TypeFor[I](), q.EventTime)
	}
	return r, nil
}

func rulesOf(q tws.Query) (sparkversion.Rules, error) {
	version, versionErr := sparkversion.Parse(cmp.Or(q.SparkVersion, sparkversion.Default.String()))
	_, zoneErr := value.ParseZone(cmp.Or(q.TimeZone, "UTC"))
	return sparkversion.Rules{Version: version, ANSIOff: q.ANSIOff, TimeZone: q.TimeZone}, cmp.Or(versionErr, zoneErr)
}

// A Result tells of one call.
type Result[I any] struct {
	Late []I // the rows that were dropped, since they are behind the watermark

	_ struct{} // fields may be added
}

// Run gives the processor some rows of a key, and then fires the key's timers that are due. To wake a key, give no
// rows. Now must not go back from one call to the next.
//
// If the processor fails, the host is neither given rows nor asked to save. Otherwise Run calls Emit for each row, and
// then Save if anything has changed.
func (r *Runner[K, I, O]) Run(h Host[O], now Now, key K, rows ...I) (result Result[I], _ error) {
	encodedKey, err := value.Encode(r.key, &key, nil)
	if err != nil {
		return result, fmt.Errorf("cannot take the key: %w", err)
	}
	typed, err := r.rowsOf(encodedKey, rows)
	if err != nil {
		return result, err
	}
	before, err := r.load(h, now, encodedKey)
	if err != nil {
		return result, err
	}
	done, after, err := r.process(before, typed)
	if err != nil {
		return result, err
	}
	output, outputErr := decodeAll[O](r.output, done.Output())
	late, lateErr := decodeAll[I](r.input, done.Stages[0].Late)
	if err := cmp.Or(outputErr, lateErr); err != nil {
		return result, err
	}
	result.Late = late
	for _, row := range output {
		if err := h.Emit(row); err != nil {
			return result, err
		}
	}
	if after == nil {
		return result, nil
	}
	return result, save(h, after)
}

// process runs one batch. After is nil if that has changed nothing.
func (r *Runner[K, I, O]) process(
	before *record.Snapshot, rows []value.Value,
) (done *record.Batch, after *record.Snapshot, _ error) {
	options := memory.Options{Record: true, KeepsMemory: true}
	engine, err := memory.Start(r.query, record.StartState{Checkpoint: before}, options)
	if err != nil {
		return nil, nil, err
	}
	err = engine.Do(record.Step{Rows: record.Rows{rows}}, func(b *record.Batch) { done = b })
	if err != nil || len(done.Stages[0].Changes) == 0 {
		return done, nil, err
	}
	after = engine.Snapshot()
	return done, after, checkpoint.CheckTexts(after)
}

func decodeAll[T any](codec *value.Codec, rows []value.Value) (_ []T, err error) {
	typed := value.Typed[T]{Codec: codec}
	all := make([]T, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		all[i], err = typed.Decode(rows[i])
	}
	return all, err
}

func (r *Runner[K, I, O]) rowsOf(key value.Value, rows []I) (_ []value.Value, err error) {
	typed := make([]value.Value, len(rows))
	for i := range rows {
		if typed[i], err = r.rowOf(key, &rows[i]); err != nil {
			return nil, fmt.Errorf("cannot take row %d: %w", i, err)
		}
	}
	return typed, nil
}

// rowOf writes the key into the row's key fields, which the row need not have or fill in.
func (r *Runner[K, I, O]) rowOf(key value.Value, given *I) (value.Value, error) {
	row, err := value.Encode(r.input, given, nil)
	if err != nil || row.IsNull() {
		return row, cmp.Or(err, errors.New("it is nil"))
	}
	for i, name := range r.stage.Key {
		field := key
		if key.Kind() == value.Struct {
			field, _ = key.Field(r.stage.KeyNames[i])
		}
		if own, has := row.At(name); has {
			if empty, _ := r.emptyRow.At(name); value.Compare(own, empty) != 0 && value.Compare(own, field) != 0 {
				return row, fmt.Errorf("its field %s is %s, and the key is %s; name the key's fields in Query.Key",
					name, value.Brief(own), value.Brief(field))
			}
			row = value.Replace(row, name, field)
		} else {
			row = value.With(row, name, field)
		}
	}
	return value.Coerce(row, r.stage.Input)
}
