package twshost_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/twsrun/twsrun/internal/testing/trial"
	"github.com/twsrun/twsrun/tws"
	"github.com/twsrun/twsrun/twshost"
)

type visit struct {
	At time.Time `json:"at"`
	N  int       `json:"n"`
}

type total struct {
	N int `json:"n"`
}

// sum adds up the visits of a key. It leaves its state alone for a 0, and fails on a negative number.
type sum[T int | string] struct {
	TTL time.Duration `json:"ttl"`

	total tws.ValueState[int]
	other tws.ValueState[T]
}

func (p *sum[T]) Init(h *tws.Handle) error {
	p.total = tws.Value[int](h, "total", tws.TTL(p.TTL))
	p.other = tws.Value[T](h, "other")
	return nil
}

func (p *sum[T]) HandleInputRows(c *tws.Context[string, total], rows []visit) error {
	n, _ := p.total.Get()
	for _, row := range rows {
		if n += row.N; row.N != 0 {
			p.total.Update(n)
		}
		c.Emit(total{n})
		if row.N < 0 {
			return errors.New("negative")
		}
	}
	return nil
}

// oneKey is the least that a host can be.
type oneKey struct {
	data []byte
	log  string
}

func (h *oneKey) Load() ([]byte, error) { return h.data, nil }

func (h *oneKey) Save(data []byte, wake time.Time) error {
	h.data = data
	h.log += fmt.Sprintf("save %v until %s; ", data != nil, wake.Format(time.TimeOnly))
	return nil
}

func (h *oneKey) Emit(row total) error {
	h.log += fmt.Sprintf("emit %d; ", row.N)
	return nil
}

func at(seconds int64) time.Time { return time.Unix(seconds, 0).UTC() }

func Example() {
	runner, _ := twshost.New(&sum[int]{TTL: time.Minute}, tws.Query{Time: tws.ProcessingTime})
	host := &oneKey{}
	_, _ = runner.Run(host, twshost.Now{Clock: at(10)}, "ann", visit{N: 2}, visit{N: 3})
	_, _ = runner.Run(host, twshost.Now{Clock: at(70)}, "ann")
	fmt.Println(host.log)
	// Output: emit 2; emit 5; save true until 00:01:10; save false until 00:00:00;
}

func TestWhatACallAsksOfItsHost(t *testing.T) {
	runner, err := twshost.New(&sum[int]{}, tws.Query{Time: tws.EventTime, EventTime: "at"})
	if err != nil {
		t.Fatal(err)
	}
	host := &oneKey{}
	for _, c := range []struct {
		name      string
		watermark int64
		row       visit
		want      string
	}{
		{"a change is saved", 10, visit{at(11), 1}, "emit 1; save true until 00:00:00; 0 late; <nil>"},
		{"no change is not", 10, visit{at(11), 0}, "emit 1; 0 late; <nil>"},
		{"a late row is dropped", 10, visit{at(10), 1}, "1 late; <nil>"},
		{"a failure leaves nothing", 10, visit{at(11), -1}, `0 late; sum: HandleInputRows for key "a": negative`},
	} {
		host.log = ""
		result, err := runner.Run(host, twshost.Now{Watermark: at(c.watermark)}, "a", c.row)
		if got := fmt.Sprint(host.log, len(result.Late), " late; ", err); got != c.want {
			t.Errorf("%s: %s", c.name, got)
		}
	}
}

func init() { tws.Register("sum", &sum[int]{}) }

func TestWhatIsSavedIsACheckpoint(t *testing.T) {
	runner, _ := twshost.New(&sum[int]{}, tws.Query{})
	host := &oneKey{}
	if _, err := runner.Run(host, twshost.Now{}, "a", visit{N: 4}); err != nil {
		t.Fatal(err)
	}
	seeded := trial.Scenario("sum\nseed: {checkpoint: a}", "batch: [{key: a, n: 1}], expect: {output: [{n: 5}]}")
	trial.All(t, []trial.Case{{"for a scenario", seeded + "-- twsrun.yaml --\n-- seeds/a --\n" + string(host.data),
		trial.Passes, ""}})

	changed, _ := twshost.New(&sum[string]{}, tws.Query{})
	if _, err := changed.Run(host, twshost.Now{}, "a"); !strings.Contains(fmt.Sprint(err), "from long to string") {
		t.Errorf("code that cannot read the state gives %v", err)
	}
	if _, err := runner.Run(host, twshost.Now{}, "A"); !strings.Contains(fmt.Sprint(err), `saved for key "a"`) {
		t.Errorf("another key's data gives %v", err)
	}
	host.data = host.data[:len(host.data)/2]
	if _, err := runner.Run(host, twshost.Now{}, "a"); !strings.Contains(fmt.Sprint(err), "cannot load") {
		t.Errorf("data that is cut gives %v", err)
	}
}

