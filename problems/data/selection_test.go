package data

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/solvers"
)

func TestSelection(t *testing.T) {
	const text = "id,kind,u,v,y\n1,a,10,20,30\n2,a,11,21,31\n3,b,12,22,32\n"
	for _, c := range []struct {
		columns, drop, response string
		want                    []float64 // the first row, and its response
		fault                   string
	}{
		{drop: "kind", want: []float64{10, 20, 30}},
		{drop: "2 Y", want: []float64{10, 20}},
		{columns: "v u", want: []float64{20, 10, 30}},
		{columns: "3-5", want: []float64{10, 20, 30}},
		{columns: "3-5", drop: "u", response: "v", want: []float64{30, 20}},
		{columns: "id u u", want: []float64{1, 10, 30}},
		{drop: "kind", response: "id", want: []float64{10, 20, 30, 1}},
		{columns: "w", fault: `no column is named "w"`},
		{drop: "4-6", fault: `no column is named "4-6"`},
		{columns: "kind", want: []float64{1, 0, 30}},
		{columns: "y", fault: "needs a response and a predictor"},
		{drop: "y", response: "y", fault: "is the response"},
	} {
		sel := Selection{Columns: strings.Fields(c.columns), Drop: strings.Fields(c.drop)}
		set, err := parse(text, sel.forModel(c.response, numbers))
		if c.fault != "" {
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%+v: got %v", c, err)
			}
		} else if err != nil || !cmp.Equal(append(set.A.Dense[:set.A.Cols], set.B[0]), c.want) {
			t.Errorf("%+v: got %+v, %v", c, set, err)
		}
	}
}

func TestSelectionOfIndices(t *testing.T) {
	const text = "1 0:2 1:3 2:4\n2 2:5 3:6\n"
	set, err := parse(text, Selection{Columns: []string{"1-3"}, Drop: []string{"2"}}.forModel("", numbers))
	want := &solvers.Matrix{Rows: 2, Cols: 4, Start: []int{0, 1, 2}, Index: []int32{1, 3}, Value: []float64{3, 6}}
	if err != nil || !cmp.Equal(set.A, want) {
		t.Errorf("got %+v, %v", set, err)
	}
	for _, entry := range []string{"u", "4", "0-3"} {
		if _, err := parse(text, Selection{Drop: []string{entry}}.forPoints()); err == nil {
			t.Errorf("%s was dropped", entry)
		}
	}
}

func TestCompactKeepsCellsAndHash(t *testing.T) {
	set, err := parse("1 7:2 2147483646:3\n2 7:4 5000:5\n", Selection{}.forModel("", numbers))
	if err != nil {
		t.Fatal(err)
	}
	hash := set.Hash()
	if err := set.Compact(); err != nil {
		t.Fatal(err)
	}
	got := []any{set.A.Cols, set.A.Index, set.Indices, set.Width, set.Hash()}
	if diff := cmp.Diff([]any{3, []int32{0, 2, 0, 1}, []int32{6, 4999, 2147483645}, 2147483646, hash}, got); diff != "" {
		t.Error(diff)
	}
}
