package checkpoint_test

import (
	"testing"

	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/value"
)

func TestAStringThatIsNotUTF8IsRefusedWhereverItStands(t *testing.T) {
	bad := value.OfString("\xff")
	for name, c := range map[string]struct {
		stage     record.StageSnapshot
		isRefused bool
	}{
		"a key":         {record.StageSnapshot{Cells: []record.Cell{{Key: bad}}}, true},
		"a map's key":   {record.StageSnapshot{Cells: []record.Cell{{MapKey: bad}}}, true},
		"in a list":     {record.StageSnapshot{Cells: []record.Cell{{Value: value.OfList([]value.Value{bad})}}}, true},
		"a timer's key": {record.StageSnapshot{Timers: []record.Timer{{Key: bad}}}, true},
		"bytes":         {record.StageSnapshot{Cells: []record.Cell{{Value: value.OfBytes([]byte{0xff})}}}, false},
	} {
		err := checkpoint.CheckTexts(&record.Snapshot{Stages: []record.StageSnapshot{{}, c.stage}})
		if (err != nil) != c.isRefused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
