package processors

import (
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("word-frequency", &WordFrequency{}) }

// WordFrequency counts each word of each key.
type WordFrequency struct {
	// TTL forgets a word that has not been seen for this long. Zero is never.
	TTL time.Duration `json:"ttl"`

	frequencies tws.MapState[string, int64]
}

// Word is the input of [WordFrequency].
type Word struct {
	Word string `json:"word"`
}

// WordCount is the output of [WordFrequency].
type WordCount struct {
	Key   string `json:"key"`
	Word  string `json:"word"`
	Count int64  `json:"count"`
}

// Init declares the map "frequencies".
func (p *WordFrequency) Init(h *tws.Handle) error {
	p.frequencies = tws.Map[string, int64](h, "frequencies", tws.TTL(p.TTL))
	return nil
}

// HandleInputRows emits the word's new count for every row.
func (p *WordFrequency) HandleInputRows(c *tws.Context[string, WordCount], rows []Word) error {
	for _, row := range rows {
		count, _ := p.frequencies.Get(row.Word)
		count++
		p.frequencies.Put(row.Word, count)
		c.Emit(WordCount{Key: c.Key(), Word: row.Word, Count: count})
	}
	return nil
}
