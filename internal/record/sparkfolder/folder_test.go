package sparkfolder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/record/sparkfolder"
	"github.com/twsrun/twsrun/internal/testing/checkpoints"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatEachSparkWritesIsWhole(t *testing.T) {
	for _, version := range checkpoints.Versions() {
		seeds, err := sparkfolder.Seeds(checkpoints.Unpack(t, version))
		if err != nil || len(seeds) < 9 {
			t.Errorf("Spark %s has %d checkpoints: %v", version, len(seeds), err)
		}
	}
}

func TestWhatACopyLacksIsNamed(t *testing.T) {
	const remove = -1
	for _, c := range []struct {
		files string
		size  int64
		want  string
	}{
		{"counts-hdfs/state/0/1", remove, "partition 1 of 2 (state/0/1)"},
		{"counts-hdfs/state/0/1/1.delta", remove, "version 1 of state/0/1"},
		{"counts-hdfs/state/0/1/2.delta", 0, "version 2 of state/0/1"},
		{"counts-hdfs/state/0/0/_metadata", remove, "state/0/0/_metadata/schema"},
		{"counts-hdfs/offsets/1", remove, "lacks the file offsets/1"},
		{"counts-hdfs/offsets/1", 20, "offsets/1 is cut"},
		{"counts-hdfs/commits", remove, "no committed batch"},
		{"counts-hdfs/metadata", remove, "`metadata` is missing"},
		{"counts-rocksdb/state/0/0/SSTs", remove, "state/0/0/SSTs/0000"},
		{"counts-rocksdb/state/0/0/SSTs/*.sst", 9, "the end of state/0/0/SSTs/"},
		{"counts-rocksdb/state/0/1/2.zip", 99, "the end of state/0/1/2.zip"},
		{"counts-ids/state/0/0/2_*", remove, "version 2 of state/0/0"},
		{"counts-ids/state", remove, "operator 0 (state/0)"},
		{"windows-hdfs/state/0", remove, "operator 0 (state/0)"},
		{"join-2/state/0/1/right-keyToNumValues", remove, "of state/0/1/right-keyToNumValues"},
		{"processor-plain/state/0/_stateSchema", remove, "state/0/_stateSchema/default/0_"},
		{"processor-plain/state/0/_metadata", remove, "under state/0/_metadata/v2"},
	} {
		dir := checkpoints.Unpack(t, "4.1")
		files, _ := filepath.Glob(filepath.Join(dir, c.files))
		for _, file := range files {
			if c.size == remove {
				must(t, os.RemoveAll(file))
			} else {
				must(t, os.Truncate(file, c.size))
			}
		}
		name, _, _ := strings.Cut(c.files, "/")
		if _, err := sparkfolder.Seeds(filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: want %q, got %v", c.files, c.want, err)
		}
	}
}

func open(t *testing.T, version, name string) (*sparkfolder.Folder, string) {
	t.Helper()
	dir := filepath.Join(checkpoints.Unpack(t, version), name)
	f, err := sparkfolder.Open(dir)
	must(t, err)
	return f, dir
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func TestABatchThatIsNotThereIsRefusedWithTheRange(t *testing.T) {
	f := &sparkfolder.Folder{First: 3, Last: 5}
	for batch, want := range map[int64]string{
		2: "batch 2 is no longer kept; the checkpoint has batches 3 to 5",
		6: "there is no batch 6; the checkpoint has batches 3 to 5",
	} {
		if _, err := f.Batch(batch); fmt.Sprint(err) != want {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestACopyForResumingStandsAlone(t *testing.T) {
	_, dir := open(t, "4.1", "processor-plain")
	databricks := strings.ReplaceAll(read(t, dir, "offsets", "0"), "org.apache.spark.sql.execution.",
		"com.databricks.sql.")
	must(t, os.WriteFile(filepath.Join(dir, "offsets", "0"), []byte(databricks), 0o600))
	must(t, os.Remove(filepath.Join(dir, "commits", "1")))
	f, err := sparkfolder.Open(dir)
	must(t, err)
	to := t.TempDir()
	must(t, f.CopyForResuming(to))
	if log := read(t, to, "offsets", "0"); !strings.HasSuffix(log, "}\n-") || strings.Contains(log, "databricks") {
		t.Errorf("the log has %s", log)
	}
	if metadata := read(t, to, "state/0/_metadata/v2/0"); !strings.Contains(metadata, filepath.ToSlash(to)+"/state/0/") {
		t.Errorf("the metadata has %s", metadata)
	}
	if copied, err := sparkfolder.Open(to); err != nil || copied.Begun != 0 || f.Begun != 1 {
		t.Errorf("a batch that was not committed should be left out: %+v, %v", copied, err)
	}
}

func TestTheMirrorNamesTheOperatorsOfSpark35(t *testing.T) {
	for name, want := range map[string]string{
		"total-hdfs/0": `"stateStoreSave"`, "windows-hdfs/1": `"dedupe"`, "within-hdfs/0": `"dedupeWithinWatermark"`,
		"groups-hdfs/0": `"flatMapGroupsWithState"`, "join-2/0": `"right-keyWithIndexToValue"`,
		"sessions-changelog/0": `StoreSaveExec"},"stateStoreInfo":[{"storeName":"default","numColsPrefixKey":1`,
	} {
		name, operator, _ := strings.Cut(name, "/")
		f, dir := open(t, "3.5", name)
		mirror := t.TempDir()
		must(t, f.Mirror(mirror))
		if got := read(t, mirror, "state", operator, "_metadata/metadata"); !strings.Contains(got, want) {
			t.Errorf("%s: %s", name, got)
		}
		if _, err := os.Stat(filepath.Join(dir, "state", operator, "_metadata")); err == nil {
			t.Errorf("%s has been changed", name)
		}
	}
}

func TestAVariableThatIsNoLongerDeclaredIsMentioned(t *testing.T) {
	f, dir := open(t, "4.1", "processor-plain")
	renamed := strings.ReplaceAll(read(t, dir, "state/0/_metadata/v2/0"), "total", "sum")
	must(t, os.WriteFile(filepath.Join(dir, "state/0/_metadata/v2/1"), []byte(renamed), 0o600))
	if said := f.Undeclared(sparkfolder.Batch{ID: 0}); said != nil {
		t.Error(said)
	}
	if said := f.Undeclared(sparkfolder.Batch{ID: 1}); len(said) != 1 || !strings.Contains(said[0], `"total"`) {
		t.Error(said)
	}
}
