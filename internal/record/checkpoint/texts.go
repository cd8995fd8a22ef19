package checkpoint

import (
	"fmt"
	"unicode/utf8"

	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/value"
)

// CheckTexts refuses a snapshot with a string that would not come back the same from its file.
func CheckTexts(s *record.Snapshot) error {
	for _, stage := range s.Stages {
		for _, c := range stage.Cells {
			if err := checkTexts(c.Key, c.MapKey, c.Value); err != nil {
				return err
			}
		}
		for _, t := range stage.Timers {
			if err := checkTexts(t.Key); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkTexts(values ...value.Value) error {
	for _, v := range values {
		if v.Kind() == value.String && !utf8.ValidString(v.Text()) {
			return fmt.Errorf("cannot save the string %q, which is not UTF-8; use []byte for it", v.Text())
		}
		if err := checkTexts(v.Items()...); err != nil {
			return err
		}
	}
	return nil
}