func TestAQueryThatCannotRunIsRefused(t *testing.T) {
	for want, q := range map[string]tws.Query{
		"needs Query.EventTime": {Time: tws.EventTime},
		`no field "when"`:       {Time: tws.EventTime, EventTime: "when"},
		`no time mode "wall"`:   {Time: "wall"},
		"Mars/Olympus":          {TimeZone: "Mars/Olympus"},
		"not a version":         {SparkVersion: "latest"},
	} {
		if _, err := twshost.New(&sum[int]{}, q); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// witness keeps the query that it is shown.
type witness struct {
	sum[int]

	seen *tws.Query
}

func (p *witness) Init(h *tws.Handle) error {
	*p.seen = h.Query()
	return p.sum.Init(h)
}

func TestTheProcessorSeesTheQueryThatWasGiven(t *testing.T) {
	q := tws.Query{
		Time: tws.EventTime, OutputMode: tws.Update, Key: []string{"user"}, EventTime: "at", WatermarkDelay: time.Second,
		Last: true, ANSIOff: true, SparkVersion: "4.2", TimeZone: "Asia/Tokyo",
	}
	var seen tws.Query
	if _, err := twshost.New(&witness{seen: &seen}, q); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(seen, q) {
		t.Errorf("want %+v, got %+v", q, seen)
	}
}

func BenchmarkRun(b *testing.B) {
	runner, _ := twshost.New(&sum[int]{}, tws.Query{})
	host := &oneKey{}
	for b.Loop() {
		host.log = ""
		if _, err := runner.Run(host, twshost.Now{}, "a", visit{N: 1}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(host.data)), "bytes/key")
}

type keyed struct {
	Key string `json:"key"`
}

// fussy fails for the key "bad", and counts how often it is set up.
type fussy struct {
	Setups *int

	seen tws.ValueState[bool]
}

func (p *fussy) Setup(tws.Query) error {
	*p.Setups++
	return nil
}

func (p *fussy) Init(h *tws.Handle) error {
	p.seen = tws.Value[bool](h, "seen")
	return nil
}

func (p *fussy) HandleInputRows(c *tws.Context[string, total], _ []keyed) error {
	p.seen.Update(true)
	if c.Key() == "bad" {
		return errors.New("a bad key")
	}
	return nil
}

func TestNothingIsChangedOnTheWay(t *testing.T) {
	setups := 0
	runner, err := twshost.New(&fussy{Setups: &setups}, tws.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ key, inRow, want string }{
		{"a", "", "<nil>"},
		{"a", "a", "<nil>"},
		{"a", "mine", `its field key is "mine"`},
		{"\xff", "", "not UTF-8"},
		{"bad", "", "a bad key"},
	} {
		if _, err := runner.Run(&oneKey{}, twshost.Now{}, c.key, keyed{c.inRow}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
	if setups != 1 {
		t.Errorf("Setup has run %d times", setups)
	}
}

// Release 0.3.0 has saved this file. Never write it again.
func TestWhatAReleaseHasSavedStillLoads(t *testing.T) {
	saved, readErr := os.ReadFile("testdata/0.3.0.checkpoint")
	runner, err := twshost.New(&sum[int]{TTL: time.Minute}, tws.Query{Time: tws.ProcessingTime})
	if err := errors.Join(readErr, err); err != nil {
		t.Fatal(err)
	}
	for seconds, want := range map[int64]string{69: "emit 6; ", 70: "emit 1; "} { // it holds 5 until second 70
		host := &oneKey{data: saved}
		_, err := runner.Run(host, twshost.Now{Clock: at(seconds)}, "ann", visit{N: 1})
		if err != nil || !strings.HasPrefix(host.log, want) {
			t.Errorf("at second %d: want %q, got %q, %v", seconds, want, host.log, err)
		}
	}
}
