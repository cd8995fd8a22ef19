// Package keeper is `twsrun warm`: it starts the processes that runs ask for, and keeps those that they give back.
package keeper

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/twsrun/twsrun/internal/warm"
)

const (
	// mostSetups is how many set-ups of one kind of process are kept. Comparing two runtimes needs two.
	mostSetups = 2
	// mostLoans retires a process before what it may leak adds up.
	mostLoans = 100
)

// A Keeper serves one suite.
type Keeper struct {
	home     warm.Home
	listener *net.UnixListener
	busy     sync.WaitGroup

	mu        sync.Mutex // guards what follows
	idle      []*process // the one that came back last is first
	borrowers map[*net.UnixConn]bool
	isClosed  bool
}

// Listen starts a keeper, on a socket that only this user can open.
func Listen(root string) (*Keeper, error) {
	home := warm.HomeOf(root)
	if home.Answers() {
		return nil, errors.New("twsrun warm is running for this suite already")
	}
	if home.CheckPrivate() == nil {
		_ = os.RemoveAll(string(home)) // a keeper that was killed has left it; if it stays, listening will say so
	}
	_ = os.Mkdir(string(home), 0o700) // the check tells what is wrong
	if err := home.CheckPrivate(); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: home.Socket()})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(string(home)))
	}
	k := &Keeper{home: home, listener: listener, borrowers: map[*net.UnixConn]bool{}}
	k.busy.Go(k.accept)
	return k, nil
}

// Close ends all processes, also those that are on loan, and removes their files.
func (k *Keeper) Close() error {
	k.mu.Lock()
	k.isClosed = true
	err := k.listener.Close()
	for conn := range k.borrowers {
		_ = conn.Close() // which ends its loan
	}
	k.retire(k.idle)
	k.mu.Unlock()
	k.busy.Wait()
	return errors.Join(err, os.RemoveAll(string(k.home)))
}

func (k *Keeper) accept() {
	for {
		conn, err := k.listener.AcceptUnix()
		if err != nil {
			return
		}
		k.busy.Go(func() {
			defer k.part(conn)
			if k.meet(conn) {
				k.lend(conn)
			}
		})
	}
}

func (k *Keeper) meet(conn *net.UnixConn) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.borrowers[conn] = true
	return !k.isClosed
}

func (k *Keeper) part(conn *net.UnixConn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.borrowers, conn)
	_ = conn.Close() // it may be closed already
}

// lend serves one loan. If the borrower goes without a word, nobody knows what the process is doing, so it is killed.
func (k *Keeper) lend(conn *net.UnixConn) {
	messages := json.NewDecoder(conn)
	var request warm.Request
	if messages.Decode(&request) != nil {
		return // it has only looked whether a keeper is there
	}
	p, err := k.take(request)
	if err != nil {
		_ = warm.Offer{Error: err.Error()}.Send(conn) // the borrower goes on alone in any case
		return
	}
	var back warm.Return
	if p.offer(conn) != nil || messages.Decode(&back) != nil {
		p.end(0)
		return
	}
	var state string
	if back.Keep {
		k.keep(p)
	} else {
		state = p.end(patience)
	}
	_ = json.NewEncoder(conn).Encode(state) // it need not wait for this
}

func (k *Keeper) take(r warm.Request) (*process, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	setup := setupOf(r)
	at := slices.IndexFunc(k.idle, func(p *process) bool { return p.setup == setup })
	if at < 0 {
		return start(r, k.home)
	}
	p := k.idle[at]
	k.idle = slices.Delete(k.idle, at, at+1)
	return p, nil
}

// keep also retires the processes of set-ups that have not been asked for lately.
func (k *Keeper) keep(back *process) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.isClosed || back.loans >= mostLoans {
		k.retire([]*process{back})
		return
	}
	all := append([]*process{back}, k.idle...)
	k.idle = nil
	var setups []string
	for _, p := range all {
		if p.kind == back.kind && !slices.Contains(setups, p.setup) {
			setups = append(setups, p.setup)
		}
		if slices.Index(setups, p.setup) >= mostSetups {
			k.retire([]*process{p})
		} else {
			k.idle = append(k.idle, p)
		}
	}
}

func (k *Keeper) retire(processes []*process) {
	for _, p := range processes {
		k.busy.Go(func() { p.end(patience) })
	}
}
