package tws

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/proc"
)

// Processor is a stateful processor with grouping keys of type K, input rows of
// type I and output rows of type O. Go infers the three from the methods.
//
// K is a scalar, a struct for a composite key, [Row] for any key by its
// fields, or any. I and O are structs, or [Row].
type Processor[K, I, O any] interface {
	// Init declares the state variables. It has no key, so it cannot use them.
	Init(h *Handle) error
	// HandleInputRows gets the rows of one key in one batch, as they arrived.
	HandleInputRows(c *Context[K, O], rows []I) error
}

// Definition is a processor whatever its types, as the stages of a pipeline
// are listed.
type Definition proc.Definition

// Define returns the definition of p, whose fields hold its params and its dependencies.
// A fault in p's types or methods is reported when it is first used.
func Define[K, I, O any](p Processor[K, I, O]) Definition {
	name, _, _ := strings.Cut(fmt.Sprintf("%T", p), "[")
	s := newSource(p)
	s.noParams = true
	return Definition(proc.Define(name[strings.LastIndexAny(name, ".*")+1:], s))
}

// Register makes p available to scenarios as `processor: name`. Its fields hold
// the default params. Call it from an init function. It takes the place of a
// built-in processor of the same name. All scenarios share what p's interfaces and
// unexported pointers refer to; see [RegisterFactory].
func Register[K, I, O any](name string, p Processor[K, I, O]) {
	define := proc.Define
	if caller, _, _, _ := runtime.Caller(1); strings.HasPrefix(runtime.FuncForPC(caller).Name(),
		env.Module+"/processors.") {
		define = proc.DefineBuiltIn
	}
	proc.Register(define(name, newSource(p)))
}

// TimeMode says which time drives timers.
type TimeMode string

// The time modes.
const (
	NoTime         TimeMode = proc.NoTime         // no timers and no TTL
	ProcessingTime TimeMode = proc.ProcessingTime // timers and TTL follow the clock
	EventTime      TimeMode = proc.EventTime      // timers follow the watermark, and rows can be late
)

// OutputMode says what the query's output means to its sink.
type OutputMode string

// The output modes.
const (
	Append   OutputMode = proc.Append   // each row is final
	Update   OutputMode = proc.Update   // a row replaces an earlier one
	Complete OutputMode = proc.Complete // each batch gives the whole result
)

// Query describes the query that a processor runs in.
type Query struct {
	Time           TimeMode
	OutputMode     OutputMode
	Key            []string // the fields of the grouping key
	EventTime      string   // the field that holds the event time, if any
	WatermarkDelay time.Duration
	Last           bool   // no stage follows this one
	ANSIOff        bool   // Spark's ANSI mode is off, so its own arithmetic wraps around or gives null where it would fail
	SparkVersion   string // whose rules the run follows, as MAJOR.MINOR
	TimeZone       string // the session's, as spark.sql.session.timeZone names it; UTC by default

	_ struct{} // fields may be added
}

func queryOf(q proc.Query) Query {
	return Query{
		Time:           TimeMode(q.Time),
		OutputMode:     OutputMode(q.OutputMode),
		Key:            append([]string{}, q.Key...),
		EventTime:      q.EventTime,
		WatermarkDelay: time.Duration(q.Delay) * time.Millisecond,
		Last:           q.Last,
		ANSIOff:        q.ANSIOff,
		SparkVersion:   q.SparkVersion,
		TimeZone:       q.TimeZone,
	}
}
