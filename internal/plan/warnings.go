package plan

import (
	"slices"
	"sync"
)

const maxWarnings = 20

// Warnings collects what a user should know though it is no fault. Seed files
// add to it from the goroutine that reads them.
type Warnings struct {
	mu   sync.Mutex
	list []string
}

// Add adds a warning, unless it is there already or there are too many to read.
func (w *Warnings) Add(warning string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.list) < maxWarnings && !slices.Contains(w.list, warning) {
		w.list = append(w.list, warning)
	}
}

// List returns the warnings so far.
func (w *Warnings) List() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.list)
}
