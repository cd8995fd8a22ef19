package twsbeam_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/teststream"

	"github.com/twsrun/twsrun/runner"
	"github.com/twsrun/twsrun/scenario"
	"github.com/twsrun/twsrun/tws"
	"github.com/twsrun/twsrun/twsbeam"
	"github.com/twsrun/twsrun/twshost/hosttest"
)

var (
	firstSequence = flag.Uint64("first", 0, "the seed of the first sequence to hold against prism")
	sequenceCount = flag.Uint64("sequences", 200, "how many")
)

func TestMain(m *testing.M) {
	flag.Parse()
	beam.Init()
	log.SetOutput(io.Discard)
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// collected has what the running pipeline has put out. Its worker is in this process.
var collected struct {
	sync.Mutex
	rows []told
}

func collect(row told) {
	collected.Lock()
	defer collected.Unlock()
	collected.rows = append(collected.rows, row)
}

func collectHosted(row hosttest.Output) { collect(told(row)) }

// A teststream carries only the simplest types, so elements travel as JSON.
func keyOrder(text string) (key string, o order, err error) {
	err = json.Unmarshal([]byte(text), &o)
	return o.Key, o, err
}

func keyStep(text string) (string, hosttest.Input, error) {
	var step hosttest.Step
	err := json.Unmarshal([]byte(text), &step)
	return step.Key, *step.Row, err
}

func init() {
	for _, fn := range []any{collect, collectHosted, keyOrder, keyStep} {
		beam.RegisterFunction(fn)
	}
}

func asJSON(x any) string {
	text, err := json.Marshal(x)
	check(err)
	return string(text)
}

func execute(t testing.TB, p *beam.Pipeline) []told {
	t.Helper()
	collected.rows = nil
	if _, err := prism.Execute(context.Background(), p); err != nil { // prism panics if its context ends
		t.Fatal(err)
	}
	return collected.rows
}

// A step gives the probe an order at a time, or moves the watermark or the clock to that time.
type step struct {
	kind string
	at   int64
	order
}

func usesClock(steps []step) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return s.kind == "clock" })
}

func onPrism(t testing.TB, steps []step) []told {
	t.Helper()
	stream, clock := teststream.NewConfig(), int64(0)
	for _, s := range steps {
		switch s.kind {
		case "watermark":
			check(stream.AdvanceWatermark(s.at))
		case "clock":
			stream.AdvanceProcessingTime(s.at - clock)
			clock = s.at
		default:
			check(stream.AddElements(s.at, asJSON(s.order)))
		}
	}
	p, s := beam.NewPipelineWithRoot()
	rows, fired := beam.ParDo2(s, newProbe(usesClock(steps)), beam.ParDo(s, keyOrder, teststream.Create(s, stream)))
	beam.ParDo0(s, collect, rows)
	beam.ParDo0(s, collect, fired)
	return execute(t, p)
}

func yamlOf(steps []step) string {
	name := "probe"
	if usesClock(steps) {
		name = "clock-probe"
	}
	text := "processor: " + name + "\ntime: event\neventTime: at\ngolden: full\nsteps:\n"
	for _, s := range steps {
		if s.kind == "batch" {
			text += fmt.Sprintf("- batch: [{at: %d, %s]\n", s.at, asJSON(s.order)[1:])
		} else {
			text += fmt.Sprintf("- %s: %d\n", s.kind, s.at)
		}
	}
	return text
}

var outLine = regexp.MustCompile(`(?m)^ *out +(?:timers )?(\{.*)$`)

func inMemory(t testing.TB, steps []step) (rows []told) {
	t.Helper()
	all, err := scenario.Parse("sequence.yaml", []byte(yamlOf(steps)))
	check(err)
	r := runner.Run(t.Context(), all[0], runner.Options{Transcript: true})
	if r.Status() != runner.Passed {
		t.Fatal(r.Report())
	}
	for _, m := range outLine.FindAllStringSubmatch(r.Transcript(), -1) {
		var row told
		check(json.Unmarshal([]byte(m[1]), &row))
		rows = append(rows, row)
	}
	return rows
}

func sorted(rows []told) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.Key + ": " + row.Text
	}
	slices.Sort(lines)
	return lines
}

