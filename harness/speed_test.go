package harness_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/twsrun/twsrun/harness"
	"github.com/twsrun/twsrun/processors"
	"github.com/twsrun/twsrun/tws"
)

// feedMany measures one call, in batches that have a row for each of 1,000 keys.
func feedMany[K, I, O any](b *testing.B, p tws.Processor[K, I, O], row I) {
	h, err := harness.New(p, harness.ProcessingTime())
	if err != nil {
		b.Fatal(err)
	}
	batch := make([]harness.Keyed[K, I], 1000)
	for i := range batch {
		batch[i] = harness.Keyed[K, I]{Key: any(fmt.Sprintf("user-%07d", i)).(K), Row: row}
	}
	for b.Loop() {
		_, clockErr := h.AdvanceClock(time.Millisecond)
		if _, err := h.Batch(batch); err != nil || clockErr != nil {
			b.Fatal(err, clockErr)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(batch)), "ns/call")
}

func BenchmarkCount(b *testing.B) {
	feedMany(b, &processors.RunningCount{}, tws.Row{}.With("value", "x"))
}

func BenchmarkSession(b *testing.B) {
	feedMany(b, &processors.SessionTimeout{Timeout: 10 * time.Second}, processors.SessionEvent{Value: "x"})
}

type order struct {
	ID     uuid.UUID       `json:"id"`
	Amount decimal.Decimal `json:"amount"`
	Level  slog.Level      `json:"level"` // an enum with names
}

type passOrders struct{}

func (*passOrders) Init(*tws.Handle) error { return nil }

func (*passOrders) HandleInputRows(c *tws.Context[string, order], rows []order) error {
	c.Emit(rows[0])
	return nil
}

func BenchmarkRowsWithMarshalers(b *testing.B) {
	feedMany(b, &passOrders{}, order{uuid.New(), decimal.RequireFromString("10.50"), slog.LevelWarn})
}
