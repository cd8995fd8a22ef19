// Package transforms has the example processors as transforms of Beam.
package transforms

import (
	"encoding/json"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/shopspring/decimal"

	"example.com/twsrun-examples/downtime"
	"example.com/twsrun-examples/fraud"
	"example.com/twsrun-examples/payments"

	"github.com/twsrun/twsrun/tws"
	"github.com/twsrun/twsrun/twsbeam"
)

// Downtime and Velocity take the processor's own fields as params.
var (
	Downtime = twsbeam.NewTransform("downtime", tws.Query{Time: tws.EventTime, EventTime: "at"},
		func(p downtime.Detector) (*downtime.Detector, error) { return &p, nil })
	Velocity = twsbeam.NewTransform("velocity", tws.Query{Time: tws.ProcessingTime},
		func(p fraud.Velocity) (*fraud.Velocity, error) { return &p, nil })
)

// Payments takes the limit. Its client is made on each worker.
var Payments = twsbeam.NewTransform("payments", tws.Query{}, func(limit decimal.Decimal) (*payments.Limiter, error) {
	return &payments.Limiter{Limit: limit, Rates: parity{}}, nil
})

// parity stands for a client of a service.
type parity struct{}

func (parity) Rate(string) (decimal.Decimal, error) { return decimal.NewFromInt(1), nil }

// Beam's own coders see only exported fields, and a decimal has none.
func init() {
	beam.RegisterCoder(reflect.TypeFor[payments.Payment](), encode, decode)
	beam.RegisterCoder(reflect.TypeFor[payments.Decision](), encode, decode)
}

func encode(row beam.T) ([]byte, error) { return json.Marshal(row) }

func decode(t reflect.Type, data []byte) (beam.T, error) {
	row := reflect.New(t)
	err := json.Unmarshal(data, row.Interface())
	return row.Elem().Interface(), err
}
