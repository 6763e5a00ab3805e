package data

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/solvers"
)

// drawnColumn is a column of a random table. Its cells are numbers, or places among its levels, which are in order.
type drawnColumn struct {
	name   string
	levels []string
	cells  []float64
}

// drawnTable has predictors, and then the columns w, o and y. A row lacks its cell in the column gaps[row], or none if that is -1.
type drawnTable struct {
	columns []drawnColumn
	gaps    []int
	sel     Selection
}

func drawTable(r *rand.Rand, rows, mostLevels int) drawnTable {
	d := drawnTable{sel: Selection{Weights: "w", Offset: "o", Intercept: r.IntN(2) == 0, AllLevels: r.IntN(4) == 0}}
	add := func(name string, levels []string, draw func() float64) {
		c := drawnColumn{name, levels, make([]float64, rows)}
		for j := range c.cells {
			if c.cells[j] = draw(); j < len(levels) { // so that each level comes in a whole row
				c.cells[j] = float64(len(levels) - 1 - j)
			}
		}
		d.columns = append(d.columns, c)
	}
	number := func() float64 { return float64(r.IntN(4001)-2000) / 16 * float64(min(r.IntN(5), 1)) }
	for i := range 1 + r.IntN(5) {
		name, levels := fmt.Sprint("c", i), []string(nil)
		switch r.IntN(6) {
		case 0:
			levels = []string{"FALSE", "TRUE"}
		case 1: // R's order, which is not that of the bytes
			levels = []string{"apple", "Banana", `ch"erry`, "date, dried", "Éclair", "fig; green", "Zest"}[:2+r.IntN(6)]
		case 2:
			for k := range 2 + r.IntN(mostLevels-1) {
				levels = append(levels, fmt.Sprintf("town%04d", k))
			}
		case 3: // by size, and not as text
			levels, d.sel.Categories = []string{"-1", "2", "10", "100"}, append(d.sel.Categories, name)
		}
		if levels == nil {
			add(name, nil, number)
		} else {
			add(name, levels, func() float64 { return float64(r.IntN(len(levels))) })
		}
	}
	if r.IntN(2) == 0 {
		for _, c := range d.columns {
			d.sel.Columns = append(d.sel.Columns, c.name)
		}
	}
	add("w", nil, func() float64 { return float64(1+r.IntN(8)) / 2 })
	add("o", nil, number)
	add("y", nil, number)
	d.gaps = slices.Repeat([]int{-1}, rows)
	for j := max(mostLevels, 7); j < rows; j++ {
		if k := r.IntN(20); k < 3 {
			d.gaps[j] = r.IntN(len(d.columns))
		} else if k == 3 {
			d.columns[len(d.columns)-3].cells[j] = 0
		}
	}
	return d
}

// text writes the table as one of several programs would.
func (d drawnTable) text(r *rand.Rand) string {
	separator, gap := []string{",", ";", "\t"}[r.IntN(3)], []string{"", "NA", "?", "NaN", "#N/A"}[r.IntN(5)]
	end, quoteText, labelled := []string{"\n", "\r\n"}[r.IntN(2)], r.IntN(2) == 0, r.IntN(2) == 0
	word := func(s string) string {
		if quoteText || strings.ContainsAny(s, separator+`"`) {
			return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
		}
		return s
	}
	var b strings.Builder
	for j := -1; j < len(d.gaps); j++ {
		var cells []string
		if labelled {
			cells = append(cells, word(strings.TrimLeft(strconv.Itoa(j+1), "0")))
		}
		for i, c := range d.columns {
			switch {
			case j < 0:
				cells = append(cells, word(c.name))
			case d.gaps[j] == i:
				cells = append(cells, gap)
			case c.levels != nil:
				cells = append(cells, word(c.levels[int(c.cells[j])]))
			case separator == ";":
				cells = append(cells, strings.Replace(fmt.Sprint(c.cells[j]), ".", ",", 1))
			default:
				cells = append(cells, fmt.Sprint(c.cells[j]))
			}
		}
		if d.sel.Columns != nil { // which then restores the order
			slices.Reverse(cells[len(cells)-len(d.columns):])
		}
		b.WriteString(strings.Join(cells, separator) + end)
	}
	return b.String()
}

