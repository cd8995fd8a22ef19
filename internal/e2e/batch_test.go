package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/testing/needs"
)

func TestThisSparkRunsBatchJobs(t *testing.T) {
	f, _ := onThisSpark(t)
	f.copy("internal/e2e/testdata/batch", ".")
	f.copy(".ci", ".ci")
	f.run(0, needs.Program(t, "bash"), ".ci/compile-jvm", ".")
	salting := f.read("scenarios/salting.yaml")
	f.write("wrong/scan.yaml", strings.Replace(salting, "sort(plan.partitionRows)", "plan.scans.clcks.pushed", 1))
	f.write("wrong/column.yaml", strings.Replace(salting, "    rows:", "    partitionBy: [pgae]\n    rows:", 1))
	f.write("wrong/kafka.yaml", "job: kafka.py\nkafka: embedded\nsteps: [{run: {}}]")
	f.write("kafka.py", `spark.range(1).selectExpr("'a' as value").write.format("kafka")`+
		`.options(**{"kafka.bootstrap.servers": "b:9092", "topic": "t"}).save()`)
	f.contains(f.run(2, "twsrun", "-j", "1", "scenarios", "wrong"),
		"5 passed", `did you mean "clicks"?`, `did you mean "page"?`, "org.apache.spark:spark-sql-kafka-0-10_2.1")
}

func TestThisSparkTalksToTheEmbeddedKafka(t *testing.T) {
	f, version := onThisSpark(t)
	if version.String() == "4.1" {
		t.Log("this connector cannot retry a batch, as docs/jobs.md says")
		return
	}
	f.copy("internal/e2e/testdata/kafka", ".")
	f.copy("examples/job", ".")
	f.write("twsrun.yaml", "jvm: {classpath: ['"+needs.Jars(t, "kafka")+"/*']}")
	f.write("scenarios/ledger.yaml", "kafka: embedded\n"+f.read("scenarios/ledger.yaml")) // whose golden stays
	f.contains(f.run(0, "twsrun", "-j", "1", "-strict"), "6 passed")
}

func TestThisSparkReconcilesTwoRuntimes(t *testing.T) {
	f, _ := onThisSpark(t)
	f.write("twsrun.yaml", `runtimes:
  plain: {spark: {conf: {spark.sql.adaptive.enabled: false}}}
  other:
    spark:
      conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 3, spark.sql.session.timeZone: Asia/Tokyo}
`)
	for name, query := range map[string]string{
		"sum":  "select id % 2 as odd, sum(id) as total from range(9) group by 1",
		"hour": "select hour(timestamp_seconds(0)) as hour, '<b>' as text",
		"spread": "select count(distinct p) as n from " +
			"(select spark_partition_id() as p from (from range(9) select id distribute by id))",
		"missing": "select * from nowhere",
	} {
		f.write(name+".sql", query)
		f.write("scenarios/"+name+".yaml", "job: "+name+".sql\nsteps: [{run: {}}]")
	}
	f.contains(f.run(2, "twsrun", "reconcile", "plain", "othr"), `did you mean "other"?`)
	out, _ := f.command("twsrun", "reconcile", "plain", "other", "-format", "json", "-html", "page.html").Output()
	var report struct {
		Scenarios []struct {
			Verdict  string
			Settings []struct{ Name string }
		}
	}
	f.must(json.Unmarshal(out, &report))
	var got []string
	for _, s := range report.Scenarios {
		got = append(got, s.Verdict)
		for _, setting := range s.Settings {
			got = append(got, setting.Name)
		}
	}
	f.contains(strings.Join(got, " "),
		"differs spark.sql.session.timeZone broken differs spark.sql.shuffle.partitions same")
	f.contains(f.read("page.html"), "1 same, 2 differ, 1 not compared", "&lt;b&gt;",
		"--conf spark.sql.shuffle.partitions=1")
}
