package data

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestATitleIsNoHeader(t *testing.T) {
	const blanks, commas = "1 1.9\n2 4.1\n3 6.2\n4 7.7\n5 9.9\n", "1,1.9\n2,4.1\n3,6.2\n4,7.7\n5,9.9\n"
	for text, want := range map[string]string{
		"# Furnace log\n# Taken on the second day\n#\n# Data:  x  y\n" + blanks: "x y",
		"# Furnace Log\n# Taken on the second day\n" + blanks:                   "",
		"# Furnace log\n# x y\n" + blanks:                                       "x y",
		"# Furnace log\n" + blanks:                                              "",
		"# Furnace Log\n#\n" + blanks:                                           "",
		"# Furnace\n" + blanks:                                                  "",
		"Furnace log\n\n" + blanks:                                              "",
		"Furnace Log\nhour heat\n" + blanks:                                     "hour heat",
		"Log of the furnace\n" + blanks:                                         "",
		"Furnace log\n" + commas:                                                "",
		"Furnace log,\n" + commas:                                               "",
		"Furnace log,\nhour,heat\n" + commas:                                    "hour heat",
		"Furnace log, second day\nhour,heat\n" + commas:                         "hour heat",
		"Values,\nhour,heat\n" + commas:                                         "hour heat",
		"Hour Heat\n" + blanks:                                                  "Hour Heat",
		"Hour Heat\nh K\n" + blanks:                                             "Hour Heat",
		"# Hour Heat\n# (h) (K)\n" + blanks:                                     "Hour Heat",
		"# Hour Heat\n# ---- ----\n" + blanks:                                   "Hour Heat",
		"# hour heat\n# taken on the second day\n" + blanks:                     "hour heat",
		"Time of day,Heat\n" + commas:                                           "Time of day Heat",
		"Time of day, Heat\n" + commas:                                          "Time of day Heat",
	} {
		set, err := parse(text, Selection{}.forPoints())
		if err != nil || strings.Join(set.Columns, " ") != want || set.A.Rows != 5 || set.A.Cols != 2 {
			t.Errorf("%q: got %+v, %v; want the names %q", text, set, err, want)
		}
	}
}

