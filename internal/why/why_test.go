package why_test

import (
	"testing"

	"github.com/twsrun/twsrun/internal/testing/trial"
)

func TestReasons(t *testing.T) {
	const some = ", expect: {contains: [{key: u}]}"
	trial.All(t, []trial.Case{
		{
			"late row", trial.Scenario(trial.Events, "watermark: 10s", "batch: [{key: u, t: 10s}]"+some), trial.Fails,
			"was late: its time 10s is at or before the watermark 10s",
		},
		{"row that moved the watermark", trial.Scenario(trial.Events+"\nwatermarkDelay: 1s",
			"batch: [{key: odd, t: 2999-01-01}]", "batch: [{key: u, t: 10s}]"+some),
			trial.Fails, `"key":"odd"` + "\nin step 1 moved it there"},
		{
			"waiting timer", trial.Scenario(trial.Sessions, trial.Hello, "clock: 9s"+some), trial.Fails,
			`the timer of key "u" waits for the clock to reach 10s, and it is at 9s`,
		},
		{
			"waiting window", trial.Scenario(trial.Windowed, "batch: [{key: u, t: 9s}]"+some), trial.Fails,
			"waits in state for the watermark to reach 10s, and it is at 4s; a row at 15s or later",
		},
		{
			"no batch after a restart", trial.Scenario(trial.Sessions, trial.Hello, "restart: {}", "clock: 1m"+some),
			trial.Fails, "no batch ran: after a start or a restart",
		},
		{
			"no batch without time", trial.Scenario("top-k", trial.OneRow, "clock: 1m"+some), trial.Fails,
			"only with `time: processing`",
		},
		{
			"expired state", trial.Scenario("running-count\nparams: {ttl: 5s}\ntime: processing", trial.OneRow,
				"clock: 5s, expect: {state: {count: {a: 1}}}"), trial.Fails, "reached the end of its TTL at 5s",
		},
	})
}

func TestANewcomersMistakesAreExplained(t *testing.T) {
	const windows = "aggregate\nparams: {window: 10s}\ntime: event\neventTime: t"
	trial.All(t, []trial.Case{
		{
			"no watermark", trial.Scenario(windows, "batch: [{key: a, t: 1s}]", "batch: [{key: a, t: 1h}]"), trial.Passes,
			"add watermarkDelay",
		},
		{
			"late in an earlier step", trial.Scenario("running-count\ntime: event\neventTime: t", "batch: [{key: a, t: 0s}]",
				"watermark: 1h, expect: {contains: [{key: a}]}"),
			trial.Fails, "in step 1, row\nwas late",
		},
		{
			"fired in an earlier step",
			trial.Scenario(trial.Sessions, trial.OneRow, "clock: 1m", "clock: 2m, expect: {contains: [{key: a}]}"),
			trial.Fails, `in step 2, the timer of key "a" for 10s fired`,
		},
		{
			"expired in an earlier step",
			trial.Scenario("running-count\ntime: processing\nparams: {ttl: 1m}", trial.OneRow, "clock: 1m",
				trial.OneRow+", expect: {output: [{key: a, count: 2}]}"),
			trial.Fails, `in step 2, in state count of key "a", 1 reached the end of its TTL at 1m`,
		},
		{
			"some fields only", trial.Scenario("running-count", trial.OneRow+", expect: {output: [{key: a}]}"), trial.Fails,
			"use `contains`",
		},
		{
			"no key", trial.Scenario(trial.Sessions, "batch: [{user: a}]"), trial.Invalid,
			"each row needs the field \"key\"",
		},
		{
			"indented too little",
			"processor: top-k\nsteps:\n  - batch: []\n  - batch: []\n  expect: {late: 0}\n  - batch: []\n",
			trial.Invalid, "s.yaml:5:1: invalid YAML",
		},
		{
			"open brace", "processor: top-k\nsteps:\n  - batch:\n    - {key: a}\n    - {key: b\n    - {key: c}\n",
			trial.Invalid, "s.yaml:5:1: invalid YAML",
		},
		{
			"arrival in another letter case", trial.Scenario(windows+"\nwatermarkDelay: 0s",
				"replay: {generate: {count: 3}, arrival: T, every: 1s}, expect: {late: 0}"),
			trial.Passes, "",
		},
	})
}

func TestReasonsFitTheProcessor(t *testing.T) {
	const timed = "\ntime: event\neventTime: t\nwatermarkDelay: 0s"
	old := func(head string) string {
		return trial.Scenario(head+timed, "batch: [{key: a, t: 15s}]", "batch: [{key: a, t: 11s}], expect: {late: 1}")
	}
	trial.All(t, []trial.Case{
		{"no window", old("aggregate\noutputMode: update"), trial.Fails, "without a window drops no row"},
		{"open window", old("aggregate\nparams: {window: 10s}"), trial.Fails, "all its windows have ended"},
		{"complete", old("aggregate\nparams: {window: 1s}\noutputMode: complete"), trial.Fails, "no window closes"},
		{"state in a field", trial.Scenario("counts-in-a-field", trial.OneRow, trial.OneRow+", expect: {contains: [{n: 2}]}"),
			trial.Fails, "changes its field field, but each batch gets a fresh copy\n!onRows"},
		{
			"no state in a field", trial.Scenario("running-count", trial.OneRow, trial.OneRow+", expect: {output: []}"),
			trial.Fails, "!fresh copy",
		},
	})
}
