package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twsrun/twsrun/internal/sparkversion"
	"github.com/twsrun/twsrun/internal/testing/needs"
)

func withJobs(t *testing.T) (*folder, sparkversion.Version) {
	t.Helper()
	f, version := onThisSpark(t)
	f.copy("internal/e2e/testdata/jobs", ".")
	return f, version
}

func TestThisSparkRunsWholeJobs(t *testing.T) {
	f, version := withJobs(t)
	f.copy(".ci", ".ci")
	f.run(0, needs.Program(t, "bash"), ".ci/compile-jvm", ".")
	report := f.run(2, "twsrun", "-j", "1", "-html", "page.html",
		"scenarios", "java.yaml", "delta.yaml", "merge.yaml", "pipeline.yaml", "wrong")
	f.contains(report,
		"ok    delta.yaml", "ok    scenarios/bronze.yaml",
		"the query that writes to console has no checkpointLocation",
		"Delta Lake's own operations need its jars", "at upsert (merge_job.py:",
		"+  out    display {\"amount\":5,\"name\":\"Anne\"}",
		"why: query console still holds 1 row in its state, and its watermark is at 0s",
		"query console failed: ValueError: -1 is negative\n", "at checked (shapes.py:",
		"the job has ended, and has started no streaming query",
		"the job exits with 3",
		`names: {schema: "COLUMN TYPE, ...", rows: [...]}`,
		`unknown input "evnts"; did you mean "events"?`,
		`there is no output "consol"`,
		"`mocks: [redis]`")
	for _, noise := range []string{"FAIL  scenarios/shapes.yaml", "FAIL  java.yaml", "py4j", "WARN", "still sleeps"} {
		if strings.Contains(report, noise) {
			t.Errorf("the report has %q:\n%s", noise, report)
		}
	}
	if version.Has(sparkversion.RowForm) { // which came with pipelines
		f.contains(report, "ok    pipeline.yaml")
	} else {
		f.contains(report, "a declarative pipeline needs Spark 4.1")
	}
	f.contains(f.read("page.html"), "a window closes")
}

func TestThisSparkRunsTheExampleJob(t *testing.T) {
	f, _ := onThisSpark(t)
	needs.PythonModules(t, "coverage")
	f.copy("examples/job", ".")
	f.contains(f.run(0, "twsrun", "-strict", "-cover"), "100.0%  ledger.py", "2 passed")
}

func TestThisSparkDraftsAndMutatesAJob(t *testing.T) {
	f, version := onThisSpark(t)
	f.write("sums.py", `import os, sys
import shop_metrics
from pyspark.sql import SparkSession

least = int(os.environ["LEAST"])
spark = SparkSession.builder.getOrCreate()
names = spark.read.schema("id string, name string").csv(sys.argv[2] + "/names")
rows = spark.readStream.schema("id string, n int").json(sys.argv[2] + "/rows")
sums = rows.where(rows.n >= least).join(names, "id").groupBy("name").sum("n")
sums.writeStream.outputMode("update").format("console").start()
`)
	f.contains(f.run(0, "twsrun", "init", "job", "sums.py", "--root", "/data"), "wrote scenarios/sums.yaml")
	f.contains(f.read("scenarios/sums.yaml"), "args: [--root, /data]", `env: {LEAST: "1"}`, "mocks: [shop_metrics]",
		"- {id: a, name: a}", "- {name: a, sum(n): 1}")
	f.contains(f.run(2, "twsrun", "init", "job", "sums.py"), "scenarios/sums.yaml is there already")
	f.contains(f.run(2, "twsrun", "fuzz", "scenarios/sums.yaml"), "too slow for fuzzing")
	f.contains(f.run(0, "twsrun", "mutate", "-j", "1"), "0 survived")
	if version.Has(sparkversion.StateReader) {
		f.contains(f.run(0, "twsrun", "state", "scenarios/sums.yaml", "-format", "csv"), "\na,1,")
	}
}

