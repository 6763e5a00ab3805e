package data

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// The reader refuses repeated indices and sorts the rest, so a set that
// survives the round trip is well formed too.
func TestSyntheticRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Synthetic{
			Rows: rapid.IntRange(3, 20).Draw(t, "rows"), Cols: rapid.IntRange(1, 30).Draw(t, "cols"),
			Ones: rapid.Bool().Draw(t, "ones"), Seed: rapid.Uint64().Draw(t, "seed"),
		}
		s.PerRow = rapid.IntRange(1, s.Cols).Draw(t, "per row")
		mixture := func() (*Set, error) { return s.Mixture(3) }
		for _, generate := range []func() (*Set, error){s.Regression, s.Classes, s.Counts, mixture} {
			want, err := generate()
			if err != nil {
				t.Fatal(err)
			}
			if again, _ := generate(); !cmp.Equal(want, again, cmp.AllowUnexported(Set{})) {
				t.Fatal("the same seed gave other data")
			}
			if want.B == nil {
				want.B = make([]float64, s.Rows)
			}
			got, err := parse(gzipped(formatSparse(want)), Selection{}.forModel("", numbers))
			if err != nil || got.A.Cols > s.Cols || len(got.A.Index) != s.Rows*s.PerRow {
				t.Fatalf("got %+v, %v", got, err)
			}
			got.A.Cols = s.Cols
			if diff := cmp.Diff(want.A, got.A) + cmp.Diff(want.B, got.B, cmp.AllowUnexported(Set{})); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestSyntheticLimits(t *testing.T) {
	for _, s := range []Synthetic{{}, {Rows: 1, Cols: 2, PerRow: 3}, {Rows: 1, Cols: 2, Ones: true}, {Rows: 1 << 30, Cols: 1 << 20}} {
		if _, err := s.Regression(); err == nil {
			t.Errorf("%+v is accepted", s)
		}
	}
}
