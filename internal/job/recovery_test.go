package job_test

import (
	"fmt"
	"testing"
)

func TestUpgrades(t *testing.T) {
	const old = "keeps-v1\nseed: {state: {held: {a: {a: 7, b: x}}}}"
	const intact = oneRow + ", expect: {output: [{a: 7, b: x}]}"
	try(t, []trial{
		{"widen, add and reorder", scene(old, "restart: {processor: keeps-wider}", oneRow+", expect: {output: [{a: 7, b: x, c: null}]}"), passes, "needs the Avro state encoding"},
		{"narrow", scene(old, "restart: {processor: keeps-wider}", "restart: {processor: keeps-v1}"), fails, "field a cannot change from long to int"},
		{"retype, and the old one stays", scene(old, "restart: {processor: keeps-text}, expect: {error: incompatible}", intact), passes, ""},
		{"rename a field", scene(old, "restart: {processor: keeps-renamed}", oneRow+", expect: {output: [{a: 7, z: null}]}"), passes, "if that is a rename, the data is lost"},
		{"rename a variable and back", scene(old, "restart: {params: {name: kept}}", oneRow+", expect: {output: []}", "restart: {params: {}}", intact), passes, `"kept" starts empty`},
		{"DeleteIfExists", scene(old, "restart: {params: {name: kept, drop: held}}", oneRow+", expect: {stateRows: 0}"), passes, ""},
		{"another key", scene("running-count", oneRow, "restart: {key: [key, b]}"), fails, "the grouping key cannot change"},
		{"another number of stages", scene("dedupe", oneRow, "restart: {pipeline: [{processor: dedupe}, {processor: top-k}]}"), fails, "cannot change that to 2"},
		{"failed batch is rolled back", "pipeline: [{processor: dedupe}, {processor: unruly}]\nsteps:\n" +
			"- {batch: [{key: a, value: ok}, {key: b, value: fail}], expect: {error: on request, stateRows: 0}}\n" +
			"- {batch: [{key: a, value: ok}], expect: {contains: [{key: a}]}}", passes, ""},
	})
}

func TestCrashes(t *testing.T) {
	const crash, row = oneRow + ", crash: true", "{key: a, count: 1}"
	try(t, []trial{
		{"appending sink", scene("running-count", crash+", expect: {output: ["+row+"], sink: ["+row+", "+row+"], state: {count: {a: 1}}}"), passes, ""},
		{"keyed sink", scene("running-count\nsink: {key: key}", crash+", expect: {sink: ["+row+"]}"), passes, ""},
		{"retry that differs", scene("counts-in-a-global", crash), fails, "when it is retried after the crash\nexactly-once"},
	})
}

func TestEventTimeOfALaterStage(t *testing.T) {
	const yaml = `
time: event
eventTime: t
pipeline:
- {processor: aggregate, name: tens, params: {window: 10s}}
- {processor: aggregate, name: minutes, eventTime: %s, params: {window: 1m, compute: {total: sum(count)}}}
steps:
- batch: [{key: a, t: 1s}, {key: a, t: 2s}, {key: a, t: 11s}]
- {watermark: 1m, expect: {output: [{key: a, start: 0, end: 1m, total: 3}], stateRows: 0}}
`
	try(t, []trial{
		{"a window's end", fmt.Sprintf(yaml, "end"), passes, ""},
		{"its start is behind the watermark", fmt.Sprintf(yaml, "start"), fails, "older than the watermark"},
	})
}
