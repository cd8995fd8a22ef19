package sparkversion

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"3.5": "3.5 <nil>", "4.0.1": "4.0 <nil>", "4.2.0-preview1": "4.2 <nil>", "3.5.0+amzn.1": "3.5 <nil>",
		"4.10": "4.10 <nil>", "3.4.4": "needs Spark 3.5 or later", "0.0": "needs Spark 3.5 or later",
		"4": "not a version", "": "not a version", "v4.1": "not a version", "4.1234": "not a version",
	} {
		if got := fmt.Sprint(Parse(text)); !strings.Contains(got, want) {
			t.Errorf("%q: want %q, got %q", text, want, got)
		}
	}
}

func TestOnlyALaterVersionHasANote(t *testing.T) {
	for v, want := range map[Version]bool{{}: false, Oldest: false, Newest: false, {4, 10}: true, {5, 0}: true} {
		if got := v.Note(); (got != "") != want {
			t.Errorf("%s: got %q", v, got)
		}
	}
}

func TestARefusalNamesBothVersions(t *testing.T) {
	const want = "needs Spark 4.2 or later, and this run follows Spark 4.1; use outputMode append"
	if err := (Version{}).Require(UpdateModeJoins); !strings.HasSuffix(fmt.Sprint(err), want) {
		t.Error(err)
	}
	if !(Version{4, 2}).Has(UpdateModeJoins) || !(Version{5, 0}).Has(UpdateModeJoins) || !Oldest.Has(Feature{}) {
		t.Error("a version lacks what it has")
	}
}

func TestTheMatrixRunsFromOldestToNewest(t *testing.T) {
	text, err := os.ReadFile("../../.ci/spark-versions")
	var versions []Version
	for line := range strings.Lines(string(text)) {
		v, _ := Parse(strings.TrimSpace(line))
		versions = append(versions, v)
	}
	if err != nil || versions[0] != Oldest || versions[len(versions)-1] != Newest || !slices.Contains(versions, Default) {
		t.Errorf("got %v, %v", versions, err)
	}
}
