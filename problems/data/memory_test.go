package data

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// All that reading allocates, garbage included, is held to a multiple of 8 bytes a cell.
func TestReadingAllocatesLittle(t *testing.T) {
	for _, test := range []struct {
		name                  string
		rows, numbers, levels int
		packed                bool
		most                  float64
	}{
		{name: "dense", rows: 40_000, numbers: 50, most: 1.5},
		{name: "narrow", rows: 250_000, numbers: 4, most: 1.5},
		{name: "compressed", rows: 20_000, numbers: 50, packed: true, most: 3},
		{name: "3 levels", rows: 100_000, numbers: 6, levels: 3, most: 3},
		{name: "10,000 levels", rows: 100_000, numbers: 6, levels: 10_000, most: 3},
	} {
		var b strings.Builder
		for j := range test.rows {
			if test.levels > 0 {
				fmt.Fprintf(&b, "shop%d,", j*7919%test.levels)
			}
			b.WriteString(strings.Repeat("0.5,", test.numbers-1) + fmt.Sprintln(j%10))
		}
		text := b.String()
		if test.packed {
			text = gzipped(text)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		set, err := parse(text, Selection{Intercept: true}.forModel("", numbers))
		runtime.ReadMemStats(&after)
		if err != nil || set.A.Rows != test.rows || set.A.Cols != test.numbers-1+max(test.levels-1, 0) {
			t.Fatalf("%s: %v, or the wrong shape", test.name, err)
		}
		cells := test.rows * (test.numbers + min(test.levels, 1))
		ratio := float64(after.TotalAlloc-before.TotalAlloc) / float64(8*cells)
		if t.Logf("%s: %.2f times the cells", test.name, ratio); ratio > test.most {
			t.Errorf("%s: the limit is %v", test.name, test.most)
		}
	}
}