func TestColumnsThatPandasNumbered(t *testing.T) {
	const fractions = "1.5,2.5\n-0.5,0.25\n3.5,1.0\n0.5,7.5\n2.5,3.0\n"
	for text, want := range map[string][]float64{
		",0,1\n0,1.5,2\n1,3,4\n":                           {1.5, 2, 3, 4},
		",0,1\n0,5,2\n1,3,4\n":                             {5, 2, 3, 4},
		"\t0\t1\n0\t5\t2\n1\t3\t4\n":                       {5, 2, 3, 4},
		"Trial,,\n,,\n,0,1\n0,5,2\n1,3,4\n":                {5, 2, 3, 4},
		",0\n0,1.5\n1,3\n":                                 {1.5, 3},
		",2,5\n7,1.5,2\n4,3,4\n":                           {1.5, 2, 3, 4},
		",0,1\nAnn,1.5,2\nBob,3,4\n":                       {1.5, 2, 3, 4},
		",0,y\n0,1.5,2\n1,3,4\n":                           {1.5, 2, 3, 4},
		"Unnamed: 0,0,1\n0,1.5,2\n1,3,4\n":                 {1.5, 2, 3, 4},
		"0,1,y\n1,2,3\n4,5,6\n":                            {1, 2, 3, 4, 5, 6},
		"0,1\n" + fractions:                                {1.5, 2.5, -0.5, 0.25, 3.5, 1, 0.5, 7.5, 2.5, 3},
		"0,1\n0.1,0.9\n0.2,1.1\n0.3,0.7\n0.4,0.8\n0.5,0.6": {0, 1, 0.1, 0.9, 0.2, 1.1, 0.3, 0.7, 0.4, 0.8, 0.5, 0.6},
		"0,1\n3,2\n1,5\n":                                  {0, 1, 3, 2, 1, 5},
	} {
		set, err := parse(text, Selection{}.forPoints())
		if err != nil || !slices.Equal(set.A.Dense, want) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestFortranExponentsAreRead(t *testing.T) {
	want := []float64{120, 0.035, 4000, 1.2345678901234567e-30}
	for _, text := range []string{
		"a,b,c,d,y\n1.2D+02,3.5d-2,4D+3,0.12345678901234567D-29,1\n",
		"a;b;c;d;y\n1,2D02;3,5d-2;4D+3;0,12345678901234567D-29;1\n",
		"1 1:1.2D+02 2:3.5d-2 3:4.D3 4:0.12345678901234567D-29\n",
	} {
		set, err := parse(text, Selection{}.forModel("", numbers))
		if err != nil || !slices.Equal(slices.Concat(set.A.Dense, set.A.Value), want) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

// patterned returns a table whose first column holds the pattern with 1 to 9 in the place of its @.
func patterned(name, pattern string) string {
	text := name + "\tv\ty\n"
	for _, digit := range "123456789" {
		text += strings.ReplaceAll(pattern+"\t@.5\t0.@\n", "@", string(digit))
	}
	return text
}

func TestAColumnThatLooksLikeNumbersIsNeverDropped(t *testing.T) {
	uses := []purpose{Selection{}.forModel("", numbers), Selection{}.forPoints()}
	for _, pattern := range []string{
		"@.2Q+02", "@D02", "0.@234-105", "@.2×10^3", "@×10³", "@x10^-12", "@.2*^3", "@.23(4)", "@23(45)", "@.5±0.1", "@2+/-10", "(@.5+2j)", "@+25i",
		"np.float64(@.25)", "tensor(@.5)", "[@.25]", "b'@.25'", "0x1.@p+3", "0x@F", "@_000", "@/17", "@ 1/16", "USD@2", "R$ @2,50", "Rs. @200",
		"@200 kg/m3", "@200 kilograms", "@2kg", "@.5f0", "@5°30'", "10^-@2", "１２@㎏", "@e999", "@2%", "<0.0@",
	} {
		for _, use := range uses {
			if set, err := parse(patterned("u", pattern), use); err == nil || !strings.Contains(err.Error(), "2: data row 1, column 1") {
				t.Errorf("%s: got %+v, %v", pattern, set, err)
			}
		}
	}
	for _, pattern := range []string{
		"2024-01-0@", "0@.03.2024", "@/3/2024", "0@/2024", "202@Q1", "@ March 2024", "@-Mar", "10:0@:30", "2024-01-0@T10:00:00.5", "10.0.0.@", "@th",
		"P-00@", "ENSG000@.12", "v@.2", "00@.jpg", "@2 Main Street", "3f9a@c7e", "123-45-678@",
	} {
		for _, use := range uses {
			if set, err := parse(patterned("u", pattern), use); err != nil || set.Columns[0] != "v" {
				t.Errorf("the labels %s: got %+v, %v", pattern, set, err)
			}
		}
	}
	for _, use := range uses {
		if set, err := parse(patterned("", "@.25"), use); err == nil || !strings.Contains(err.Error(), "--drop 1") {
			t.Errorf("fractions without a name: got %+v, %v", set, err)
		}
	}
}

func TestMatrixMarketIsRefusedByName(t *testing.T) {
	const text = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n2 2 1.5\n"
	for _, saved := range []string{text, "\ufeff" + strings.ToLower(text), gzipped(text)} {
		if _, err := parse(saved, Selection{}.forPoints()); err == nil || !strings.Contains(err.Error(), "Matrix Market") {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}

func TestChosenColumnsKeepTheirNumbers(t *testing.T) {
	const text = "1.5,2,3,4\n5,6.5,7,8\n"
	for _, c := range []struct {
		use  purpose
		want []int
	}{
		{Selection{}.forModel("", numbers), nil},
		{Selection{}.forModel("2", numbers), []int{1, 3, 4}},
		{Selection{Columns: []string{"2", "1"}}.forModel("", numbers), []int{2, 1}},
		{Selection{Drop: []string{"1"}}.forPoints(), []int{2, 3, 4}},
	} {
		if set, err := parse(text, c.use); err != nil || !cmp.Equal(set.Numbers, c.want) {
			t.Errorf("got %+v, %v; want %v", set, err, c.want)
		}
	}
}
