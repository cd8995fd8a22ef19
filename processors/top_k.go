package processors

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("top-k", &TopK{K: 3}) }

// TopK keeps the K highest scores of each key.
type TopK struct {
	K int `json:"k"`
	// TTL forgets a key that has had no rows for this long. Zero is never.
	TTL time.Duration `json:"ttl"`

	top tws.ListState[float64]
}

// Score is the input and the output of [TopK].
type Score struct {
	Key   string  `json:"key"`
	Score float64 `json:"score"`
}

// Setup checks the params.
func (p *TopK) Setup(tws.Query) error {
	if p.K < 1 {
		return fmt.Errorf("k must be at least 1, not %d", p.K)
	}
	return nil
}

// Init declares the list "topK".
func (p *TopK) Init(h *tws.Handle) error {
	p.top = tws.List[float64](h, "topK", tws.TTL(p.TTL))
	return nil
}

// HandleInputRows emits the scores that are kept, highest first.
func (p *TopK) HandleInputRows(c *tws.Context[string, Score], rows []Score) error {
	scores := p.top.Get()
	for _, row := range rows {
		scores = append(scores, row.Score)
	}
	slices.SortFunc(scores, func(a, b float64) int { return cmp.Compare(b, a) })
	scores = scores[:min(p.K, len(scores))]
	p.top.Put(scores)
	for _, score := range scores {
		c.Emit(Score{Key: c.Key(), Score: score})
	}
	return nil
}
