// Package fraud flags cards that are used too fast or in too many places.
package fraud

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() {
	tws.Register("card-velocity", &Velocity{Window: 10 * time.Minute, MaxPayments: 3, MaxCountries: 2, Memory: time.Hour})
}

// Velocity watches the payments of each card. It runs in processing time.
type Velocity struct {
	// A burst is the payments of a card with no pause of Window between them.
	Window      time.Duration `json:"window"`
	MaxPayments int           `json:"maxPayments"`
	// A country counts for Memory after the card's last payment there.
	MaxCountries int           `json:"maxCountries"`
	Memory       time.Duration `json:"memory"`

	burst     tws.ValueState[Burst]
	countries tws.MapState[string, int64] // cents spent
}

// Card is the grouping key. Card numbers are unique only within an issuer.
type Card struct {
	Issuer string `json:"issuer"`
	Number string `json:"card"`
}

// Payment is an input row.
type Payment struct {
	ID      string `json:"id"`
	Country string `json:"country"`
	Cents   int64  `json:"cents"`
}

// Burst is the state of a card that is in use.
type Burst struct {
	Since    time.Time `json:"since"`
	Payments int       `json:"payments"`
	Cents    int64     `json:"cents"`
}

// Alert names the payment that broke a rule.
type Alert struct {
	Card
	Payment string `json:"payment"`
	Rule    string `json:"rule"`
}

// Setup checks the params.
func (p *Velocity) Setup(tws.Query) error {
	if p.Window <= 0 || p.Memory <= 0 {
		return errors.New("window and memory must be positive, or no card is ever forgotten")
	}
	return nil
}

// Init declares the state. TTLs remove all of it, so no timer is needed.
func (p *Velocity) Init(h *tws.Handle) error {
	p.burst = tws.Value[Burst](h, "burst", tws.TTL(p.Window))
	p.countries = tws.Map[string, int64](h, "countries", tws.TTL(p.Memory))
	return nil
}

// HandleInputRows alerts once when a burst, or the set of countries, passes its limit.
func (p *Velocity) HandleInputRows(c *tws.Context[Card, Alert], payments []Payment) error {
	// Spark does not keep the order of rows within a batch.
	slices.SortFunc(payments, func(a, b Payment) int { return cmp.Compare(a.ID, b.ID) })
	burst, ok := p.burst.Get()
	if !ok {
		burst.Since = c.ProcessingTime()
	}
	for _, payment := range payments {
		burst.Payments++
		burst.Cents += payment.Cents
		if burst.Payments == p.MaxPayments+1 {
			c.Emit(Alert{Card: c.Key(), Payment: payment.ID, Rule: "too-fast"})
		}
		spent, known := p.countries.Get(payment.Country)
		p.countries.Put(payment.Country, spent+payment.Cents)
		if !known && len(slices.Collect(p.countries.Keys())) == p.MaxCountries+1 {
			c.Emit(Alert{Card: c.Key(), Payment: payment.ID, Rule: "too-many-countries"})
		}
	}
	p.burst.Update(burst)
	return nil
}