func TestAJobThatCannotLoadGetsNoDraft(t *testing.T) {
	f, _ := onThisSpark(t)
	f.write("clicks.py", `from pyspark.sql import SparkSession

source = SparkSesion.builder.getOrCreate().readStream.format("kafka").option("kafka.bootstrap.servers", "unused")
source.option("subscribe", "clicks").load().select("offset").writeStream.format("console").start()
`)
	f.contains(f.run(1, "twsrun", "init", "job", "clicks.py"), "there is no scenario yet", "NameError")
	if _, err := os.Stat(f.path("scenarios/clicks.yaml")); err == nil {
		t.Error("a scenario is in the way of the next try")
	}
	f.replace("clicks.py", "SparkSesion", "SparkSession")
	f.write("scenarios/clicks.yaml", "job: clicks.py\nsteps: [{batch: [{page: home}]}]\n")
	f.contains(f.run(2, "twsrun"), "put the fields of a message under `value`")
}

// listen opens a port on loopback, and counts the connections to it.
func listen(t *testing.T) (port int, connections *atomic.Int32) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			_ = conn.Close()
		}
	}()
	return int(listener.Addr().(*net.TCPAddr).AddrPort().Port()), connections
}

func TestThisSparkLetsNothingLeaveAJob(t *testing.T) {
	f, _ := withJobs(t)
	closed, toClosed := listen(t)
	open, toOpen := listen(t)
	f.write("production/precious", "data")
	f.write("psycopg2.py", "")
	scenario := func(name, job string, port int, more string) {
		f.write("guard/"+name+".yaml", fmt.Sprintf("{job: shapes.py, args: [%s], env: {PORT: %d, FOLDER: %q}, %s "+
			"golden: false, steps: [{batch: [{user: ann}], expect: {batches: 1}}]}", job, port, f.path("production"), more))
	}
	for job := range strings.FieldsSeq("connects connects_in_the_jvm connects_in_a_udf remote native overwrites") {
		scenario(job, job, closed, "")
	}
	allow := fmt.Sprintf("allow: [127.0.0.1:%d],", open)
	scenario("allowed", "connects", open, allow)
	scenario("allowed_in_the_jvm", "connects_in_the_jvm", open, allow)

	report := f.run(2, "twsrun", "-j", "1", "guard")
	f.contains(report, "ok    guard/allowed.yaml", "ok    guard/allowed_in_the_jvm.yaml", "ok    guard/remote.yaml",
		"ok    guard/overwrites.yaml", "the job imports psycopg2", "4 passed, 4 failed")
	if refused := strings.Count(report, fmt.Sprintf("opens a connection to 127.0.0.1:%d", closed)); refused != 3 {
		t.Errorf("%d connections were refused:\n%s", refused, report)
	}
	if toClosed.Load() != 0 || toOpen.Load() != 2 {
		t.Errorf("%d connections were made without leave, and %d with it", toClosed.Load(), toOpen.Load())
	}
	if left, _ := os.ReadDir(f.path("production")); len(left) != 1 || left[0].Name() != "precious" {
		t.Errorf("the job's folder has %v", left)
	}
}

func TestThisSparksKafkaConnectorIsAsItsStandIn(t *testing.T) {
	f, _ := withJobs(t)
	jars := needs.Jars(t, "kafka")
	port, _ := listen(t)
	server := fmt.Sprintf("127.0.0.1:%d", port)
	f.with("FACTS=real", "PYSPARK_SUBMIT_ARGS=--master local[1] --driver-class-path "+filepath.Join(jars, "*")+
		" pyspark-shell").run(0, "python3", "kafka_facts.py", server)
	f.write("kafka.yaml", "{job: kafka_facts.py, args: ['"+server+"'], env: {FACTS: ours}, golden: false, "+
		"steps: [{batch: [], expect: {batches: 1}}]}")
	f.run(0, "twsrun", "kafka.yaml")
	f.contains(f.read("real"), "timestampType", ": taken", ": refused")
	if f.read("ours") != f.read("real") {
		t.Errorf("the stand-in:\n%s\nthe connector:\n%s", f.read("ours"), f.read("real"))
	}
}

// TestThisSparkRunsWholeJobs holds the stand-in to the same delta.yaml.
func TestDeltaIsAsItsStandIn(t *testing.T) {
	f, _ := withJobs(t)
	jars := needs.Jars(t, "delta")
	f.write("twsrun.yaml", fmt.Sprintf("{python: %q, jvm: {classpath: [%q]}}", jars+"/env/bin/python3", jars+"/*.jar"))
	f.contains(f.run(0, "twsrun", "-j", "1", "delta.yaml", "merge.yaml"), "2 passed")
}
