package jvm

import (
	"io/fs"
	"path/filepath"
	"slices"
	"time"
)

// Uncompiled returns a source file of the project that was saved after all of the user's classes and jars were
// written, or "". That is only a hint: a build that compares contents leaves the classes alone if a file is saved as
// it was.
func (s Setup) Uncompiled() string {
	source, saved := newest([]string{filepath.Join(s.Root, "src", "main")}, ".scala", ".java")
	if source == "" {
		return ""
	}
	users, _ := s.Users() // a run tells of a faulty classpath
	if class, written := newest(users, ".class", ".jar"); class == "" || !saved.After(written) {
		return ""
	}
	return source
}

// newest returns the file at or under some paths that has one of the extensions, and was changed last.
func newest(paths []string, extensions ...string) (file string, changed time.Time) {
	for _, top := range paths {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error { // a path may be missing
			if entry == nil || !slices.Contains(extensions, filepath.Ext(path)) {
				return nil
			}
			if info, err := entry.Info(); err == nil && info.ModTime().After(changed) {
				file, changed = path, info.ModTime()
			}
			return nil
		})
	}
	return file, changed
}
