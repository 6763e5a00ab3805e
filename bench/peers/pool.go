package peers

import (
	"errors"
	"os"

	"github.com/optbench/optbench/bench"
)

// Pool keeps each reusable adaptor running between its problems of one thread, since Python and R
// take longer to start than most solves. The zero Pool is ready, and serves one goroutine.
type Pool struct{ idle map[*Adaptor]greeted }

type greeted struct {
	*process
	hello reply
}

// Lookup finds a shipped peer, whose sessions hand their process back when they are closed.
func (pool *Pool) Lookup(name string) (bench.Contestant, bool) {
	contestant, found := Lookup(name, nil)
	if found {
		contestant.(*peer).pool = pool
	}
	return contestant, found
}

// Close stops the adaptors that are waiting.
func (pool *Pool) Close() (err error) {
	for _, waiting := range pool.idle {
		err = errors.Join(err, waiting.Close())
	}
	pool.idle = nil
	return err
}

func (pool *Pool) take(a *Adaptor) (greeted, bool) {
	waiting, found := pool.idle[a]
	delete(pool.idle, a)
	return waiting, found
}

// keep empties the adaptor's folder, since an array is never truncated.
func (pool *Pool) keep(a *Adaptor, running greeted) error {
	folder := string(running.arrays)
	if _, taken := pool.idle[a]; taken || os.RemoveAll(folder) != nil || os.Mkdir(folder, 0o700) != nil {
		return running.Close()
	}
	if pool.idle == nil {
		pool.idle = map[*Adaptor]greeted{}
	}
	pool.idle[a] = running
	return nil
}
