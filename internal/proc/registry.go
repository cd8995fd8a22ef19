package proc

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

var registry = struct {
	sync.RWMutex
	byName map[string]Definition
	twice  map[string]bool
}{byName: map[string]Definition{}, twice: map[string]bool{}}

// Register makes a processor available to scenarios. A name that is registered
// twice is reported by Lookup, where it can be told to the user in context.
func Register(d Definition) {
	registry.Lock()
	defer registry.Unlock()
	_, registry.twice[d.name] = registry.byName[d.name]
	registry.byName[d.name] = d
}

// Lookup returns the processor of that name and whether there is one.
func Lookup(name string) (Definition, bool, error) {
	registry.RLock()
	defer registry.RUnlock()
	d, ok := registry.byName[name]
	if registry.twice[name] {
		return d, true, fmt.Errorf("two processors are registered as %q; give one another name in tws.Register", name)
	}
	return d, ok, nil
}

// Names returns the registered names in order.
func Names() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.byName))
}
