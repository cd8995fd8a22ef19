package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/twsrun/twsrun/internal/testing/needs"
	"github.com/twsrun/twsrun/internal/value"
)

// randomScenario has late rows, timers, restarts and, for some seeds, more batches and rows than the page keeps.
func randomScenario(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	text := "processor: running-count\ntime: event\neventTime: at\nwatermarkDelay: 2s\ngolden: full\nsteps:\n"
	if seed%2 == 0 {
		text = strings.Replace(text, "running-count", "aggregate\nparams: {window: 5s}", 1)
	}
	for step := range []int{6, 20, 300}[seed%3] {
		var rows []string
		for range []int{1, 3, 90}[r.IntN(3)] {
			rows = append(rows, fmt.Sprintf("{key: k%d, at: %ds}", r.IntN(4), 1+step*3+r.IntN(12)))
		}
		text += "  - batch: [" + strings.Join(rows, ", ") + "]\n"
		if r.IntN(8) == 0 {
			text += "  - restart: {}\n"
		}
	}
	return text
}

// drawn walks through the columns, and sums what the page says of each sort of line.
const drawn = `(() => {
	const sums = {Input: 0, Late: 0, Output: 0}, slider = document.getElementById("batch");
	let text = "";
	for (let i = 0; i <= slider.max; i++) {
		slider.value = i;
		slider.dispatchEvent(new Event("input"));
		for (const name in sums) sums[name] += +document.querySelector("[data-part=" + name + "] small")?.textContent || 0;
		text += document.querySelector("[data-part=Output] ul")?.textContent.length ? "x" : "";
	}
	return [sums.Input, sums.Late, sums.Output, document.querySelectorAll("svg .event").length, text != ""].join(" ");
})()`

// agrees holds the page of a scenario against its transcript.
func (p *page) agrees(name, transcript string) {
	p.Helper()
	p.visit("#file=scenarios/" + name + ".yaml&name=" + name)
	count := func(tag string) int { return strings.Count(transcript, tag) }
	want := fmt.Sprint(count("  in  "), count("  late  "), count("  out  "), count("  restart\n"), count("  out  ") > 0)
	if got := p.eval(drawn); got != want {
		p.Errorf("%s: the transcript has %s, and the page %s", name, want, got)
	}
	// The y axis points down, so a row that was accepted lies above the line that drops rows, or its window ends there.
	const misdrawn = `[...document.querySelectorAll("svg .row")].filter((row) => {
		const stairs = [...document.querySelector("svg .limit")?.points ?? []];
		return row.cy.baseVal.value >= stairs.findLast((point) => point.x < row.cx.baseVal.value)?.y;
	}).length`
	if got := p.eval(misdrawn); got != "0" && count("  batch ") <= 128 && count("processor aggregate") == 0 {
		p.Errorf("%s: %s rows are drawn as accepted, though they are late", name, got)
	}
}

func TestThePageAgreesWithTheTranscript(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const runs = 9
	for seed := range uint64(runs) {
		f.write(fmt.Sprintf("scenarios/s%d.yaml", seed), randomScenario(seed))
	}
	f.run(1, "twsrun", "-html", "report.html")
	p := f.open()
	for seed := range runs {
		name := fmt.Sprint("s", seed)
		_, transcript, _ := strings.Cut(f.run(1, "twsrun", "-v", "scenarios/"+name+".yaml"), "transcript:")
		p.agrees(name, transcript)
		state := f.run(0, "twsrun", "state", "scenarios/"+name+".yaml", "-format", "json")
		p.press(kb.End)
		for i := range 4 {
			key := fmt.Sprintf(`"k%d"`, i)
			p.eval(fmt.Sprintf("key.value = %q, key.dispatchEvent(new Event('change'))", key))
			const listed = `[...document.querySelectorAll("[data-part='State afterwards'] li")]
				.filter((line) => line.textContent.startsWith("state")).length`
			if want, got := fmt.Sprint(strings.Count(state, key)), p.eval(listed); got != want {
				t.Errorf("%s: twsrun state has %s rows of %s, and the page %s", name, want, key, got)
			}
		}
	}
}

// everything is all the text that the page has for each column of each scenario.
const everything = `entries.flatMap((_, i) => {
	select(i);
	return timeline.t.columns.map((_, column) => {
		timeline.pick(column);
		return picked.textContent + document.querySelectorAll("svg .row, svg .late, svg .timer, svg polyline").length;
	});
}).join()`

func TestFirefoxShowsWhatChromiumDoes(t *testing.T) {
	firefox := needs.Program(t, "firefox-esr")
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/page", "scenarios")
	f.run(0, "twsrun", "-html", "report.html")
	want := f.open().eval(everything)

	f.write("profile/user.js", `user_pref("browser.dom.window.dump.enabled", true);`)
	f.replace("report.html", "</body>", "<script>dump('shows ' + "+everything+" + ' in all\\n')</script></body>")
	out := f.with("HOME="+f.dir).run(0, firefox, "--headless", "--offline", "--profile", f.path("profile"),
		"--screenshot", f.path("page.png"), "file://"+f.path("report.html"))
	if !strings.Contains(out, "shows "+want+" in all") {
		t.Errorf("Chromium shows:\n%.2000s\nand Firefox:\n%.2000s", want, out)
	}
}

