package storage

import (
	"slices"

	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/solvers"
)

// reach is the most rows in a panel and columns in a band, so that an index
// within a tile takes 16 bits.
const reach = 1 << 16

// strip is the most columns that a run covers, so that the part of x or g that
// the runs of each width go over stays in the L1 cache.
const strip = 2048

// A window is a row vector from the start of a panel on. No 16-bit index can
// leave it, so the kernels need no bounds checks.
type window = [reach]float64

// A run is those pieces of a tile's columns that have width entries each. A
// column is cut into pieces of maxWidth and one shorter piece. Each width has a
// straight-line kernel, so no branch depends on the length of a column.
type run struct {
	width  int
	column []uint16  // of each piece
	row    []uint16  // of each entry
	value  []float64 // of each entry, unless all are 1
}

// runKernels are the generated products for one width.
type runKernels struct {
	multiply           func(z *window, x []float64, p *run)
	correlate, squared func(g []float64, r *window, p *run)
}

// sparse stores a sparse matrix. Its row vectors need reach spare capacity.
type sparse struct {
	panels, bands cuts
	tiles         [][][]run // by panel and band
	kernels       *[maxWidth + 1]runKernels
}

// rowCost is that of the loss, in entries, at the least.
const rowCost = 4

// newSparse takes the number of entries in each column, if that is known.
func newSparse(a *solvers.Matrix, counts []int32) *sparse {
	s := &sparse{kernels: &valuedKernels}
	if a.Value == nil {
		s.kernels = &onesKernels
	}
	// Low panels are faster only while they leave the columns in long pieces.
	cells := len(a.Index)
	work := cells + rowCost*a.Rows
	low := min(ceilDiv(a.Rows, cachedRows), cells/(2*maxWidth*max(a.Cols, 1)))
	s.panels = evenCuts(a.Rows, evenUp(max(low, ceilDiv(a.Rows, reach), tasksFor(work, 2))), 8)
	s.bands = balancedBands((&columns.Store{A: a, Counted: counts}).Counts(), cells, tasksFor(work, 16))
	cursors := make([]cursor, a.Cols)
	for panel := range s.panels.count() {
		s.tiles = append(s.tiles, s.pack(a, s.panels[panel], s.panels[panel+1], cursors))
	}
	return s
}

// balancedBands cuts the columns into bands of about equal work.
func balancedBands(counts []int32, cells, tasks int) cuts {
	const overhead = 4 // a column's cost, in entries
	share := max(ceilDiv(cells+overhead*len(counts), tasks), 1)
	bands, work := cuts{0}, 0
	for i, count := range counts {
		if work >= share || i-bands[bands.count()] == reach {
			bands, work = append(bands, i), work%share
		}
		work += int(count) + overhead
	}
	return append(bands, len(counts))
}

// A cursor says where a column's next entry goes: at next, until that reaches
// the end of the full pieces, and then from rest on.
type cursor struct{ next, end, rest int32 }

// pack builds the tiles of the rows from lo to hi.
func (s *sparse) pack(a *solvers.Matrix, lo, hi int, cursors []cursor) [][]run {
	clear(cursors)
	for _, i := range a.Index[a.Start[lo]:a.Start[hi]] {
		cursors[i].next++
	}
	all := run{row: make([]uint16, a.Start[hi]-a.Start[lo])}
	if a.Value != nil {
		all.value = make([]float64, len(all.row))
	}
	tiles, used := make([][]run, s.bands.count()), 0
	for band := range tiles {
		columns := cursors[s.bands[band]:s.bands[band+1]]
		for first := 0; first < len(columns); first += strip {
			tiles[band], used = layOut(tiles[band], &all, used, first, columns[first:min(first+strip, len(columns))])
		}
	}
	for j := lo; j < hi; j++ {
		first := a.Start[j]
		for k, i := range a.Index[first:a.Start[j+1]] {
			c := &cursors[i]
			at := c.next
			if at == c.end {
				at = c.rest
			}
			c.next, all.row[at] = at+1, uint16(j-lo)
			if all.value != nil {
				all.value[at] = a.Value[first+k]
			}
		}
	}
	return tiles
}

// layOut appends the runs of one strip, which starts at the given column of its
// band, and places them in all, after the entries already used. Each cursor comes holding its
// column's length, and leaves pointing to its place.
func layOut(runs []run, all *run, used, offset int, cursors []cursor) ([]run, int) {
	var pieces, start [maxWidth + 1]int
	for _, c := range cursors {
		pieces[maxWidth] += int(c.next / maxWidth)
		pieces[c.next%maxWidth]++
	}
	runs = slices.Grow(runs, maxWidth)
	var columns [maxWidth + 1][]uint16
	for width := maxWidth; width > 0; width-- {
		if pieces[width] == 0 {
			continue
		}
		start[width], used = used, used+width*pieces[width]
		p := run{width: width, column: make([]uint16, pieces[width]), row: all.row[start[width]:used]}
		if all.value != nil {
			p.value = all.value[start[width]:used]
		}
		runs, columns[width] = append(runs, p), p.column
	}
	clear(pieces[:])
	place := func(column, width, count int) int32 {
		first := pieces[width]
		pieces[width] += count
		for k := range count {
			columns[width][first+k] = uint16(offset + column)
		}
		return int32(start[width] + first*width)
	}
	for i, c := range cursors {
		full, rest := int(c.next/maxWidth), int(c.next%maxWidth)
		next := place(i, maxWidth, full)
		cursors[i] = cursor{next: next, end: next + int32(full*maxWidth)}
		if rest > 0 {
			cursors[i].rest = place(i, rest, 1)
		}
	}
	return runs, used
}

func (s *sparse) window(panel int, v []float64) *window {
	return (*window)(v[s.panels[panel]:cap(v)])
}

func (s *sparse) multiply(panel int, z, x []float64) {
	for band, runs := range s.tiles[panel] {
		for k := range runs {
			s.kernels[runs[k].width].multiply(s.window(panel, z), s.bands.of(band, x), &runs[k])
		}
	}
}

func (s *sparse) correlate(band int, g, r []float64, squared bool) {
	for panel, tiles := range s.tiles {
		for k := range tiles[band] {
			p := &tiles[band][k]
			kernel := s.kernels[p.width].correlate
			if squared {
				kernel = s.kernels[p.width].squared
			}
			kernel(s.bands.of(band, g), s.window(panel, r), p)
		}
	}
}
