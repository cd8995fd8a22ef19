package twsbeam

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/funcx"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/typex"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// source presents a DoFn as a proc.Source.
type source struct {
	given       any
	outputNames []string

	// The DoFn is looked at on first use, when every tws.RegisterType has run.
	once     sync.Once
	err      error
	fn       *graph.DoFn // as Beam reads it
	params   params
	input    input
	outputs  []output
	states   map[string]*stateSpec // by key
	declared []*stateSpec
	families []family
}

func (s *source) check() error {
	s.once.Do(func() {
		if s.err = proc.Guard(s.inspect); s.err != nil {
			s.err = fmt.Errorf("the DoFn %T: %w", s.given, s.err)
		}
	})
	return s.err
}

func (s *source) inspect() (err error) {
	if t := reflect.TypeOf(s.given); t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return errors.New("give a pointer to the DoFn's struct")
	}
	if s.fn, err = graph.NewDoFn(s.given, graph.NumMainInputs(graph.MainKv)); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\nFull error:")
		return fmt.Errorf("it is not a DoFn that Beam accepts for elements with a key and a value: %s", cause)
	}
	if err := refuseUnsupported(s.fn); err != nil {
		return err
	}
	if s.params, err = paramsOf(reflect.TypeOf(s.given).Elem()); err != nil {
		return err
	}
	if s.input, err = inputOf(s.fn.ProcessElementFn()); err != nil {
		return err
	}
	if s.outputs, err = outputsOf(s.fn.ProcessElementFn(), s.outputNames); err != nil {
		return err
	}
	s.families = familiesOf(s.fn)
	return s.inspectState()
}

const mainInputs = 2

func refuseUnsupported(fn *graph.DoFn) error {
	process := fn.ProcessElementFn()
	_, inputs, _ := process.Inputs()
	_, finalizes := process.BundleFinalization()
	window, observesWindow := process.Window()
	switch {
	case fn.IsSplittable():
		return errors.New("twsrun cannot run a splittable DoFn")
	case inputs > mainInputs:
		return errors.New("twsrun cannot give a DoFn side inputs")
	case len(process.Params(funcx.FnValue)) < mainInputs:
		return errors.New("twsrun cannot give a DoFn the grouped values of a GroupByKey")
	case finalizes:
		return errors.New("twsrun cannot run bundle finalization")
	case observesWindow && process.Param[window].T != typex.WindowType && process.Param[window].T != globalWindowType:
		return fmt.Errorf("it takes a %s, and twsrun has only the global window, not fixed, sliding or session windows",
			process.Param[window].T)
	default:
		return nil
	}
}

func (s *source) Params() (*value.Type, value.Value) {
	if s.check() != nil {
		return value.RowType, value.Value{}
	}
	return s.params.codec.Type, s.params.defaults(reflect.ValueOf(s.given).Elem())
}

func (s *source) Types() proc.Types {
	if s.check() != nil {
		return proc.Types{Key: value.AnyType, Input: value.RowType, Output: value.RowType, Beam: true}
	}
	return proc.Types{Key: s.input.keyType, Input: s.input.rowType, Output: s.outputs[0].typ, Language: "Go", Beam: true}
}

// Configure serialises the DoFn as Beam does for its workers, so what is in no exported field is lost.
func (s *source) Configure(given value.Value, q proc.Query, _ proc.Schema) (proc.Processor, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	original := reflect.ValueOf(s.given).Elem()
	fn := reflect.New(original.Type())
	fn.Elem().Set(original)
	if err := s.params.apply(given, fn.Elem()); err != nil {
		return nil, err
	}
	serialised, err := json.Marshal(fn.Interface())
	if err != nil {
		return nil, fmt.Errorf("the DoFn %T cannot be serialised: %w", s.given, err)
	}
	p := &processor{source: s, serialised: serialised, query: q}
	p.branches.Main = s.outputs[0].name
	for _, out := range s.outputs[1:] {
		p.branches.All = append(p.branches.All, proc.Branch{Name: out.name, Type: out.typ})
	}
	return p, nil
}

// processor is a DoFn with its params.
type processor struct {
	*source
	serialised []byte
	query      proc.Query
	branches   proc.Branches
}

func (p *processor) Branches() *proc.Branches { return &p.branches }

func (p *processor) Open(host proc.Host) (proc.Instance, error) {
	b := &bundle{processor: p, host: host}
	b.state = declareState(host, p.declared, p.states)
	b.timers = declareTimers(host, p.families)
	b.timers.hasWatermark = p.query.Time == proc.EventTime
	return b, nil
}
