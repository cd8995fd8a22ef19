package harness

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/value"
)

// Peek returns what a key holds in a state variable as the processor would see
// it now, or the zero value and false. T is the value's type for value state,
// a slice for list state and a map for map state:
//
//	count, ok, err := harness.Peek[int64](h, "count", "alice")
//	words, ok, err := harness.Peek[map[string]int64](h, "frequencies", "alice")
func Peek[T, K, I, O any](h *Harness[K, I, O], variable string, key any) (x T, ok bool, err error) {
	w, _, err := h.address(variable, key)
	if err != nil {
		return x, false, err
	}
	codec, err := value.CodecOf(reflect.TypeFor[T](), value.ForRows)
	if err != nil {
		return x, false, err
	}
	v, err := value.Coerce(h.engine.View().Get(w.Stage, w.Variable, w.Key), codec.Type)
	if err == nil {
		err = value.Decode(codec, v, &x, nil)
	}
	if err != nil {
		return x, false, fmt.Errorf("state variable %q does not hold a %T: %w", variable, x, err)
	}
	return x, !v.IsNull(), nil
}

// Update replaces what a key holds in a state variable: a value, a slice for
// list state, or a map for map state. A TTL counts from the current clock.
func (h *Harness[K, I, O]) Update(variable string, key, x any) error {
	w, t, err := h.address(variable, key)
	if err != nil {
		return err
	}
	if w.Value, err = value.FromGo(x); err == nil {
		w.Value, err = value.Coerce(w.Value, t)
	}
	if err != nil {
		return fmt.Errorf("state variable %q: %w", variable, err)
	}
	_, err = h.do(record.Step{Kind: record.SetStep, Writes: []record.Write{w}})
	return err
}

// Delete removes what a key holds in a state variable.
func (h *Harness[K, I, O]) Delete(variable string, key any) error {
	return h.Update(variable, key, nil)
}

func (h *Harness[K, I, O]) address(variable string, key any) (w record.Write, t *value.Type, err error) {
	stage, v, err := h.query.Find(variable)
	if err != nil {
		return w, nil, err
	}
	w = record.Write{Stage: stage, Variable: v.Name}
	w.Key, err = encodeKey(key, h.query.Stages[stage])
	return w, query.WholeType(v), err
}

// Timers returns a key's timers in the first stage, earliest first.
func (h *Harness[K, I, O]) Timers(key K) ([]time.Time, error) {
	stage := h.firstKeyed()
	if !stage.Keyed() {
		return nil, nil
	}
	k, err := encodeKey(key, stage)
	if err != nil {
		return nil, err
	}
	var times []time.Time
	for _, at := range h.engine.View().Timers(stage.Position, k) {
		times = append(times, value.Instant(at))
	}
	return times, nil
}

// SetTimers replaces a key's timers in the first stage.
func (h *Harness[K, I, O]) SetTimers(key K, times ...time.Time) error {
	stage := h.firstKeyed()
	if !stage.Keyed() {
		return errors.New("no stage has a key")
	}
	k, err := encodeKey(key, stage)
	if err != nil {
		return err
	}
	w := record.Write{Stage: stage.Position, Key: k}
	for _, t := range times {
		w.Timers = append(w.Timers, t.UnixMilli())
	}
	_, err = h.do(record.Step{Kind: record.SetStep, Writes: []record.Write{w}})
	return err
}

// StateRows returns how many values, list elements and map entries are held.
func (h *Harness[K, I, O]) StateRows() int {
	rows, _ := h.engine.View().Held()
	return rows
}

// Snapshot returns the state, timers, clock, watermark and batch id as a
// checkpoint file, for [Restore] or a scenario's seed. A checkpoint holds
// strings as UTF-8, so keep any other bytes in a []byte.
func (h *Harness[K, I, O]) Snapshot() []byte { return checkpoint.Marshal(h.engine.Snapshot()) }

// Warnings returns what [Restore] found doubtful, such as a renamed
// state field whose data is lost.
func (h *Harness[K, I, O]) Warnings() []string { return slices.Clone(h.warnings) }
