package tile

import "github.com/optbench/optbench/internal/vector"

// Pick fills a strip with up to Side ascending columns of rows that have width cells each, and lie end to end. The column
// numbered width is all ones, and the next is extra. What the strip holds beyond those columns means nothing.
func Pick(strip []float64, columns []int, rows []float64, width int, extra []float64) {
	height, first, run := len(strip)/Side, columns[0], 0
	for run < len(columns) && columns[run] == first+run && first+run < width {
		run++
	}
	if run < 2 || (height-1)*width+first+Side > len(rows) {
		run = 0
	}
	for k := 0; run > 0 && k < height; k++ {
		cells := *(*[Side]float64)(rows[k*width+first:]) // by way of a variable, so that the copy is no call
		*(*[Side]float64)(strip[k*Side:]) = cells
	}
	for i := run; i < len(columns); i++ {
		from, step := one, 0
		if columns[i] < width {
			from, step = rows[columns[i]:], width
		} else if columns[i] > width {
			from, step = extra, 1
		}
		for k := range height {
			strip[k*Side+i] = from[k*step]
		}
	}
}

var one = []float64{1}

// Together returns how many rows of that width to Fetch at a time, so that they stay in the second-level cache.
func Together(width int) int { return max(1<<15/max(width, 1), Side) }

// Fetch reads rows in order, if a good share of their cache lines hold the columns that are to be picked. Picking those
// straight from memory takes about three times as long.
func Fetch(rows []float64, width, columns int) {
	if 4*Side*columns >= width {
		vector.Total(rows)
	}
}
