package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/testing/needs"
	"github.com/twsrun/twsrun/scenario"
	"github.com/twsrun/twsrun/twstest"
)

func TestTheExampleSuite(t *testing.T) { twstest.Run(t, filepath.Join(repository, "scenarios")) }

func TestShardsAreStableCompleteAndDisjoint(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	add := func(from, to int) {
		for i := from; i < to; i++ {
			f.write(fmt.Sprintf("scenarios/s%d.yaml", i),
				"processor: top-k\ngolden: false\nsteps: [{batch: [], expect: {output: []}}]")
		}
	}
	shards := func() map[string]int {
		of := map[string]int{}
		for shard := 1; shard <= 3; shard++ {
			for line := range strings.Lines(f.run(0, "twsrun", "-shard", fmt.Sprint(shard, "/3"))) {
				if name, ok := strings.CutPrefix(line, "ok "); ok && of[name] != 0 {
					t.Errorf("%s ran twice", name)
				} else if ok {
					of[name] = shard
				}
			}
		}
		return of
	}
	add(0, 20)
	before := shards()
	add(20, 30)
	after := shards()
	if len(before) != 20 || len(after) != 30 {
		t.Errorf("%d of 20 ran, and then %d of 30", len(before), len(after))
	}
	for name, shard := range before {
		if after[name] != shard {
			t.Errorf("%s moved when others were added", name)
		}
	}
}

func TestSchemaPrintsTheSchema(t *testing.T) {
	if got := newFolder(t).run(0, "twsrun", "schema"); got != string(scenario.JSONSchema()) {
		t.Error(got)
	}
}

func TestWhatAReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/format1", ".")
	f.contains(f.run(0, "twsrun", "-ci"), "10 passed, 0 failed")
	f.contains(f.run(0, "twsrun", "history", "sessions"), "\nv1-", "\nv2-", "twsrun maintainers",
		`the timeout is now "10s"`)
	f.contains(f.run(0, "twsrun", "history", "sessions", "-diff", "1,2"), `-processor session-timeout {"timeout":5000}`)

	released := f.read("goldens/sessions.golden")
	f.replace("scenarios/sessions.yaml", "timeout: 10s", "timeout: 5s")
	f.run(0, "twsrun", "-against", "1", "scenarios/sessions.yaml")
	f.approve("back again")
	f.contains(f.run(0, "twsrun", "-update"), "to version 3")
	if kept, _ := filepath.Glob(f.path("goldens/_history/sessions/v2-*.golden")); len(kept) != 1 ||
		f.read("goldens/_history/sessions/"+filepath.Base(kept[0])) != released {
		t.Errorf("the history does not hold version 2 as it was released: %v", kept)
	}
}

func TestWhatTheSecondReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/format2", ".")
	f.contains(f.run(0, "twsrun", "-ci"), "11 passed, 0 failed")
	f.contains(f.run(0, "twsrun", "history", "table/short"), "\nv1-", "\nv2-", "the timeout is now 5s")
	f.contains(f.run(0, "twsrun", "history", "table/short", "-diff", "1,2"), `-processor session-timeout {"timeout":4000}`)
}

func TestWhatTheThirdReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/format3", ".")
	f.contains(f.run(0, "twsrun", "-ci"), "4 passed, 0 failed")
	f.contains(f.run(0, "twsrun", "history", "changed", "-diff", "1,2"), `-processor session-timeout {"timeout":4000}`)
	t.Run("a job and its stage", func(t *testing.T) {
		needs.Spark(t)
		f.contains(f.run(0, "twsrun", "-ci", "-j", "1", "job"), "2 passed, 0 failed")
	})
}

func TestGoldensOfFormat2AreRenamedAndUpgraded(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/format2", ".")
	offer := f.run(0, "twsrun", "review", "-upgrade")
	f.run(0, "twsrun", "review", "-upgrade", "-approve", approveID.FindStringSubmatch(offer)[1], "-by",
		"twsrun maintainers", "-reason", "format 3")
	f.contains(f.run(0, "twsrun", "-update"), "11 passed, 0 failed")
	f.contains(f.read("goldens/table/short.golden"), "format 3", "\ntype  state lastSeen: timestamp\n")
	f.contains(f.run(0, "twsrun", "review", "-upgrade"), "no golden to upgrade")

	f = newFolder(t)
	f.copy("internal/e2e/testdata/format2", ".")
	f.replace("scenarios/table.yaml", "name: short", "name: brief")
	f.contains(f.run(1, "twsrun"), "golden renamed", "10 passed, 1 failed")
}

func TestGoldensOfAnEarlierFormatAreUpgradedAsOneItem(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("internal/e2e/testdata/format1", ".")
	f.contains(f.run(0, "twsrun", "review"), "no golden to review")
	f.run(0, "twsrun", "-update")
	f.contains(f.read("goldens/sessions.golden"), "format 1")

	offer := f.run(0, "twsrun", "review", "-upgrade")
	f.contains(offer, "[1/1] upgrade", "goldens/sessions.golden")
	f.run(0, "twsrun", "review", "-upgrade", "-approve", approveID.FindStringSubmatch(offer)[1], "-by",
		"twsrun maintainers", "-reason", "format 3")
	f.contains(f.run(0, "twsrun", "-update"), "updated goldens/sessions.golden to version 3")
	f.contains(f.read("goldens/sessions.golden"), "format 3")
	f.contains(f.run(0, "twsrun", "review", "-upgrade"), "no golden to upgrade")
	f.contains(f.run(0, "twsrun", "-ci"), "10 passed")
}
