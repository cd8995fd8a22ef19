package jvm

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASourceThatIsNewerThanTheClassesIsFound(t *testing.T) {
	const source, class = "src/main/scala/shop/Total.scala", "target/classes/shop/Total.class"
	for _, c := range []struct {
		name    string
		written []string // in this order
		found   bool
	}{
		{"compiled", []string{source, class}, false},
		{"edited since", []string{class, source}, true},
		{"never compiled, which a run says itself", []string{source}, false},
		{"only a resource is edited", []string{source, class, "src/main/resources/limits.conf"}, false},
		{"only a resource is copied", []string{class, source, "target/classes/limits.conf"}, true},
	} {
		root := t.TempDir()
		for i, name := range c.written {
			path := filepath.Join(root, name)
			at := time.Unix(int64(i+1)*60, 0)
			err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600), os.Chtimes(path, at, at))
			if err != nil {
				t.Fatal(err)
			}
		}
		if got := (Setup{Root: root}).Uncompiled(); (got == filepath.Join(root, source)) != c.found {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
