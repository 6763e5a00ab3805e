package data

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestTableForms(t *testing.T) {
	const rows = "1.5,2,3\n-4,5.25,6\n"
	for name, text := range map[string]string{
		"clean":                 "a,b,y\n" + rows,
		"quoted":                "\ufeff\"a\",\"b\",\"y\"\r\n\"1.5\",\"2\",\"3\"\r\n-4,5.25,6",
		"spaces":                "a , b , Y \r1.5, 2, 3\r−4, 5.25, 6\r",
		"decimal commas":        "a;b;y\n1,5;2;3\n-4;5,25;6\n",
		"quoted commas":         "a,b,y\n\"1,5\",2,3\n-4,\"5,25\",6\n",
		"tabs":                  "a\tb\ty\n1,5\t2\t3\n-4\t5,25\t6\n",
		"blanks":                "Trial of 3 things\n\n  a   b\ty\n  1.5 2\t3 \n  -4  5.25 6\n",
		"title":                 "Survey 2024,,\n,,\nRows:,2,\na,b,y\n" + rows,
		"title with quote":      "The 5\" series, part 2\na,b,y\n" + rows,
		"comments":              "# made by hand, twice, badly\na,b,y\n1.5,2,3\n# 7,8,9\n-4,5.25,6\n",
		"NumPy header":          "# a b y\n1.5 2 3\n-4 5.25 6\n",
		"empty rows":            "sep=,\na,b,y\n\n1.5,2,3\n , ,\n-4,5.25,6\n,,\n",
		"spare separators":      "a,b,y,\n1.5,2,3,\n-4,5.25,6\n",
		"units":                 "a,b,y\ncm,cm,kg\n" + rows,
		"groups":                "in,in,out\na,b,y\n" + rows,
		"row labels":            ",a,b,y\n0,1.5,2,3\n1,-4,5.25,6\n",
		"aligned rows":          "a\tb\ty\n1.5\t\t2\t3\n-4\t5.25\t\t\t6\t\n",
		"aligned header":        "a\t\tb\t\ty\n1.5\t2\t3\n-4\t5.25\t6\n",
		"aligned alike":         "a\t\tb\ty\n1.5\t2\t\t3\n-4\t\t5.25\t6\n",
		"totals":                ",a,b,y\nAnn,1.5,2,3\nBob,-4,5.25,6\n,,,\nTotal:,-2.5,7.25,9\nMEAN,-1.25,,4.5\n",
		"saved twice by R":      "\"\",X,a,b,y\n1,1,1.5,2,3\n2,2,-4,5.25,6\n",
		"saved twice by pandas": "Unnamed: 0,a,b,y,Unnamed: 4\n0,1.5,2,3,\n1,-4,5.25,6,\n",
		"times":                 "id,a,b,y\n10:00,1.5,2,3\n10:30,-4,5.25,6\n",
		"single quotes":         "a,b,y\n'1.5',2,'3'\n-4,5.25,'6'\n",
		"response first":        "y,a,b\n3,1.5,2\n6,-4,5.25\n",
		"R's fractional labels": "\"\",\"a\",\"b\",\"y\"\n\"1962.25\",1.5,2,3\n\"1962.5\",-4,5.25,6\n",
		"Markdown's fence":      "```csv\na,b,y\n" + rows + "```\n",
		"full-width digits":     "a,b,y\n１．５,２,3\n-４,5.25,６\n",
		"gzip":                  gzipped("a,b,y\n" + rows),
	} {
		set, err := parse(text, Selection{}.forModel("y", numbers))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := []any{set.A.Dense, set.B, set.Columns}
		if diff := cmp.Diff([]any{[]float64{1.5, 2, -4, 5.25}, []float64{3, 6}, []string{"a", "b"}}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTableWithoutNames(t *testing.T) {
	for _, above := range []string{"", "Survey\n", "0,1,2\n"} {
		set, err := parse(above+"1.5,2.5,3\n4,5,6\n", Selection{}.forModel("", numbers))
		if err != nil || !cmp.Equal(set.B, []float64{3, 6}) || len(set.Notes) != 2 {
			t.Errorf("under %q: got %+v, %v", above, set, err)
		}
	}
}

func TestTableFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no rows of numbers",
		"a,y\n":                                 "no rows of numbers",
		"y\n1\n2\n":                             "one column",
		"a,b,y\nx,z,2\n3,4,5\n":                 `2: data row 1, column 1 ("a"): "x" is not a finite number`,
		"a,y\n1,2\n#DIV/0!,4\n":                 `"#DIV/0!" is not`,
		"a,y\n1,inf\n":                          `"inf" is not`,
		"a,y\n1,2\na,y\n3,4\n":                  `3: data row 2, column 1`,
		"a,y\n1,2\n3\n4,5\n":                    "3: the row has 1 cell, but",
		"a,y\n3\n1,2\n4,5\n":                    `2: data row 1, column 2 ("y"): the row ends`,
		"a,y\n1,2\n3,4,5\n6,7\n":                "3: the row has 3 cells",
		"a,b,y\n1,2\n3,4\n":                     "1: the header has 3 names",
		"a,y\n1,2,3\n4,5,6\n":                   "1: the header has 2 names",
		"a,y\n\"b\",2\n\"5\\\" nail\",4\n":      "3: a quote within a cell",
		"a,y\n1,2\n3,\"4\n5,6\n":                "3: extraneous or missing",
		"a\ty\n1,234\t2\n":                      "thousands separator",
		"a\tb\ty\n1\t\t2\t3\n4\t\t5\n6\t7\t8\n": "3: a cell is empty, but line 2 doubles its tabs",
		"a;y\n12.000;2\n":                       "thousands separator",
		"a;y\n1.234;2,5\n":                      "one decimal mark",
		"a,y\n\"1,234.5\",2\n":                  "not a plain number",
		"id,400,410\nx,1.5,2\n":                 "none of its names may be a number",
		"PK\x03\x04 and then a mystery":         "workbook",
	} {
		if _, err := parse(text, Selection{}.forModel("", numbers)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFormulaTakesNoGap(t *testing.T) {
	for text, want := range map[string]string{
		"a,y\n1,2\n\n3,\n":   `4: data row 2, column 2 ("y"): the cell is empty`,
		"a,y\nNA,NA\n3,4\n":  `2: data row 1, column 1 ("a"): "NA" marks a missing value`,
		"a,y\n1,2\n#N/A,4\n": `"#N/A" marks`,
	} {
		if _, err := parse(text, forNames([]string{"a", "y"})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestPoints(t *testing.T) {
	set, err := parse("a,kind,b\n1,\"x,\ny\",NA\n,z,\n?,z; w,4\n5,z,6\n", Selection{}.forPoints())
	if err != nil {
		t.Fatal(err)
	}
	nan := math.NaN()
	if diff := cmp.Diff([]float64{1, nan, nan, 4, 5, 6}, set.A.Dense, cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	if len(set.Notes) != 2 || !strings.Contains(set.Notes[0], `"kind") is text`) {
		t.Errorf("notes: %q", set.Notes)
	}
	for _, text := range []string{"a,b\n1,2\n3,oops\n", "a,b\n1,12 kg\n2,13 kg\n", "x\n1,5\n2,5\n", "x\n#DIV/0!\n1\n2\n", "x\nabout 1.5\n1\n2\n"} {
		if set, err := parse(text, Selection{}.forPoints()); err == nil {
			t.Errorf("%q was read as %+v", text, set.A)
		}
	}
}

func TestTabsThatMeanEmptyCells(t *testing.T) {
	nan := math.NaN()
	for text, want := range map[string][]float64{
		"a\tb\tc\n1\t\t3\n\t5\t6\n7\t8\t\n": {1, nan, 3, nan, 5, 6, 7, 8, nan},
		"1\t\t3\n\t5\t6\n7\t8\t\n":          {1, nan, 3, nan, 5, 6, 7, 8, nan},
		"a\tb\tc\n1\t\t3\t\n4\t5\t6\n":      {1, nan, 3, 4, 5, 6},
		"\ta\tb\n0\t\t3\n1\t4\t\n2\t5\t6\n": {nan, 3, 4, nan, 5, 6},
	} {
		if set, err := parse(text, Selection{}.forPoints()); err != nil || !cmp.Equal(set.A.Dense, want, cmpopts.EquateNaNs()) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestRowsThatOnlyLookLikeTotals(t *testing.T) {
	for _, text := range []string{"kind,u\ngood,1\naverage,2\npoor,3\naverage,4\n", "film,u\nUp,1\nIt,2\nTotal,3\nJaws,4\n"} {
		if set, err := parse(text, Selection{}.forPoints()); err != nil || !cmp.Equal(set.A.Dense, []float64{1, 2, 3, 4}) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestOmittedRows(t *testing.T) {
	for text, want := range map[string][]int{
		"a,b\n,\nNA,NA\n1,2\n\n,\n3,\n?,?\n,\n": {0, 1, 3, 5, 6},
		"a\n\"\"\n1\n\n2\nNA\n3\n\n":            {0, 2, 4},
		"a,b\n1,2\nNA,4\n,\n,\n":                nil,
		"a,b\n1,2\n,4\n,\n":                     {2},
		"sep=,\na\n1\nNA\n":                     {1},
		"a\n\n1\n2\n":                           nil,
	} {
		if set, err := parse(text, Selection{}.forPoints()); err != nil || !cmp.Equal(set.Omitted, want) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestEncodings(t *testing.T) {
	wide := strings.Repeat("w", 2000)
	for _, text := range []string{
		"u,Gr\xf6\xdfe \x80\n1,s\xed\n2,no\n", wide + " Gr\xf6\xdfe_\x80\n1 s\xed\n2 no\n", wide + ",Größe €\n1,sí\n−2,no\n",
	} {
		set, err := parse(text, Selection{}.forModel("Größe €", twoClasses))
		if err != nil || !cmp.Equal(set.Classes, []string{"no", "sí"}) {
			t.Errorf("%.40q: got %+v, %v", text, set, err)
		}
	}
}

func TestOneColumnKeepsItsGaps(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.csv")
	if err := os.WriteFile(path, []byte("x\n1\n\n3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadColumns(path, []string{"x"}); err == nil || !strings.HasPrefix(err.Error(), path+":3: ") {
		t.Errorf("got %v", err)
	}
}

// Each NIST file states its own number of observations.
func TestNIST(t *testing.T) {
	dir := os.Getenv("OPTBENCH_REFERENCE")
	if dir == "" {
		t.Skip("OPTBENCH_REFERENCE is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "data", "nist", "*.dat"))
	if len(paths) != 27 {
		t.Fatalf("found %d files", len(paths))
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		want, _ := strconv.Atoi(string(regexp.MustCompile(`(\d+) Observations`).FindSubmatch(text)[1]))
		if set, err := ReadColumns(path, []string{"y"}); err != nil || set.A.Rows != want || set.Notes != nil {
			t.Errorf("%s: got %+v, %v; want %d rows", path, set, err, want)
		}
	}
}
