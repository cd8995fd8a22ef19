package engine

import (
	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// scatterCopies is how many partitions Options.Scatter imitates.
const scatterCopies = 2

// stageRun is a stage with its state. It calls the processor, and is the
// proc.Host that the processor calls back.
type stageRun struct {
	*Stage
	store      *store
	reader     *RowReader
	downstream bool
	collecting bool // this is the Init that only collects declarations
	recording  bool
	copies     int
	order      int // 1, or -1 for keys in reverse
	recode     func(value.Value, *value.Type) value.Value

	// The running batch.
	times     proc.Times
	record    *StageBatch
	instances []proc.Instance
	options   proc.Options
	declared  []string
	newest    int64
	newestRow value.Value

	// The running callback.
	callback string
	current  *entry
	err      error

	// Kept between batches only to spare allocations.
	grouping          uint64
	groups            []group
	owners            []*entry
	admitted, grouped []value.Value
	emitted           int
}

func newStageRun(s *Stage, position int, o Options) *stageRun {
	r := &stageRun{
		Stage: s, store: newStore(), reader: s.Reader(), downstream: position > 0,
		recording: o.Record, copies: 1, order: 1, recode: o.Recode,
	}
	if o.Scatter {
		r.copies, r.order = scatterCopies, -1
	}
	for _, v := range s.Variables {
		r.store.add(v)
	}
	return r
}

// guard runs calls into the processor, and turns an error or a panic into a
// Failure that says which call it was.
func (r *stageRun) guard(calls func() error) (err error) {
	defer func() {
		if err != nil {
			failure := &Failure{Stage: r.Name, Callback: r.callback, Err: err}
			if r.err != nil {
				failure.Err = r.err // what came later may only be its consequence
			}
			if r.current != nil {
				failure.Key = r.current.key
			}
			err = failure
		}
		for _, instance := range r.instances {
			if a, ok := instance.(proc.Abandoner); ok {
				a.Abandon()
			}
		}
		r.instances, r.callback, r.current, r.err = r.instances[:0], "", nil, nil
	}()
	defer proc.Recover(&err)
	return calls()
}

func (r *stageRun) open() (proc.Instance, error) {
	r.callback, r.declared, r.options = callInit, r.declared[:0], proc.Options{}
	instance, err := r.Processor.Open(r)
	if a, ok := instance.(proc.Abandoner); ok && r.err != nil {
		a.Abandon()
	}
	return instance, r.leave(err, 0)
}

func (r *stageRun) close() error {
	for _, instance := range r.instances {
		r.callback = callClose
		if err := r.leave(instance.Close(), 0); err != nil {
			return err
		}
	}
	r.instances = r.instances[:0]
	return nil
}

// enter starts a callback for a key, and returns the processor that owns it.
func (r *stageRun) enter(callback string, e *entry) proc.Instance {
	r.callback, r.current = callback, e
	if len(r.instances) == 1 {
		return r.instances[0]
	}
	return r.instances[e.serial%uint64(len(r.instances))]
}

// leave ends a callback that returned err.
func (r *stageRun) leave(err error, rows int) error {
	if r.err != nil {
		return r.err
	}
	if err != nil {
		return err
	}
	if r.recording && r.current != nil {
		r.record.Calls = append(r.record.Calls, Call{r.current.key, int32(rows), int32(len(r.record.Output))})
	}
	r.callback, r.current = "", nil
	return nil
}
