package job_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	sessions = "session-timeout\ntime: processing"
	hello    = "batch: [{key: u, value: hi}]"
	events   = "running-count\ntime: event\neventTime: t"
	windowed = "aggregate\nparams: {window: 10s}\ntime: event\neventTime: t\nwatermarkDelay: 5s"
)

// Each expectation must be able both to hold and to fail.
func TestExpectations(t *testing.T) {
	const rows = "batch: [{key: b, t: 9s}, {key: a, t: 8s}, {key: c, t: 0}]"
	for _, c := range []struct{ head, step, right, wrong, says string }{
		{events, rows, "output: [{key: b, count: 1}, {key: a, count: 1}]", "output: []", "want 0 rows, got 2"},
		{"echo-any", "batch: [{key: a}, {key: a}]", "output: [{key: a}, {key: a}]", "output: [{key: a}]", `extra    {"key":"a"}`},
		{events + "\nordered: true", rows, "output: [{key: a, count: 1}, {key: b, count: 1}]", "output: [{key: b, count: 1}, {key: a, count: 1}]", "their order is not"},
		{events + "\nignore: count", rows, "output: [{key: a}, {key: b, count: 7}]", "output: [{key: a}, {key: c}]", `key: want "c", got "b"`},
		{events, rows, "contains: [{count: 1}, {key: a}]", "contains: [{key: a}, {key: a}]", "the output lacks a row"},
		{events, rows, "sink: [{key: a, count: 1}, {key: b, count: 1}]", "sink: []", "the sink differs"},
		{events, rows, "state: {count: {a: 1, c: null}}", "state: {count: {a: null}}", `state count of key "a": want null, got 1`},
		{events, rows, "stateRows: 2", "stateRows: 3", "state rows: want 3, got 2"},
		{events, rows, "late: 1", "late: 0", "late rows: want 0, got 1"},
		{events + "\nwatermarkDelay: 1s", rows, "batches: 2", "batches: 1", "micro-batches: want 1, got 2"},
		{events + "\nwatermarkDelay: 1s", rows, "watermark: 8s", "watermark: 9s", "watermark: want 9s, got 8s"},
		{sessions, hello, "timers: {u: [10s], v: []}", "timers: {u: []}", "want [], got [10s]"},
		{"top-k", "batch: [{key: a, score: 1}, {key: a, score: 2}]", "state: {topK: {a: [2, 1]}}", "state: {topK: {a: [1, 2]}}", "0: want 1, got 2"},
		{"word-frequency", "batch: [{key: a, word: x}]", "state: {frequencies: {a: {x: 1}}}", "state: {frequencies: {a: {y: 1}}}", "y: want 1, got null"},
		{"running-count\nkey: [a, b]", "batch: [{a: 1, b: x}]", "state: {count: [{key: {a: 1, b: x}, value: 1}]}", "state: {count: [{key: {a: 1, b: y}, value: 1}]}", "want 1, got null"},
		{"unruly", "batch: [{key: a, value: fail}]", "error: on request", "error: another", "the step failed with another error"},
		{events, rows, `assert: 'state("count", "a") == 1 && keys("count") == ["a", "b"] && late == 1'`, "assert: len(output) == len(input)", "len(output) = 2\nlen(input) = 3"},
		{sessions, hello, `assert: 'timers("u")[0] == clock + "10s"'`, "assert: clock", "not true or false"},
		{events + "\npartitions: 4", rows, "assert: metrics.rowsIn == 3 && metrics.lag.max == '9s' && len(metrics.partitions) == 4", "assert: metrics.peakStateRows == 0", "metrics.peakStateRows = 2"},
	} {
		try(t, []trial{
			{c.right, scene(c.head, c.step+", expect: {"+c.right+"}"), passes, ""},
			{c.wrong, scene(c.head, c.step+", expect: {"+c.wrong+"}"), fails, "step 1: \n" + c.says},
		})
	}
	try(t, []trial{
		{"error that does not come", scene("top-k", oneRow+", expect: {error: x}"), fails, "but the step succeeded"},
		{"error that is not expected", scene("unruly", "batch: [{key: a, value: panic}]"), fails, `step 1: unruly: HandleInputRows for key "a": panic: on request`},
		{"invariant", scene("running-count\ninvariants: all(output, .count < 2)", oneRow, oneRow), fails, "step 2: after batch 1, the invariant is false"},
	})
}