// twin writes the table of numbers that one would make by hand, and lists the rows that it lacks.
func (d drawnTable) twin() (text string, omitted []int) {
	var b strings.Builder
	for j := -1; j < len(d.gaps); j++ {
		if j >= 0 && (d.gaps[j] >= 0 || d.columns[len(d.columns)-3].cells[j] == 0) {
			omitted = append(omitted, j)
			continue
		}
		var cells []string
		hasConstant := d.sel.Intercept
		for _, c := range d.columns {
			if c.levels == nil && j < 0 {
				cells = append(cells, c.name)
			} else if c.levels == nil {
				cells = append(cells, fmt.Sprint(c.cells[j]))
			}
			for k, level := range c.levels {
				switch {
				case k == 0 && hasConstant && !d.sel.AllLevels:
				case j < 0:
					cells = append(cells, `"`+c.name+"="+strings.ReplaceAll(level, `"`, `""`)+`"`)
				case int(c.cells[j]) == k:
					cells = append(cells, "1")
				default:
					cells = append(cells, "0")
				}
			}
			hasConstant = hasConstant || c.levels != nil
		}
		b.WriteString(strings.Join(cells, ",") + "\n")
	}
	return b.String(), omitted
}

func denseCells(a *solvers.Matrix) []float64 {
	if !a.Sparse() {
		return a.Dense
	}
	cells := make([]float64, a.Rows*a.Cols)
	for j := range a.Rows {
		for k := a.Start[j]; k < a.Start[j+1]; k++ {
			if cells[j*a.Cols+int(a.Index[k])] = 1; a.Value != nil {
				cells[j*a.Cols+int(a.Index[k])] = a.Value[k]
			}
		}
	}
	return cells
}

// The twin is always dense, so this also holds the two forms of storage equal.
func TestATableEqualsItsTwinOfNumbers(t *testing.T) {
	forms := map[string]int{}
	for seed := range uint64(360) {
		r := rand.New(rand.NewPCG(seed, 32))
		rows, mostLevels := 30+r.IntN(50), 9
		if seed%12 == 0 {
			rows, mostLevels = 1200, 400
		}
		d := drawTable(r, rows, mostLevels)
		text := d.text(r)
		twin, omitted := d.twin()
		got, err := parse(text, d.sel.forModel("y", numbers))
		want, twinErr := parse(twin, Selection{Weights: "w", Offset: "o"}.forModel("y", numbers))
		if err != nil || twinErr != nil {
			t.Fatalf("seed %d: %v, %v in\n%.300s", seed, err, twinErr, text)
		}
		requireSound(t, got)
		if !slices.Equal(denseCells(got.A), want.A.Dense) {
			t.Fatalf("seed %d: the matrices differ, with columns %q and %q", seed, got.Columns, want.Columns)
		}
		if diff := cmp.Diff([]any{want.Columns, want.B, want.Weights, want.Offset, omitted}, []any{got.Columns, got.B, got.Weights, got.Offset, got.Omitted}); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
		forms[fmt.Sprint(got.A.Sparse(), got.A.Value != nil)]++
	}
	if len(forms) != 3 {
		t.Errorf("dense, sparse and sparse of ones did not all come: %v", forms)
	}
}

const shops = "kind,size,open,y\nsouth,1.5,yes,1\nnorth,2,no,2\neast,4,no,3\nsouth,8,yes,4\n"