var (
	orders = []string{"write", "write", "write", "remove", "clear", "set", "set", "hold", "cancel"}
	tags   = []string{"", "x", "y", "z++"}
)

const (
	second = 1000
	minute = 60 * second
)

// sequence ends when no timer is left. Half of its rows are late, and some timers are due at a watermark exactly.
// Every fourth sequence has its timers on the clock.
//
// Prism holds rows back until the watermark moves, and sorts them by time among the timers. So no row is ahead of the
// watermark, which moves by a millisecond after each.
func sequence(seed uint64) []step {
	random := rand.New(rand.NewPCG(seed, 0))
	isByClock := seed%4 == 3
	watermark, clock := int64(10*second), int64(0)
	after := func(most int64) int64 { return (watermark/second + 1 + random.Int64N(most)) * second }
	steps := []step{{kind: "watermark", at: watermark}}
	for n := range int64(24) {
		o := order{Key: fmt.Sprint("k", random.IntN(2)), Do: orders[random.IntN(len(orders))], N: n, Due: after(8)}
		o.Tag = tags[random.IntN(len(tags))]
		if strings.HasSuffix(o.Tag, "+") {
			o.Tag = fmt.Sprint(n, o.Tag) // so that the order of timers at one instant does not matter
		}
		if o.Do == "hold" {
			o.Tag = "h" + o.Tag // prism fails if a timer is set again for its time, with another output time
		}
		if isByClock && (o.Do == "set" || o.Do == "hold" || o.Do == "cancel") { // prism fires one that is cancelled
			o.Do, o.Due = "clock", random.Int64N(4)*minute+minute/2 // far from each step, since prism's clock also runs
		}
		steps = append(steps, step{"batch", watermark - random.Int64N(2)*3*second, o})
		watermark++
		steps = append(steps, step{kind: "watermark", at: watermark})
		switch moves := random.IntN(4) == 0; {
		case moves && isByClock:
			clock += (1 + random.Int64N(2)) * minute
			steps = append(steps, step{kind: "clock", at: clock})
		case moves:
			watermark = after(6)
			steps = append(steps, step{kind: "watermark", at: watermark})
		}
	}
	if isByClock {
		steps = append(steps, step{kind: "clock", at: clock + 10*minute})
	}
	return append(steps, step{kind: "watermark", at: watermark + 2*minute})
}

func TestTheAdapterAgreesWithPrism(t *testing.T) {
	for seed := *firstSequence; seed < *firstSequence+*sequenceCount; seed++ {
		steps := sequence(seed)
		if want, got := sorted(onPrism(t, steps)), sorted(inMemory(t, steps)); !slices.Equal(want, got) {
			t.Errorf("seed %d:\n%s\nonly on prism:\n%s\nonly in memory:\n%s", seed, yamlOf(steps), without(want, got),
				without(got, want))
		}
	}
}

func without(a, b []string) string {
	isInB := func(line string) bool { return slices.Contains(b, line) }
	return strings.Join(slices.DeleteFunc(slices.Clone(a), isInB), "\n")
}

var hostedProbe = twsbeam.NewTransform("probe", tws.Query{Time: tws.EventTime, EventTime: "at"},
	func(struct{}) (*hosttest.Probe, error) { return &hosttest.Probe{}, nil })

func TestATransformPassesTheKitOnPrism(t *testing.T) {
	hosttest.Run(t, tws.EventTime, func(t *testing.T, _ tws.Query, steps []hosttest.Step) (output []hosttest.Output) {
		t.Helper()
		stream, watermark := teststream.NewConfig(), int64(0)
		for _, step := range steps {
			if step.Row == nil {
				watermark = step.Now.UnixMilli()
			} else {
				check(stream.AddElements(watermark, asJSON(step)))
				watermark++ // as in a sequence, so that prism keeps the order
			}
			check(stream.AdvanceWatermark(watermark))
		}
		p, s := beam.NewPipelineWithRoot()
		beam.ParDo0(s, collectHosted, hostedProbe.Apply(s, struct{}{}, beam.ParDo(s, keyStep, teststream.Create(s, stream))))
		for _, row := range execute(t, p) {
			output = append(output, hosttest.Output(row))
		}
		return output
	})
}
