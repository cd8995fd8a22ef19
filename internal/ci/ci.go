// Package ci tells whether this is a CI run, where goldens must not change.
package ci

import (
	"os"
	"strings"
)

// Is reports whether the variable CI is set, and is not 0 or false.
func Is() bool {
	v := strings.ToLower(strings.TrimSpace(os.Getenv("CI")))
	return v != "" && v != "0" && v != "false"
}
