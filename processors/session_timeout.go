package processors

import (
	"fmt"
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("session-timeout", &SessionTimeout{Timeout: 10 * time.Second}) }

// SessionTimeout reports a key that has had no rows for Timeout on the clock.
type SessionTimeout struct {
	Timeout time.Duration `json:"timeout"`

	lastSeen tws.ValueState[time.Time]
}

// SessionEvent is the input of [SessionTimeout].
type SessionEvent struct {
	Value string `json:"value"`
}

// SessionResult is the output of [SessionTimeout].
type SessionResult struct {
	Key    string `json:"key"`
	Result string `json:"result"`
}

// Setup checks the params.
func (p *SessionTimeout) Setup(tws.Query) error {
	if p.Timeout <= 0 {
		return fmt.Errorf("timeout must be positive, not %v", p.Timeout)
	}
	return nil
}

// Init declares the value "lastSeen".
func (p *SessionTimeout) Init(h *tws.Handle) error {
	p.lastSeen = tws.Value[time.Time](h, "lastSeen")
	return nil
}

// HandleInputRows acknowledges each row and moves the key's one timer.
func (p *SessionTimeout) HandleInputRows(c *tws.Context[string, SessionResult], rows []SessionEvent) error {
	// The old timer is listed rather than computed from lastSeen, because a
	// restart may have changed the timeout since it was set.
	for _, old := range c.Timers() {
		c.DeleteTimer(old)
	}
	now := c.ProcessingTime()
	p.lastSeen.Update(now)
	c.SetTimer(now.Add(p.Timeout))
	for _, row := range rows {
		c.Emit(SessionResult{Key: c.Key(), Result: "received:" + row.Value})
	}
	return nil
}

// HandleExpiredTimer ends the session and leaves nothing behind.
func (p *SessionTimeout) HandleExpiredTimer(c *tws.Context[string, SessionResult], _ time.Time) error {
	p.lastSeen.Clear()
	c.Emit(SessionResult{Key: c.Key(), Result: "session-expired"})
	return nil
}
