package data

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/optbench/optbench/solvers"
)

func parse(text string, p purpose) (*Set, error) { return read(strings.NewReader(text), "data", p) }

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	w.Close()
	return b.String()
}

const cleanSparse = "1 1:0.5 3:-2\n-1\n-1 2:1e-320\n"

// bzipped is cleanSparse.
var bzipped, _ = hex.DecodeString("425a68393141592653594091d2ec0000075900001040037a10020020003100d34d044f4d4da9ea7a24853ed7e622f03370d8867868bb9229c28482048e9760")

// xzipped is cleanSparse, from liblzma.
var xzipped, _ = hex.DecodeString("fd377a585a000004e6d6b4460200210116000000742fe5a301001b3120313a302e3520333a2d320a2d310a2d3120323a31652d3332300a005cdb21bab4346e3f0001341c931aad8f1fb6f37d010000000004595a")

func TestLIBSVMForms(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanSparse)
	want := &solvers.Matrix{Rows: 3, Cols: 3, Start: []int{0, 2, 2, 3}, Index: []int32{0, 2, 1}, Value: []float64{0.5, -2, 1e-320}}
	for name, text := range map[string]string{
		"clean":           cleanSparse,
		"R1 zero-based":   "1 0:0.5 2:-2\n-1\n-1 1:1e-320\n",
		"R2 unsorted":     "1 3:-2 1:0.5\n-1\n-1 2:1e-320\n",
		"R3 comments":     "# made: 10:30\n1 qid:3 1:0.5 3:-2 # 4:1\n-1 qid:3\n-1 2:1e-320#5:1\n",
		"R5 blanks":       "\ufeff +1.0\t1:.5   03:-2. \r\n-1 \r\n-1 2:1E-320",
		"R5 old Mac":      strings.ReplaceAll(cleanSparse, "\n", "\r"),
		"R5 UTF-16":       utf16,
		"R6 blank lines":  "\n1 1:0.5 3:-2\n  \n-1\n-1 2:1e-320\n\n",
		"R8 gzip":         gzipped(cleanSparse),
		"R8 bzip2":        string(bzipped),
		"R8 xz":           string(xzipped),
		"explicit zeros":  "1 1:0.5 2:0 3:-2\n-1 1:0.0\n-1 2:1e-320\n",
		"very long lines": strings.ReplaceAll(cleanSparse, " ", strings.Repeat(" ", 20000)) + "#" + strings.Repeat(" 1:1", 70000),
	} {
		set, err := parse(text, Selection{}.forModel("", numbers))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if diff := cmp.Diff(want, set.A) + cmp.Diff([]float64{1, -1, -1}, set.B); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if (set.FirstIndex == 0) != (name == "R1 zero-based") {
			t.Errorf("%s: first index %d", name, set.FirstIndex)
		}
	}
}

func TestLIBSVMFaults(t *testing.T) {
	for row, want := range map[string]string{
		"1 2:1 1:1 2:3":  "3: index 2 appears twice",
		"1 2:1 2:0":      "3: index 2 appears twice",
		"1 1:nan":        `3: in "1:nan", the value "nan" is not a finite number`,
		"1 1:inf":        `"inf" is not a finite`,
		"1 1:0x1p-2":     `"0x1p-2" is not a finite`,
		"1 1:1_0":        `"1_0" is not a finite`,
		"1 1:1,5":        `"1,5" is not a finite`,
		"1 1:1e-400":     "out of the range",
		"1 1:1e400":      "out of the range",
		"1 1:":           `the value "" is not`,
		"1 1:1 7":        `"7" is not an index:value pair`,
		"1 -1:1":         `the index "-1" is not a whole number`,
		"1 4294967297:1": `3: the index "4294967297" is past the limit`,
		"1 2147483647:1": `3: the index "2147483647" is past the limit of 2147483646`,
		"spam 1:1":       `3: the label "spam" is not`,
		"1,2 1:1":        "multi-label",
		"nan 1:1":        `the label "nan" is not`,
		"1:1 2:1":        "has no label",
	} {
		if _, err := parse("1 1:1\n\n"+row, Selection{}.forModel("", numbers)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", row, err, want)
		}
	}
}

func TestR8Truncated(t *testing.T) {
	for _, whole := range []string{gzipped(cleanSparse), string(bzipped), string(xzipped), gzipped("a,b\n1,2\n")} {
		for n := 4; n < len(whole); n++ {
			if _, err := parse(whole[:n], Selection{}.forModel("", numbers)); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%d of %d bytes: got %v", n, len(whole), err)
			}
		}
	}
}

func TestR7Signs(t *testing.T) {
	for _, b := range [][]float64{{1, -1}, {1, 0}, {2, 1}} {
		if got, err := (&Set{B: b}).Signs(); err != nil || !cmp.Equal(got, []float64{1, -1}) {
			t.Errorf("%v: got %v, %v", b, got, err)
		}
	}
	for _, b := range [][]float64{{1, 1}, {1, 2, 3}} {
		if _, err := (&Set{B: b}).Signs(); err == nil {
			t.Errorf("%v passes for two classes", b)
		}
	}
}

func TestOnes(t *testing.T) {
	for text, want := range map[string][]float64{
		"1 1:1 2:1.0 3:0\n1 2:1e0\n": nil,
		"1 1:1 2:1\n1 2:10\n1 1:1\n": {1, 1, 10, 1},
	} {
		if set, err := parse(text, Selection{}.forModel("", numbers)); err != nil || !cmp.Equal(set.A.Value, want) {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestNumbersRoundAsStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[0-9]{1,21}(\.[0-9]{0,21})?([eE][-+]?[0-9]{1,2})?`).Draw(t, "text")
		want, _ := strconv.ParseFloat(text, 64)
		if got, n := scanNumber(text); n != len(text) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("got %v from %d bytes, want %v", got, n, want)
		}
	})
}

func formatSparse(set *Set) string {
	var b strings.Builder
	for j, label := range set.B {
		fmt.Fprint(&b, label)
		for k := set.A.Start[j]; k < set.A.Start[j+1]; k++ {
			v := 1.0
			if set.A.Value != nil {
				v = set.A.Value[k]
			}
			fmt.Fprintf(&b, " %d:%v", int(set.A.Index[k])+set.FirstIndex, v)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func BenchmarkLIBSVM(b *testing.B) {
	for _, ones := range []bool{false, true} {
		set, _ := Synthetic{Rows: 10000, Cols: 50000, PerRow: 50, Ones: ones}.Classes()
		text := formatSparse(set)
		b.Run(fmt.Sprint("ones=", ones), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := parse(text, Selection{}.forModel("", numbers)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
