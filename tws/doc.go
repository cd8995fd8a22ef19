// Package tws is what the author of a stateful stream processor imports. It
// follows Spark's transformWithState: rows arrive in micro-batches, grouped by
// key, and each key has its own state variables and timers.
//
// A processor is a struct. Its exported fields are its params, named by json
// tags. It must have the methods of [Processor], and may have any of these:
//
//	Setup(q tws.Query) error
//	HandleInitialState(c *tws.Context[K, O], row S) error
//	HandleExpiredTimer(c *tws.Context[K, O], expiry time.Time) error
//	HandleBatchEnd(c *tws.Context[K, O]) error
//	Close() error
//
// Setup runs once, after the params are set; it is the place to check them and
// for costly preparation. Then every micro-batch gets a fresh copy of the
// processor, as in Spark, and calls Init, the handlers and Close. The copy has
// its own maps and slices, but shares what unexported pointers point to. So
// whatever must outlive a batch belongs in state.
//
// HandleInitialState is called for each initial row, in the first batch only.
// HandleBatchEnd is called only after [Handle.CallEveryKey].
//
// State and timer calls return no errors. One that Spark would refuse does
// nothing, and fails the batch when the callback returns, as does an error or
// a panic from the callback itself. A failed batch is rolled back.
//
// The package imports no third-party module.
package tws
