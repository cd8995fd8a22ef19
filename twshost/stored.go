package twshost

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/value"
)

// This file loads and saves what a key holds.

// load returns what the key holds, at the time that it is now.
func (r *Runner[K, I, O]) load(h Host[O], now Now, key value.Value) (*record.Snapshot, error) {
	if r.query.Time == proc.ProcessingTime && now.Clock.IsZero() {
		return nil, errors.New("processing time needs Now.Clock")
	}
	data, err := h.Load()
	held := &record.Snapshot{NextBatch: 1}
	if err == nil && len(data) > 0 {
		held, err = checkpoint.Parse(data)
	}
	if err == nil {
		err = checkOwner(held, key)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load what the key holds: %w", err)
	}
	held.Clock = max(held.Clock, min(now.Clock.UnixMilli(), value.MaxInstant))
	held.Watermark = max(held.Watermark, min(now.Watermark.UnixMilli(), value.MaxInstant))
	held.NextWatermark = held.Watermark
	return held, nil
}

// checkOwner finds a host that stores two keys in one place.
func checkOwner(held *record.Snapshot, key value.Value) error {
	var owners []value.Value
	for _, stage := range held.Stages {
		for _, c := range stage.Cells {
			owners = append(owners, c.Key)
		}
		for _, t := range stage.Timers {
			owners = append(owners, t.Key)
		}
	}
	for _, owner := range owners {
		if value.Compare(owner, key) != 0 {
			return fmt.Errorf("for key %s, the host gives what was saved for key %s", value.Brief(key), value.Brief(owner))
		}
	}
	return nil
}

func save[O any](h Host[O], held *record.Snapshot) error {
	stage := &held.Stages[0]
	if len(stage.Cells)+len(stage.Timers) == 0 {
		return h.Save(nil, time.Time{})
	}
	return h.Save(checkpoint.Marshal(held), firstDue(stage))
}

// firstDue returns when the first timer fires or the first TTL ends, or else the zero time.
func firstDue(stage *record.StageSnapshot) time.Time {
	first := int64(math.MaxInt64)
	for _, t := range stage.Timers {
		first = min(first, t.At)
	}
	for _, c := range stage.Cells {
		if c.Expires != 0 {
			first = min(first, c.Expires)
		}
	}
	if first == math.MaxInt64 {
		return time.Time{}
	}
	return value.Instant(max(first, 0))
}
