package twsbeam

import (
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/state"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/timers"

	"github.com/twsrun/twsrun/tws"
	"github.com/twsrun/twsrun/twshost"
)

// A Transform is a processor of package tws as a stateful ParDo, with params P, keys K, input rows I and output rows O.
type Transform[P, K, I, O any] struct {
	name  string
	query tws.Query
	build func(P) (tws.Processor[K, I, O], error)
}

// transforms has each by its name, which is how a worker finds it.
var transforms sync.Map

// NewTransform makes a transform of a processor. Keep its result in a package-level variable, so that Beam's workers
// call it too. They call build with the params that [Transform.Apply] was given, which travel as JSON.
// Q is as for [twshost.New]. NewTransform panics if the name is taken.
func NewTransform[P, K, I, O any, T tws.Processor[K, I, O]](
	name string, q tws.Query, build func(P) (T, error),
) *Transform[P, K, I, O] {
	t := &Transform[P, K, I, O]{name, q, func(params P) (tws.Processor[K, I, O], error) { return build(params) }}
	if _, isTaken := transforms.LoadOrStore(name, t); isTaken {
		panic(fmt.Sprintf("twsbeam: two transforms are called %q", name))
	}
	beam.RegisterDoFn(newHostFn[K, I, O](name, "", q.Time))
	return t
}

// Apply adds the transform to a pipeline. The input is a PCollection of KV<K, I>, and the result one of O.
// Like Beam's own transforms, it panics on an input of another type. The processor is made and checked on the workers.
func (t *Transform[P, K, I, O]) Apply(s beam.Scope, params P, input beam.PCollection) beam.PCollection {
	text, err := json.Marshal(params)
	if err != nil {
		panic(fmt.Sprintf("twsbeam: the params of %s: %v", t.name, err))
	}
	return beam.ParDo(s.Scope(t.name), newHostFn[K, I, O](t.name, string(text), t.query.Time), input)
}

// A starter is a Transform, whatever its params.
type starter[K, I, O any] interface {
	start(params string) (*twshost.Runner[K, I, O], error)
}

func (t *Transform[P, K, I, O]) start(text string) (*twshost.Runner[K, I, O], error) {
	var params P
	if err := json.Unmarshal([]byte(text), &params); err != nil {
		return nil, err
	}
	p, err := t.build(params)
	if err != nil {
		return nil, err
	}
	return twshost.New(p, t.query)
}

// hostFn is the DoFn of a Transform. Each key has one value of state and one timer.
type hostFn[K, I, O any] struct {
	Name, Params string
	Held         state.Value[[]byte]
	Wake         wakeTimer

	runner *twshost.Runner[K, I, O]
}

func newHostFn[K, I, O any](name, params string, mode tws.TimeMode) *hostFn[K, I, O] {
	return &hostFn[K, I, O]{
		Name:   name,
		Params: params,
		Held:   state.MakeValueState[[]byte]("twsrun"),
		Wake:   wakeTimer{ByClock: mode == tws.ProcessingTime},
	}
}

// wakeTimer is one family, in the domain of the query. A DoFn with a family for each domain would hang on prism.
type wakeTimer struct{ ByClock bool }

const wakeFamily = "wake"

func (w wakeTimer) Timers() map[string]timers.TimeDomain {
	if w.ByClock {
		return timers.InProcessingTime(wakeFamily).Timers()
	}
	return timers.InEventTime(wakeFamily).Timers()
}

func (w wakeTimer) set(tp timers.Provider, at time.Time) {
	switch {
	case at.IsZero():
		timers.InEventTime(wakeFamily).Clear(tp) // which is the same in both domains
	case w.ByClock:
		timers.InProcessingTime(wakeFamily).Set(tp, at)
	default:
		timers.InEventTime(wakeFamily).Set(tp, at)
	}
}

func (fn *hostFn[K, I, O]) Setup() (err error) {
	defined, _ := transforms.Load(fn.Name)
	t, isKnown := defined.(starter[K, I, O])
	if !isKnown {
		return fmt.Errorf("this worker has no transform %q; keep the transform in a package-level variable", fn.Name)
	}
	fn.runner, err = t.start(fn.Params)
	return err
}

// ProcessElement gives no watermark, since Beam does not tell a DoFn of it.
func (fn *hostFn[K, I, O]) ProcessElement(
	w beam.Window, sp state.Provider, tp timers.Provider, key K, row I, emit func(O),
) error {
	if !w.Equals(window.GlobalWindow{}) {
		return fmt.Errorf("the input of %s must be in the global window, or each window would have state of its own", fn.Name)
	}
	_, err := fn.runner.Run(call[K, I, O]{fn, sp, tp, emit}, twshost.Now{Clock: time.Now()}, key, row)
	return err
}

// OnTimer knows that time has come at least to at, when the timer was due. The runner's clock may be ahead of this one.
func (fn *hostFn[K, I, O]) OnTimer(
	at beam.EventTime, sp state.Provider, tp timers.Provider, key K, _ timers.Context, emit func(O),
) error {
	now := twshost.Now{Clock: time.Now()}
	if !fn.Wake.ByClock {
		now.Watermark = at.ToTime()
	} else if at.ToTime().After(now.Clock) {
		now.Clock = at.ToTime()
	}
	_, err := fn.runner.Run(call[K, I, O]{fn, sp, tp, emit}, now, key)
	return err
}

// call is the twshost.Host of one element or timer.
type call[K, I, O any] struct {
	fn   *hostFn[K, I, O]
	sp   state.Provider
	tp   timers.Provider
	emit func(O)
}

func (c call[K, I, O]) Load() ([]byte, error) {
	data, _, err := c.fn.Held.Read(c.sp)
	return data, err
}

func (c call[K, I, O]) Save(data []byte, wake time.Time) error {
	c.fn.Wake.set(c.tp, wake)
	if data == nil {
		return c.fn.Held.Clear(c.sp)
	}
	return c.fn.Held.Write(c.sp, data)
}

func (c call[K, I, O]) Emit(row O) error {
	c.emit(row)
	return nil
}
