package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// labelledTable puts a column of the given cells before the others, which hold fractions.
func labelledTable(header, cells string) string {
	text := header + "\n"
	for j, cell := range strings.Fields(cells) {
		text += strings.ReplaceAll(cell, "_", " ")
		for i := range strings.Count(header, ",") {
			text += fmt.Sprintf(",%d.5", (j+2)*(i+3)%7)
		}
		text += "\n"
	}
	return text
}

const (
	counting = "1 2 3 4 5 6"
	withGaps = "0 1 4 5 9 12"
	shuffled = "17 3 9 1 20 4"
)

func TestRowLabelsAreLeftOut(t *testing.T) {
	names := []string{"", "rownames", "Id", "ID", "Unnamed: 0", "X", "X.1", "index", "No.", "...1", "PassengerId", "sample_id", "Obs", "Sr. No.", "#"}
	for _, name := range names {
		for _, cells := range []string{counting, withGaps, shuffled, "1 2 NA 4", "Ann Bob Cy Di_2 Ed Flo", "3fa1 77b0c2 1e50 e9 b00c ab12", "2024-01-01 2024-01-02 2024-01-03"} {
			text := labelledTable(name+",u,v,y", cells)
			for use, c := range map[string]struct {
				purpose
				want []string
			}{
				"model":   {Selection{}.forModel("y", numbers), []string{"u", "v"}},
				"mixture": {Selection{}.forPoints(), []string{"u", "v", "y"}},
				"formula": {forNames([]string{"y", "u"}), []string{"y", "u"}},
			} {
				set, err := parse(text, c.purpose)
				if err != nil || !cmp.Equal(set.Columns, c.want) || len(set.Notes) != 1 || !strings.Contains(set.Notes[0], "left out") {
					t.Errorf("%q of %s, for a %s: got %+v, %v", name, cells, use, set, err)
				}
			}
		}
	}
}

func TestMeasurementsAreKept(t *testing.T) {
	for _, c := range [][2]string{
		{"x,v,y", counting}, {"t,v,y", counting}, {"day,v,y", counting}, {"year,v,y", counting}, {"n,v,y", counting},
		{"acid,v,y", counting}, {"LIPID,v,y", counting}, {"X,Y,Z", counting}, {"X,y", counting}, {"index,y", counting},
		{"X,v,y", "2 4 6 8 10 12"}, {"X,v,y", "101 102 103 104"}, {"index,v,y", "1.5 2 3 4"}, {"index,v,y", "100 104 111 125"}, {"No.,v,y", "1 2 2 3"}, {"id,v,y", "1 1 2 2"},
	} {
		set, err := parse(labelledTable(c[0], c[1]), Selection{}.forModel("", numbers))
		if want := strings.Split(c[0], ","); err != nil || !cmp.Equal(set.Columns, want[:len(want)-1]) {
			t.Errorf("%v: got %+v, %v", c, set, err)
		}
	}
}

func TestTextThatIsNoNameIsRefused(t *testing.T) {
	for cells, want := range map[string]string{
		"1kg 2kg 3kg 4kg":                  `"1kg" is not`,
		"$1.50 $2.50 $3 $4.25":             "not a plain number",
		"USD_1.50 USD_2.5 USD_3.":          `"USD 1.50" is not`,
		"1.5_litres 2.5_litres 3.5_litres": `"1.5 litres" is not`,
		"<1 <2 >3 ~4":                      `"<1" is not`,
		"1 2 three 4":                      `"three" is not`,
	} {
		if _, err := parse(labelledTable("u,v,y", cells), Selection{}.forModel("", numbers)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", cells, err, want)
		}
	}
	const years = "land,1990,1991\nPeru,1.5,2\nChad,4,3\nFiji,2,2\n"
	if _, err := parse(years, Selection{}.forModel("", numbers)); err == nil || !strings.Contains(err.Error(), "if this row is the header") {
		t.Errorf("a header of years gives %v", err)
	}
}

func TestWriteTable(t *testing.T) {
	for _, text := range []string{
		"\"u\" \"y\"\n\"1\" 1.5 2\n\"2\" 3 4\n\"7\" 5 6\n",
		"\"u\" \"y\"\n\"Mazda RX4\" 1.5 2\n\"Fiat 128\" 3 4\n\"Valiant\" 5 6\n",
		"u\ty\n1\t1.5\t2\n2\t3\t4\n3\t5\t6\n",
		"\"u\",\"y\"\n\"1\",1.5,2\n\"2\",3,4\n\"3\",5,6\n",
		"   u y\n1 1.5 2\n2 3   4\n3 5   6\n",
		"\"1\" 1.5 2\n\"2\" 3 4\n\"3\" 5 6\n",
	} {
		set, err := parse(text, Selection{}.forPoints())
		if err != nil || !cmp.Equal(set.A.Dense, []float64{1.5, 2, 3, 4, 5, 6}) || set.Columns != nil && !cmp.Equal(set.Columns, []string{"u", "y"}) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestLabelsChangeNoNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfNDistinct(rapid.IntRange(0, 999), 3, 20, rapid.ID).Draw(t, "keys")
		prefix, place := rapid.SampledFrom([]string{"", "S", "row "}).Draw(t, "prefix"), rapid.IntRange(0, 3).Draw(t, "place")
		text := strings.Join(slices.Insert([]string{"u", "v", "y"}, place, "id"), ",") + "\n"
		var a, b []float64
		for _, key := range keys {
			row := rapid.SliceOfN(rapid.Float64Range(-9, 9), 3, 3).Draw(t, "row")
			a, b = append(a, row[:2]...), append(b, row[2])
			cells := strings.Fields(fmt.Sprint(row[0], row[1], row[2]))
			text += strings.Join(slices.Insert(cells, place, fmt.Sprint(prefix, key)), ",") + "\n"
		}
		if set, err := parse(text, Selection{}.forModel("", numbers)); err != nil || !slices.Equal(set.A.Dense, a) || !slices.Equal(set.B, b) {
			t.Fatalf("%s: got %+v, %v", text, set, err)
		}
	})
}
