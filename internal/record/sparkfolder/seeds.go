package sparkfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Seed is a whole checkpoint that a query of a job is to resume.
type Seed struct {
	*Folder
	Name    string // its path among several, and empty for the only one
	QueryID string
	Batch   Batch // the last
}

// Seeds returns the checkpoint that a folder is, or else those that are in it.
func Seeds(dir string) (seeds []Seed, _ error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, errors.New("a job resumes from the folder of a Spark checkpoint, and this is a file")
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.IsDir() || !Is(filepath.Join(dir, name)) {
			return err
		}
		seed, err := openSeed(filepath.Join(dir, name))
		if name != "." {
			seed.Name = name
		}
		if err != nil && seed.Name != "" {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err != nil {
			return err
		}
		seeds = append(seeds, seed)
		return fs.SkipDir
	})
	if err == nil && len(seeds) == 0 {
		err = errors.New("it is not a Spark checkpoint, and has none in it; a checkpoint has the folders offsets and commits")
	}
	return seeds, err
}

func openSeed(dir string) (seed Seed, err error) {
	if seed.Folder, err = Open(dir); err != nil {
		return seed, err
	}
	if seed.Batch, err = seed.Folder.Batch(seed.Last); err != nil {
		return seed, err
	}
	var query struct{ ID string }
	text, err := fs.ReadFile(seed.files, "metadata")
	if err != nil || json.Unmarshal(text, &query) != nil {
		return seed, errors.New("its file `metadata` is missing or cut short" + copyAgain)
	}
	seed.QueryID = query.ID
	return seed, seed.Check(seed.Batch)
}