func TestLevels(t *testing.T) {
	for _, test := range []struct {
		text string
		sel  Selection
		want string
	}{
		{shops, Selection{}, "kind=east kind=north kind=south size open=yes"},
		{shops, Selection{Intercept: true}, "kind=north kind=south size open=yes"},
		{shops, Selection{Intercept: true, AllLevels: true}, "kind=east kind=north kind=south size open=no open=yes"},
		{shops, Selection{Intercept: true, Drop: []string{"kind=south"}}, "kind=east kind=north size open=yes"},
		{shops, Selection{Columns: []string{"size", "kind=north"}}, "size kind=north"},
		{shops, Selection{Intercept: true, Columns: []string{"size"}, Categories: []string{"size"}}, "size=2 size=4 size=8"},
		{"one,k,y\n1,a,1\n1,b,2\n1,a,3\n", Selection{}, "one k=b"},
		{"u,k,y\n1,a,1\n2,a,2\n4,b,NA\n", Selection{}, "u"},
		{"k,y\nnorth,1\nNorth,2\nnorth.,3\nwest,4\nnorth,5\n", Selection{}, "k=north k=west"},
		{"k,y\nAA,1\nAa,2\naa,3\nAA,4\n", Selection{}, "k=aa k=Aa k=AA"},
		{"k,y\nhid,1\nhId,2\nhid,3\nhId,4\n", Selection{}, "k=hid k=hId"},
		{"k,y\nnone,1\nsome,2\nNA,3\nsome,4\n", Selection{}, "k=none k=some"},
		{"k,y\nTrue,1\nNone,2\nFalse,3\nTrue,4\n", Selection{}, "k=False k=True"},
		{"\"k\",\"y\"\n\"NA\",1\n\"EU\",2\nNA,3\n\"EU\",4\n", Selection{}, "k=EU k=NA"},
		{"k,y\n<20,1\n20-39,2\n40+,3\n20-39,4\n<20,5\n", Selection{}, "k=<20 k=20-39 k=40+"},
	} {
		if set, err := parse(test.text, test.sel.forModel("y", numbers)); err != nil || strings.Join(set.Columns, " ") != test.want {
			t.Errorf("%q, %+v: got %+v, %v; want %s", test.text, test.sel, set, err, test.want)
		}
	}
}

func TestModelFaults(t *testing.T) {
	for _, test := range []struct {
		text string
		sel  Selection
		want string
	}{
		{"u,y\n1,1\n2,2\n3o,3\n4,4\n", Selection{}, `4: data row 3, column 1 ("u"): "3o"`},
		{"u,y\n1,1\n2,2\nthree,3\n1,4\n", Selection{}, "--categories 1"},
		{"u,v,y\n1,NA,1\n2,?,2\n4,NA,3\n8,1,4\n", Selection{}, `column 2 ("v") lacks 3 ("NA" or "?"); give --drop 2 to keep 4 rows`},
		{"u,y\n1,\n2,\n4,3\n", Selection{}, "see that --response"},
		{"u,w,y\n1,1,1\n\n2,-1,2\n", Selection{Weights: "w"}, `4: data row 2, column 2 ("w"): the weight -1 is negative`},
		{"u,w,y\n1,0,1\n2,0,2\n", Selection{Weights: "w"}, "no row has a weight above 0"},
		{shops, Selection{Offset: "kind"}, `2: data row 1, column 1 ("kind"): "south"`},
		{shops, Selection{Weights: "y"}, "is the response"},
		{shops, Selection{Weights: "size", Categories: []string{"size"}}, "cannot be a category"},
		{shops, Selection{Drop: []string{"kind=west"}}, `no level "west"`},
		{shops, Selection{Drop: []string{"size=2"}}, "--categories 2"},
		{shops, Selection{Categories: []string{"y"}}, "--loss multinomial"},
	} {
		if _, err := parse(test.text, test.sel.forModel("y", numbers)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q, %+v: got %v, want %s", test.text, test.sel, err, test.want)
		}
	}
}

func TestManyClasses(t *testing.T) {
	for text, want := range map[string]Set{
		"u,y\n1,pear\n2,Fig\n4,NA\n8,apple\n9,pear\n": {B: []float64{2, 1, 0, 2}, Classes: []string{"apple", "Fig", "pear"}, Omitted: []int{2}},
		"u,y\n1,10\n2,2\n4,-1\n8,2.0\n":               {B: []float64{2, 1, 0, 1}, Classes: []string{"-1", "2", "10"}},
		"c 1:1\na 2:1\nb 1:2\n":                       {B: []float64{2, 0, 1}, Classes: []string{"a", "b", "c"}},
	} {
		got, err := parse(text, Selection{}.forModel("", manyClasses))
		if err != nil || !cmp.Equal([]any{got.B, got.Classes, got.Omitted}, []any{want.B, want.Classes, want.Omitted}, cmpopts.EquateEmpty()) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	if _, err := parse("u,y\n1,0.5\n2,1.7\n4,2.9\n", Selection{}.forModel("", manyClasses)); err == nil || !strings.Contains(err.Error(), "--loss squares") {
		t.Errorf("a measurement as classes: got %v", err)
	}
}