func TestThePageOfPythonAndOfSpark(t *testing.T) {
	t.Parallel()
	needs.Spark(t)
	f := newFolder(t)
	f.copy("python/examples", ".")
	f.write("scenarios/s.yaml", `processor: python:rows:SessionTimeout
time: processing
schema: {input: "key string, value string", output: "key string, result string"}
steps: [{batch: [{key: a, value: x}, {key: b, value: y}]}, {restart: {}}, {batch: [{key: a, value: z}]}, {clock: 1m}]
`)
	for _, engine := range []string{"memory", "spark"} {
		out := f.run(1, "twsrun", "-v", "-engine", engine, "-html", "report.html", "scenarios/s.yaml")
		_, transcript, _ := strings.Cut(out, "transcript:")
		f.contains(transcript, "session-expired")
		f.open().agrees("s", transcript)
	}

	f.write("main.py", `from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
for name in ("left", "right"):
    rows = spark.readStream.schema("id string, at timestamp").json("/" + name).withWatermark("at", "1 second")
    rows.dropDuplicates(["id", "at"]).writeStream.format("noop").queryName(name + "_once").start()
`)
	f.write("scenarios/job.yaml", "job: main.py\nsteps:\n- batch: {left: [{id: a, at: 9s}], right: [{id: b, at: 5s}]}\n"+
		"- batch: {left: [{id: c, at: 1s}]}\n")
	f.run(1, "twsrun", "-html", "report.html", "scenarios/job.yaml")
	p := f.open()
	p.shoot("job")
	p.contains(p.text(".legend"), "row of left", "row of right", "watermark of query left_once", "of query right_once")
	p.contains(p.eval(everything), `left  {"at":9s`, `right_once  {"at":5s`, "does not report which one",
		"are Spark's")
}

func TestThePageShowsWhatHappensBetweenBatches(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("scenarios/a.yaml", `name: `+strings.Repeat("long ", 300)+`
processor: session-timeout
time: processing
seed: {timers: {gone: [5s], due: [3s]}}
steps:
  - batch: [{key: ann, value: `+strings.Repeat("😀", 100)+`}, {key: bob, value: x}]
  - set: {timers: {gone: []}}
  - clock: 4s
  - batch: [{key: bob, value: y}]
    expect: {output: []}
`)
	f.write("scenarios/hangs.yaml", "{processor: unruly, steps: [{batch: [{key: a, value: hang}]}]}")
	f.write("scenarios/invalid.yaml", "steps: 1")
	f.run(2, "twsrun", "-html", "report.html", "-timeout", "3s")
	p := f.open()
	p.contains(p.text("#picked"), "Step 4, batch 2", "State afterwards", `lastSeen "bob" = 4s`)
	p.has("svg .timer.deleted", 2)
	p.has("svg .timer.pending", 2)
	p.has("svg .event", 2)
	p.contains(p.text("svg .timer.fired"), `timer of "due" at 3s: fired`)
	p.press(kb.Home)
	p.contains(p.text("#picked"), "Seed", strings.Repeat("😀", 100))
	p.eval(`key.value = '"bob"', key.dispatchEvent(new Event("change"))`)
	p.must(chromedp.Do(p.ctx, chromedp.Reload()))
	p.has("svg .row", 2)
	p.contains(p.text("[data-part=Input]"), "1 of 2", "bob")

	p.must(chromedp.Do(p.ctx, chromedp.EmulateViewport(400, 800), chromedp.Reload()))
	p.shoot("narrow")
	height := func(selector string) string {
		return "document.querySelector('" + selector + "').getBoundingClientRect().height"
	}
	p.contains(p.eval(height("svg text")+" >= 11 && "+height("h2")+" < 80"), "true")
	p.eval("detail.scrollTop = 200")
	p.press(kb.ArrowDown)
	p.contains(p.text("#detail")+p.eval("detail.scrollTop"), "its process was ended.0")
	p.visit("#filter=failed")
	p.has("#list li", 3)
	p.has("#stopped", 0)
	f.run(1, "twsrun", "-html", "report.html", "-failfast")
	f.open().has("#stopped", 1)

	for _, ms := range []int64{0, 1, 61_500, 364 * value.Day, 1_740_819_600_000, 1_740_819_600_120} {
		if got := p.eval(fmt.Sprintf("instant(%d)", ms)); got != value.FormatInstant(ms) {
			t.Errorf("the chart spells %s as %s", value.FormatInstant(ms), got)
		}
	}
}
