package data

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// requireSound checks what holds of any data for a linear model.
func requireSound(t *testing.T, set *Set) {
	t.Helper()
	a := set.A
	if a.Rows == 0 || a.Cols == 0 || len(set.B) != a.Rows || !a.Sparse() && len(a.Dense) != a.Rows*a.Cols || a.Sparse() && len(a.Start) != a.Rows+1 {
		t.Fatalf("malformed %+v", a)
	}
	if set.Columns != nil && len(set.Columns) != a.Cols || set.Numbers != nil && len(set.Numbers) != a.Cols {
		t.Fatalf("%d columns have the names %q and the numbers %v", a.Cols, set.Columns, set.Numbers)
	}
	if set.Weights != nil && (len(set.Weights) != a.Rows || slices.Min(set.Weights) <= 0) || set.Offset != nil && len(set.Offset) != a.Rows {
		t.Fatalf("%d rows have the weights %v and the offset %v", a.Rows, set.Weights, set.Offset)
	}
	for _, v := range slices.Concat(set.B, a.Dense, a.Value, set.Weights, set.Offset) {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			t.Fatalf("read %v", v)
		}
	}
	for j := 1; j < len(a.Start); j++ {
		previous := int32(-1)
		for _, i := range a.Index[a.Start[j-1]:a.Start[j]] {
			if i <= previous || int(i) >= a.Cols {
				t.Fatalf("bad index in %+v", a)
			}
			previous = i
		}
	}
}

// FuzzRead requires that whatever is read is sound. The bits of options choose the kind of response and the columns' roles.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{cleanSparse, "1 qid:1 0:1 # c\r\n", "Title\n\na;b\n1,5;2\n", "# x y\n1 2\n3 NA\n", ",a,\"b\"\n0,1,2\n",
		"\"u\" \"y\"\n\"1\" 1 no\n\"2\" 3 yes\n", "id\t\tu\ty\n1\t2\t\t3\n\t\t\n", "a 1:1\nb 2:1\n", shops, "a,b\nx,p\ny,q\nx,q\ny,p\n",
		"k,w,o,y\n\"NA\",1,2,a\nb,0,?,b\nB,2,1,c\nc.,3,1,a\nTotal,6,4,\n",
	} {
		for _, options := range []uint8{0, 1, 2, 0b101100, 0b11110110} {
			f.Add(seed, options, "1=b")
		}
	}
	f.Fuzz(func(t *testing.T, text string, options uint8, drop string) {
		if set, err := parse(text, Selection{}.forPoints()); err == nil && (set.A.Rows == 0 || set.A.Cols == 0) {
			t.Fatalf("empty points %+v", set.A)
		}
		pick := func(bit int, entry string) []string { return []string{entry}[:options>>bit&1] }
		sel := Selection{
			Intercept: options&4 != 0, AllLevels: options&12 == 8, Categories: pick(4, "1"),
			Weights: strings.Join(pick(5, "2"), ""), Offset: strings.Join(pick(6, "3"), ""), Drop: pick(7, drop),
		}
		kind := responseKind(options & 3 % 3)
		set, err := parse(text, sel.forModel("", kind))
		if err != nil {
			return
		}
		requireSound(t, set)
		for k := 0; kind == manyClasses && k < len(set.Classes); k++ {
			if !slices.Contains(set.B, float64(k)) || slices.Max(set.B) != float64(len(set.Classes)-1) {
				t.Fatalf("the classes %q have the rows %v", set.Classes, set.B)
			}
		}
	})
}

// FuzzSplit holds the records to those of encoding/csv, and their numbers to strconv's.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{shops, "1, 2.5e3,\"a\"\"b\nc\",-.5\n\n\"\",x \n", "1,\"2\n", "a\"b,1\n", "\"a\"b\n", "0.12345678901234567,1e-30,12345678\n", "-1.5,\"12\",\"-.25\",1,1234.5678\n1,2,3\n4,5,6\n7,8,9\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "\n") // as decode does
		ours, theirs := newRecords(strings.NewReader(text), ',', 0), csv.NewReader(strings.NewReader(text))
		ours.borrow, theirs.FieldsPerRecord, theirs.TrimLeadingSpace = true, -1, true
		ours.marks = []int16{'.', noMark, '.', 0, '.'}
		for {
			got, err := ours.next()
			want, wantErr := theirs.Read()
			if err != nil || wantErr != nil {
				if err == nil || wantErr == nil || errors.Is(err, io.EOF) != errors.Is(wantErr, io.EOF) {
					t.Fatalf("got %v, want %v", err, wantErr)
				}
				return
			}
			for i := range want {
				want[i] = strings.TrimSpace(want[i])
			}
			if line, _ := theirs.FieldPos(0); got.line != line || !slices.Equal(got.cells, want) {
				t.Fatalf("got %q on line %d, want %q on line %d", got.cells, got.line, want, line)
			}
			for i, v := range got.values {
				number, _ := strconv.ParseFloat(strings.NewReplacer("d", "e", "D", "e").Replace(want[i]), 64)
				if !slices.Contains(got.unread, i) && math.Float64bits(v) != math.Float64bits(number) {
					t.Fatalf("read %q as %v", want[i], v)
				}
			}
		}
	})
}
