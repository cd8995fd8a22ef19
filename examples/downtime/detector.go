// Package downtime reports devices whose heartbeats have stopped.
package downtime

import (
	"errors"
	"slices"
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("device-downtime", &Detector{Silence: time.Minute}) }

// Detector emits an outage for each gap of more than Silence after a heartbeat.
//
// Heartbeats come out of order, so a gap may still be filled. Each heartbeat is
// therefore kept, with a timer, until the watermark has passed the time by
// which the next was due. Only then is a gap certain.
type Detector struct {
	Silence time.Duration `json:"silence"`

	pending tws.MapState[time.Time, bool]
}

// Heartbeat is an input row.
type Heartbeat struct {
	At time.Time `json:"at"`
}

// Outage is an output row.
type Outage struct {
	Device   string    `json:"device"`
	LastSeen time.Time `json:"lastSeen"`
}

// Setup checks the params and the query.
func (p *Detector) Setup(q tws.Query) error {
	if q.Time != tws.EventTime || p.Silence <= 0 {
		return errors.New("device-downtime needs time: event, and a positive silence")
	}
	return nil
}

// Init declares the heartbeats that are not judged yet.
func (p *Detector) Init(h *tws.Handle) error {
	p.pending = tws.Map[time.Time, bool](h, "pending")
	return nil
}

// HandleInputRows keeps the heartbeats. The engine has dropped the late ones.
func (p *Detector) HandleInputRows(c *tws.Context[string, Outage], beats []Heartbeat) error {
	for _, beat := range beats {
		p.pending.Put(beat.At, true)
		c.SetTimer(beat.At.Add(p.Silence))
	}
	return nil
}

// HandleExpiredTimer judges the heartbeat whose successor was due by now.
func (p *Detector) HandleExpiredTimer(c *tws.Context[string, Outage], due time.Time) error {
	beat := due.Add(-p.Silence)
	p.pending.Remove(beat)
	followed := slices.ContainsFunc(slices.Collect(p.pending.Keys()), func(t time.Time) bool {
		return t.After(beat) && !t.After(due)
	})
	if !followed {
		c.Emit(Outage{Device: c.Key(), LastSeen: beat})
	}
	return nil
}
