package job

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
)

// This file starts a job on copies of real checkpoints.

// A seed is such a copy. Checkpoints.java gives it to a query.
type seed struct {
	Name   string `json:"name"` // with which the query's checkpointLocation ends; empty for a job's only query
	Folder string `json:"folder"`
}

func (s *Session) copySeeds() error {
	s.seeds = nil
	for i, real := range s.script.Start.Folders {
		copied := seed{real.Name, filepath.Join(s.folder, "seeds", strconv.Itoa(i))}
		if err := real.CopyForResuming(copied.Folder); err != nil {
			return err
		}
		s.seeds = append(s.seeds, copied)
	}
	return nil
}

// withSettingsOfSeeds adds what production may have had from its cluster.
func (s *Session) withSettingsOfSeeds(own map[string]string) map[string]string {
	all := map[string]string{}
	for _, real := range s.script.Start.Folders {
		maps.Copy(all, real.Batch.Settings())
	}
	maps.Copy(all, own)
	return all
}

// checkSeedsTaken keeps a query from starting empty where the scenario means it to resume.
func (s *Session) checkSeedsTaken() error {
	for _, copied := range s.seeds {
		isTaken := slices.ContainsFunc(s.now.Queries, func(q stream) bool { return q.Checkpoint == copied.Folder }) ||
			slices.ContainsFunc(s.streams, func(q *streamState) bool { return q.checkpoint == copied.Folder })
		if !isTaken {
			return fmt.Errorf("no query has resumed the seed's checkpoint %s; "+
				"give its folder the last name in the query's checkpointLocation", copied.Name)
		}
	}
	return nil
}
