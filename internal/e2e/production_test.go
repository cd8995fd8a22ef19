package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/backend/spark"
	"github.com/twsrun/twsrun/internal/data"
	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/testing/needs"
	"github.com/twsrun/twsrun/internal/tool/inspect"
)

// production is a folder with the checkpoints that plain PySpark has left, and one Spark that reads them.
type production struct {
	*folder
	spark *inspect.Spark
}

func (p production) try(job string, o inspect.Options, d data.Disguise) (string, error) {
	out, warnings, err := p.spark.Read(p.path("half/"+job), o, d)
	return out.Text + strings.Join(warnings, "\n"), err
}

func (p production) state(job string, o inspect.Options, d data.Disguise) string {
	p.Helper()
	text, err := p.try(job, o, d)
	p.must(err)
	return text
}

// listing returns the path, size and time of everything in a folder.
func (f *folder) listing(dir string) (text string) {
	f.must(filepath.Walk(f.path(dir), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return text
}

func TestCheckpointsOfPlainPySpark(t *testing.T) {
	needs.Spark(t)
	needs.Program(t, "chmod")
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/production", ".")
	f.write("twsrun.yaml", "")
	f.must(os.Mkdir(f.path("seeds"), 0o700))
	f.run(0, "python3", "-B", "jobs.py")
	f.run(0, "chmod", "-R", "a-w", "half")
	t.Cleanup(func() { f.run(0, "chmod", "-R", "u+w", "half") })
	before := f.listing("half")
	reader := &inspect.Spark{Setup: spark.Setup{Setup: guest.Setup{Root: f.dir}}}
	defer reader.Pool.Close()
	for name, test := range map[string]func(production){
		"resuming": resumesAsSparkDoes, "tables": showsTables, "disguise": disguisesAsSeedDoes, "messages": refusesClearly,
	} {
		t.Run(name, func(t *testing.T) { test(production{&folder{t, f.dir, f.env}, reader}) })
	}
	if after := f.listing("half"); after != before { // which also holds for root, whom no permission stops
		t.Errorf("reading has changed a checkpoint, from\n%s\nto\n%s", before, after)
	}
}

func resumesAsSparkDoes(p production) {
	for _, job := range []string{"timers", "ttl", "groups", "totals", "windows", "sessions", "within", "join"} {
		p.contains(p.read("seeds/"+job+".jsonl"), "}\n")
		p.write("seeds/"+job+".checkpoint", p.state(job, inspect.Options{Mode: inspect.Save, Batch: -1}, data.Disguise{}))
	}
	p.contains(p.run(0, "twsrun", "scenarios/resumed.yaml"), "8 passed", "the job did not use price of rows")

	const totals = "processor: aggregate\noutputMode: update\n" +
		"seed: {checkpoint: totals.checkpoint}\nsteps: [{batch: []}]\n"
	for params, says := range map[string]string{
		"{compute: {n: count()}}": "each group holds [count, sum, sum, count, max], " +
			"and compute needs [count]",
		"{compute: {a: count(), b: sum(price), c: avg(n), d: max(n)}}": `"b" needs the type of "price"`,
	} {
		p.write("other.yaml", totals+"params: "+params)
		p.contains(p.run(1, "twsrun", "other.yaml"), says)
	}
	p.write("other.yaml", strings.Replace(totals, "aggregate", "running-count", 1))
	p.contains(p.run(1, "twsrun", "other.yaml"), "was an aggregation without windows and cannot become transformWithState")
}

func showsTables(p production) {
	last := func(o inspect.Options) inspect.Options {
		o.Batch, o.Format = -1, "csv"
		return o
	}
	for _, c := range []struct {
		job     string
		options inspect.Options
		want    string
	}{
		{"timers", last(inspect.Options{Variable: "total", Where: "value > 30"}), "key,value,partition_id\na,48,0\nc,35,0\n"},
		{"timers", last(inspect.Options{Timers: true, Where: `key == "c"`}),
			"expiration_timestamp_ms,partition_id\nc,55000,0\n"},
		{"timers", last(inspect.Options{Mode: inspect.Diff, Variable: "total"}), "b,2,26,changed,1\nc,null,35,added,0\n"},
		{"ttl", last(inspect.Options{Variable: "counts"}),
			"key,user_map_key,user_map_value,ttl_expiration_ms,partition_id\n"},
		{"timers", last(inspect.Options{Mode: inspect.Changes, Variable: "total", Where: `key == "b"`}),
			"partition_id\n0,update,b,2,1\n2,update,b,26,1\n"},
		{"timers", inspect.Options{Mode: inspect.Changes, Batch: 1, Timers: true, Format: "csv"}, "1,delete,a,21000,"},
		{"within", last(inspect.Options{Mode: inspect.Progress}), `1970-01-01T00:00:25Z,`},
		{"windows", last(inspect.Options{Mode: inspect.Metadata}), "0,stateStoreSave,2,0,3,"},
		{"join", inspect.Options{Batch: 0, Variable: "right", Format: "json"}, `{"key":"b","partition_id":1,"value":{"at":`},
	} {
		p.contains(strings.ReplaceAll(p.state(c.job, c.options, data.Disguise{}), ",,", ",null,"), c.want)
	}
}

func disguisesAsSeedDoes(p production) {
	p.write("keys.csv", "key\na\nb\nc\n")
	p.with("TWSRUN_SECRET=s").run(0, "twsrun", "seed", "keys.csv", "cut.csv",
		"-key", "key", "-sample", "0.8", "-mask", "key")
	masks := regexp.MustCompile(`m[0-9a-f]{20}`)
	kept := masks.FindAllString(p.read("cut.csv"), -1)
	d := data.Disguise{Key: []string{"key"}, Sample: 0.8, Mask: []string{"key"}, Secret: []byte("s")}
	totals := p.state("totals", inspect.Options{Batch: -1}, d)
	p.contains(totals, kept...)
	if len(kept) == 0 || len(kept) == 3 || len(masks.FindAllString(totals, -1)) != len(kept) {
		p.Errorf("the extract has %v, and the checkpoint\n%s", kept, totals)
	}
	d.Sample = 1
	if saved := p.state("join", inspect.Options{Mode: inspect.Save, Batch: -1}, d); strings.Contains(saved, `"c"`) {
		p.Errorf("a key is left unmasked:\n%s", saved)
	}
}

func refusesClearly(p production) {
	refused := func(job string, batch int64, d data.Disguise, says string) {
		p.Helper()
		_, err := p.try(job, inspect.Options{Batch: batch}, d)
		p.contains(fmt.Sprint(err), says)
	}
	refused("totals", 9, data.Disguise{}, "there is no batch 9")
	refused("totals", -1, data.Disguise{Mask: []string{"kye"}}, "nothing that was read has the field kye")
	refused("timers", -1, data.Disguise{Mask: []string{"price"}}, "only a string or a long can hold a mask")
	refused("../whole/totals", 0, data.Disguise{}, "batch 0 is no longer kept")

	p.must(os.Remove(p.path("whole/within/commits/5")))
	p.contains(p.state("../whole/within", inspect.Options{Batch: -1}, data.Disguise{}), "after batch 4", "still running")
	p.contains(p.run(2, "twsrun", "state", "half"), "is not a Spark checkpoint")
}
