package tws_test

import (
	"fmt"
	"log"
	"time"

	"github.com/twsrun/twsrun/harness"
	"github.com/twsrun/twsrun/tws"
)

// Reminder lists what is in a cart that has been left for Wait.
type Reminder struct {
	Wait time.Duration `json:"wait"`

	cart tws.ListState[string]
}

type Added struct {
	Item string `json:"item"`
}

type Mail struct {
	To    string   `json:"to"`
	Items []string `json:"items"`
}

func (p *Reminder) Init(h *tws.Handle) error {
	p.cart = tws.List[string](h, "cart")
	return nil
}

func (p *Reminder) HandleInputRows(c *tws.Context[string, Mail], rows []Added) error {
	for _, row := range rows {
		p.cart.Append(row.Item)
	}
	for _, old := range c.Timers() {
		c.DeleteTimer(old)
	}
	c.SetTimer(c.ProcessingTime().Add(p.Wait))
	return nil
}

func (p *Reminder) HandleExpiredTimer(c *tws.Context[string, Mail], _ time.Time) error {
	c.Emit(Mail{To: c.Key(), Items: p.cart.Get()})
	p.cart.Clear()
	return nil
}

func Example() {
	h, err := harness.New(&Reminder{Wait: time.Hour}, harness.ProcessingTime())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Feed("ann", Added{"tea"}, Added{"milk"}))
	fmt.Println(h.AdvanceClock(time.Hour))
	// Output:
	// [] <nil>
	// [{ann [tea milk]}] <nil>
}

func ExampleRow() {
	row := tws.Row{}.With("user", "ann").With("n", 2)
	fmt.Println(row, row.Get("n"), row.Has("city"))
	fmt.Println(row.Equal(tws.Row{}.With("n", 2).With("user", "ann")), row.Equal(row.With("n", 3)))
	// Output:
	// {"n":2,"user":"ann"} 2 false
	// true false
}