func TestReasons(t *testing.T) {
	const some = ", expect: {contains: [{key: u}]}"
	try(t, []trial{
		{"late row", scene(events, "watermark: 10s", "batch: [{key: u, t: 10s}]"+some), fails, "was late: its time 10s is at or before the watermark 10s"},
		{"row that moved the watermark", scene(events+"\nwatermarkDelay: 1s", "batch: [{key: odd, t: 2999-01-01}]", "batch: [{key: u, t: 10s}]"+some),
			fails, `"key":"odd"` + "\nin step 1 moved it there"},
		{"waiting timer", scene(sessions, hello, "clock: 9s"+some), fails, `the timer of key "u" waits for the clock to reach 10s, and it is at 9s`},
		{"waiting window", scene(windowed, "batch: [{key: u, t: 9s}]"+some), fails, "waits in state for the watermark to reach 10s, and it is at 4s; a row at 15s or later"},
		{"no batch after a restart", scene(sessions, hello, "restart: {}", "clock: 1m"+some), fails, "no batch ran: after a start or a restart"},
		{"no batch without time", scene("top-k", oneRow, "clock: 1m"+some), fails, "only with `time: processing`"},
		{"expired state", scene("running-count\nparams: {ttl: 5s}\ntime: processing", oneRow, "clock: 5s, expect: {state: {count: {a: 1}}}"), fails, "reached the end of its TTL at 5s"},
	})
}

func TestOperatorsRefuseWhatSparkDoes(t *testing.T) {
	const timed = "\ntime: event\neventTime: t"
	try(t, []trial{
		{"append without a window", scene("aggregate", oneRow), invalid, "append needs a window"},
		{"sessions in update mode", scene("aggregate\nparams: {gap: 1s}\noutputMode: update"+timed, oneRow), invalid, "cannot have outputMode update"},
		{"slide past the window", scene("aggregate\nparams: {window: 1s, slide: 2s}"+timed, oneRow), invalid, "longer than window"},
		{"unknown function", scene("aggregate\nparams: {compute: {m: median(x)}}\noutputMode: update", oneRow), invalid, "is not count()"},
		{"complete dedupe", scene("dedupe\noutputMode: complete", oneRow), invalid, "needs an aggregation"},
		{"within no watermark", scene("dedupe\nparams: {withinWatermark: true}", oneRow), invalid, "needs a watermark"},
		{"stage after an update", "outputMode: update\npipeline: [{processor: aggregate}, {processor: dedupe}]\nsteps: [{batch: []}]", invalid, "no stage can follow"},
		{"missing field", "pipeline: [{processor: top-k}, {processor: dedupe, key: scor}]\nsteps: [{batch: []}]", invalid, `does not emit; did you mean "score"?`},
		{"stages of one name", "pipeline: [{processor: dedupe}, {processor: dedupe}]\nsteps: [{batch: []}]", invalid, "two stages are named"},
		{"TTL in event time", scene("running-count\nparams: {ttl: 1s}"+timed, "batch: []"), fails, "needs the time mode processing"},
	})
}

func TestNothingPassesOrFailsByAccident(t *testing.T) {
	var last []string
	for i := 59_900; i < 60_000; i++ {
		last = append(last, fmt.Sprintf("{key: %d}", i))
	}
	try(t, []trial{
		{"a mapping as a key goes by its names", scene("running-count",
			"batch: [{key: {a: 1}}, {key: {b: 1}}, {key: {x: 1, y: 2}}, {key: {y: 2, x: 1}}], expect: {contains: [{key: {x: 1, y: 2}, count: 2}], stateRows: 3}"), passes, ""},
		{"contains, among many rows", scene("running-count",
			"replay: {generate: {count: 60000, fields: {key: i}}, batchSize: 60000}, expect: {contains: ["+strings.Join(last, ", ")+"]}"), passes, ""},
		{"an error is not matched by its place", scene("running-count", "batch: [{key: null}], expect: {error: running-count}"), fails, "another error"},
		{"a misspelt sink key", scene("dedupe\nsink: {key: kye}", oneRow+", expect: {sink: [{key: a}]}"), invalid, `did you mean "key"`},
		{"a refused restart is a restart", scene(sessions, hello, "restart: {params: {timeout: -1s}}, expect: {error: must be positive}",
			"clock: 1m, expect: {batches: 0}"), passes, ""},
	})
}
