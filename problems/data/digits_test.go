package data

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// drawNumber writes a number of any length, or one whose digits are those of a tie between two floats, give or take one.
func drawNumber(r *rand.Rand) string {
	digits := func(count int) (s string) {
		for range count {
			s += strconv.Itoa(r.IntN(10))
		}
		return s
	}
	sign := []string{"", "", "-", "-", "+"}[r.IntN(5)]
	switch r.IntN(8) {
	case 0:
		return sign + digits(1+r.IntN(21))
	case 1:
		return sign + digits(1) + "." + digits(r.IntN(20)) + "e" + strconv.Itoa(r.IntN(80)-40)
	case 2:
		tie := new(big.Float).SetMantExp(new(big.Float).SetUint64(1<<53|r.Uint64()>>11|1), r.IntN(14)-4)
		text := []byte(tie.Text('f', r.IntN(4)))
		text[len(text)-1] ^= byte(r.IntN(2))
		return sign + string(text)
	case 3:
		return sign + "." + digits(1+r.IntN(24))
	}
	return sign + digits(1+r.IntN(9)) + "." + digits(r.IntN(9))
}

func TestATablesNumbersRoundAsStrconv(t *testing.T) {
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 33))
		separator, width := []string{",", ";", "\t", " ", ", ", "|"}[seed%6], 1+r.IntN(9)
		names, cells := strings.Fields("a b c d e f g h i")[:width], make([]string, width)
		var b strings.Builder
		var want []float64
		b.WriteString(strings.Join(names, separator))
		for range 2000 {
			for i := range cells {
				cells[i] = drawNumber(r)
				v, _ := strconv.ParseFloat(cells[i], 64)
				if want = append(want, v); separator == ";" && width > 1 {
					cells[i] = strings.Replace(cells[i], ".", ",", 1)
				}
				if seed >= 12 && r.IntN(4) > 0 {
					cells[i] = `"` + cells[i] + `"`
				}
			}
			b.WriteString("\n" + strings.Join(cells, separator))
		}
		set, err := parse(b.String(), forNames(names))
		if err != nil || len(set.A.Dense) != len(want) {
			t.Fatalf("seed %d: %v, or cells are lost", seed, err)
		}
		for k, v := range set.A.Dense {
			if math.Float64bits(v) != math.Float64bits(want[k]) {
				t.Fatalf("seed %d, cell %d: got %v, want %v", seed, k, v, want[k])
			}
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for _, kind := range [][2]string{{"short", "%.4f"}, {"17-digits", "%v"}, {"integers", "%.0f"}, {"quoted", `"%.4f"`}, {"categories", "level%.0f"}} {
		b.Run(kind[0], func(b *testing.B) {
			r, text := rand.New(rand.NewPCG(1, 1)), []byte("a,b,c,d,e,f,g,h,i,y\n")
			for len(text) < 10e6 {
				for range 9 {
					text = fmt.Appendf(text, kind[1]+",", 30*r.NormFloat64())
				}
				text = fmt.Appendln(text, r.IntN(100))
			}
			file := string(text)
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := parse(file, Selection{}.forModel("y", numbers)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
