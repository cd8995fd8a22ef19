package processors

import (
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("running-count", &RunningCount{}) }

// RunningCount counts the rows of each key, whatever their fields.
type RunningCount struct {
	// TTL forgets a key that has had no rows for this long. Zero is never.
	TTL time.Duration `json:"ttl"`

	count tws.ValueState[int64]
}

// Count is the output of [RunningCount].
type Count struct {
	Key   any   `json:"key"`
	Count int64 `json:"count"`
}

// InitialCount is the initial state of [RunningCount].
type InitialCount struct {
	Count int64 `json:"initial_count"`
}

// Init declares the value "count".
func (p *RunningCount) Init(h *tws.Handle) error {
	p.count = tws.Value[int64](h, "count", tws.TTL(p.TTL))
	return nil
}

// HandleInitialState starts a key's count.
func (p *RunningCount) HandleInitialState(_ *tws.Context[any, Count], row InitialCount) error {
	p.count.Update(row.Count)
	return nil
}

// HandleInputRows emits the new count, once however many rows there are.
func (p *RunningCount) HandleInputRows(c *tws.Context[any, Count], rows []tws.Row) error {
	count, _ := p.count.Get()
	count += int64(len(rows))
	p.count.Update(count)
	c.Emit(Count{Key: c.Key(), Count: count})
	return nil
}
