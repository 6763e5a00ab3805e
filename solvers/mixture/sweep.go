package mixture

import (
	"math"
	"sync/atomic"

	"github.com/optbench/optbench/internal/parallel"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Empty is the sum of responsibilities below which a component has no rows to
// be fitted to. It then keeps its fields, and its weight is 0.
const Empty = 1e-250

const (
	maxTasks = 64
	// taskWork, in cells times components, is worth handing to another thread.
	taskWork = 1 << 15
	// cacheLine, in values, keeps the sums of different tasks apart.
	cacheLine = 8
)

// The places in a task's sums. The components' counts follow, and then their own sums.
const (
	logLikelihood = iota
	densityChange
	shareChange
	header
)

// sweeper runs the E-step and the M-step. The blocks are dealt into tasks that
// depend on the data alone and whose sums are added in order, so that threads
// change no bit.
type sweeper struct {
	*rows
	form       *Form
	components []Component
	// columns is the size for which the components were made.
	columns int
	// q holds, block by block, each component's responsibility for each row,
	// and density the logarithm of the mixture's density at each row.
	q, density         []float64
	logWeights, counts []float64
	// pooled holds a pass's averages over the components.
	pooled []float64

	// sums has a stride for each task, of which each component has a share.
	sums                 []float64
	tasks, stride, share int

	pool    *parallel.Pool
	workers []*worker
	job     func(worker int)
	pass    int
	next    atomic.Int32
}

type worker struct {
	buffer        []float64
	scratch, sums Arena
	_             [cacheLine]float64
}

// plan divides the work on cells stored values, and returns the number of values that it needs.
func (s *sweeper) plan(form *Form, k, rows, n, cells, threads int) float64 {
	s.share = 0
	for _, size := range form.Sums {
		s.share = max(s.share, size.len(n))
	}
	s.stride = header + k + k*s.share + cacheLine
	s.tasks = max(min(maxTasks, (cells+rows)*k/taskWork, cells/(4*s.share+1), rows/blockRows), 1)
	return float64(float64(k)*(float64(rows)+float64(form.Own.len(n))+float64(float64(s.tasks)*float64(s.share)))) +
		float64(float64(min(threads, s.tasks))*float64(form.Scratch.len(n)+productsSize(n)))
}

// allocate follows plan. It keeps what it can of the last solve's storage.
func (s *sweeper) allocate(r *rows, form *Form, k, threads int) {
	if form != s.form || k != len(s.components) || r.N != s.columns {
		s.components = make([]Component, k)
		for i := range s.components {
			s.components[i] = form.New(&r.Summary)
		}
	}
	s.rows, s.form, s.columns = r, form, r.N
	s.q, s.density = store.Resize(s.q, k*r.matrix.Rows), store.Resize(s.density, r.matrix.Rows)
	s.logWeights, s.counts, s.sums = store.Resize(s.logWeights, k), store.Resize(s.counts, k), store.Resize(s.sums, s.tasks*s.stride)
	threads = max(min(threads, s.tasks), 1)
	if threads != len(s.workers) {
		s.pool, s.job, s.workers = parallel.New(threads), s.work, make([]*worker, threads)
		for i := range s.workers {
			s.workers[i] = &worker{}
		}
	}
	for _, w := range s.workers {
		w.buffer = store.Resize(w.buffer, (k+2)*blockRows+form.Scratch.len(r.N))
		if Wide(r.N) && w.scratch.wide == nil {
			w.scratch.wide = new(products)
		}
	}
}

// expect runs the E-step at p, and with it the M-step's first pass. It returns
// the objective, and how far the rows' log densities and responsibilities have
// moved on average since the last call.
func (s *sweeper) expect(p *point) (f, change float64) {
	for k, c := range s.components {
		c.Load(p.fields[k])
		s.logWeights[k] = fmath.Log(p.x[k])
	}
	s.sweep(0)
	copy(s.counts, s.sums[header:])
	return -s.sums[logLikelihood], (s.sums[densityChange] + s.sums[shareChange]) / float64(s.matrix.Rows)
}

// maximise follows expect(p), and writes the new parameters to next.
func (s *sweeper) maximise(p, next *point) {
	w := s.workers[0]
	for pass := range s.form.Sums {
		if pass > 0 && s.form.Sums[pass] != (Size{}) {
			s.sweep(pass)
		}
		s.pooled = store.Resize(s.pooled, s.form.Pooled[pass].len(s.N))
		clear(s.pooled)
		for k, c := range s.components {
			w.scratch.rest = s.pooled
			if s.counts[k] >= Empty {
				c.Pool(pass, &w.scratch, s.counts[k]/total(s.counts))
			}
		}
		for k, c := range s.components {
			w.scratch.rest = s.pooled
			if s.counts[k] >= Empty {
				c.Finish(pass, s.own(w, s.sums, k), s.counts[k], &w.scratch)
			}
		}
	}
	copy(next.x, p.x)
	for k, c := range s.components {
		next.x[k] = 0
		if s.counts[k] >= Empty {
			next.x[k] = s.counts[k]
			c.Store(next.fields[k])
		}
	}
	normalise(next.x[:len(s.components)])
}

// sweep makes a pass over the rows, and leaves the totals in the first task's sums.
func (s *sweeper) sweep(pass int) {
	s.pass = pass
	s.next.Store(0)
	s.pool.Run(len(s.workers), s.job)
	for task := 1; task < s.tasks; task++ {
		add(s.sums[:s.stride], s.sums[task*s.stride:])
	}
}

func (s *sweeper) work(worker int) {
	w := s.workers[worker]
	for task := int(s.next.Add(1)) - 1; task < s.tasks; task = int(s.next.Add(1)) - 1 {
		sums := s.sums[task*s.stride:][:s.stride]
		clear(sums)
		for i := task * len(s.blocks) / s.tasks; i < (task+1)*len(s.blocks)/s.tasks; i++ {
			b := &s.blocks[i]
			if s.pass == 0 {
				s.weigh(b, w, sums)
			}
			for k, c := range s.components {
				w.scratch.rest = w.buffer
				c.Accumulate(s.pass, b, &w.scratch, s.shares(b).At(k), s.own(w, sums, k))
			}
		}
	}
}

// own returns component k's part of a task's sums.
func (s *sweeper) own(w *worker, sums []float64, k int) *Arena {
	w.sums.rest = sums[header+len(s.components)+k*s.share:][:s.share]
	return &w.sums
}

// shares returns the responsibilities for a block's rows.
func (s *sweeper) shares(b *Block) Columns { return Columns{s.q[b.first*len(s.components):], b.Rows} }

// weigh finds the responsibilities for a block's rows, in logarithms.
func (s *sweeper) weigh(b *Block, w *worker, sums []float64) {
	space := Arena{w.buffer, w.scratch.wide}
	logp, top, mass := space.Columns(len(s.components), b.Rows), space.Take(b.Rows), space.Take(b.Rows)
	Fill(top, math.Inf(-1))
	clear(mass)
	for k, c := range s.components {
		w.scratch = space
		c.Density(b, &w.scratch, logp.At(k))
		raise(logp.At(k), top, s.logWeights[k])
	}
	for k := range s.components {
		exponentiate(logp.At(k), top, mass, s.logWeights[k])
	}
	likelihood, moved := combine(top, mass, s.density[b.first:][:b.Rows])
	sums[logLikelihood] += likelihood
	sums[densityChange] += moved
	for k := range s.components {
		count, moved := apportion(logp.At(k), mass, s.shares(b).At(k))
		sums[header+k] += count
		sums[shareChange] += moved
	}
}
