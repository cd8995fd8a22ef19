package cli

import (
	"slices"
	"testing"

	"github.com/twsrun/twsrun/internal/proc"
)

// If these differed, the installed twsrun would never build a suite's packages.
func TestBuiltInListsWhatIsRegistered(t *testing.T) {
	if !slices.Equal(builtIn, proc.Names()) {
		t.Errorf("builtIn is %v, and registered are %v", builtIn, proc.Names())
	}
}
