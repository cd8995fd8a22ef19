package job_test

import "testing"

func TestAMisspeltFieldInAConditionIsNoPass(t *testing.T) {
	asserts := func(condition string) string {
		return scene("running-count", "batch: [{key: a, flag: true}, {key: b}], expect: {assert: '"+condition+"'}")
	}
	try(t, []trial{
		{"assertion", asserts("all(output, .cuont != 0)"), invalid, "s.yaml:3:\n" + `did you mean "count"?`},
		{"false assertion", asserts("output[0].cuont == 1"), fails, `did you mean "count"?`},
		{"invariant", scene("running-count\ninvariants: none(output, .cuont == 1)", oneRow), invalid, `did you mean "count"?`},
		{"some rows have it", asserts("count(input, .flag == true) == 1"), passes, ""},
		{"a later batch has it", scene("running-count\ninvariants: none(input, .flag == false)", oneRow, "batch: [{key: a, flag: true}]"), passes, ""},
		{"optional", asserts("all(output, #?.note?.text != 1)"), passes, ""},
		{"beside nil", asserts("all(output, .note == nil && nil == .other && (.n ?? 0) == 0)"), passes, ""},
		{"methods", asserts("clock.Unix() == 0"), passes, ""},
	})
}

func TestANewcomersMistakesAreExplained(t *testing.T) {
	const windows = "aggregate\nparams: {window: 10s}\ntime: event\neventTime: t"
	try(t, []trial{
		{"no watermark", scene(windows, "batch: [{key: a, t: 1s}]", "batch: [{key: a, t: 1h}]"), passes, "add watermarkDelay"},
		{
			"late in an earlier step", scene("running-count\ntime: event\neventTime: t", "batch: [{key: a, t: 0s}]", "watermark: 1h, expect: {contains: [{key: a}]}"),
			fails, "in step 1, row\nwas late",
		},
		{
			"fired in an earlier step", scene(sessions, oneRow, "clock: 1m", "clock: 2m, expect: {contains: [{key: a}]}"),
			fails, `in step 2, the timer of key "a" for 10s fired`,
		},
		{"some fields only", scene("running-count", oneRow+", expect: {output: [{key: a}]}"), fails, "use `contains`"},
		{"no key", scene(sessions, "batch: [{user: a}]"), invalid, "`key` or `eventTime` asks for the field \"key\""},
		{"indented too little", "processor: top-k\nsteps:\n  - batch: []\n  - batch: []\n  expect: {late: 0}\n  - batch: []\n", invalid, "s.yaml:5:1: invalid YAML"},
		{"open brace", "processor: top-k\nsteps:\n  - batch:\n    - {key: a}\n    - {key: b\n    - {key: c}\n", invalid, "s.yaml:5:1: invalid YAML"},
		{
			"arrival in another letter case", scene(windows+"\nwatermarkDelay: 0s", "replay: {generate: {count: 3}, arrival: T, every: 1s}, expect: {late: 0}"),
			passes, "",
		},
	})
}
