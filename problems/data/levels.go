package data

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/optbench/optbench/problems/internal/memory"
)

// levels are the distinct values of a category, in order.
type levels struct {
	names []string
	// ofWord and ofNumber give a cell's place in names.
	ofWord   []int32
	ofNumber map[float64]int32
}

var truthValue = matcher(`(?i)^(true|false|yes|no)$`)

// newLevels sorts the values of some cells as R's factor does: numbers by size,
// and words by the Unicode collation. If there are words, numbers count as words too.
func newLevels(w *words, cells iter.Seq[float64]) (*levels, error) {
	const perLevel = 200 // bytes of names, keys and maps
	l, used := &levels{ofWord: make([]int32, w.count()), ofNumber: map[float64]int32{}}, make([]bool, w.count())
	var err error
	for cell := range cells {
		if code := wordCode(cell); code >= 0 {
			used[code] = true
			continue
		}
		known := len(l.ofNumber)
		if l.ofNumber[cell] = 0; len(l.ofNumber) > known && known&0xffff == 0xffff {
			if err = memory.Need("listing its levels", perLevel*float64(known)); err != nil {
				return nil, err
			}
		}
	}
	if err = memory.Need("listing its levels", perLevel*float64(w.count()+len(l.ofNumber))+8*float64(len(w.text))); err != nil {
		return nil, err
	}
	for _, v := range slices.Sorted(maps.Keys(l.ofNumber)) {
		l.ofNumber[v], l.names = int32(len(l.names)), append(l.names, numberName(v))
	}
	if !slices.Contains(used, true) {
		return l, nil
	}
	places := map[string]int32{}
	for code := range used {
		if !used[code] {
			continue
		}
		name := levelName(w.word(code))
		key := name
		if len(name) <= len("false") && truthValue(name) {
			key = strings.ToLower(name)
		}
		if _, seen := places[key]; !seen {
			places[key], l.names = int32(len(l.names)), append(l.names, name)
		}
		l.ofWord[code] = places[key]
	}
	l.sort()
	return l, nil
}

func (l *levels) sort() {
	collator, order, keys := collate.New(language.Und), make([]int32, len(l.names)), make([][]byte, len(l.names))
	var buffer collate.Buffer
	for k, name := range l.names {
		buffer.Reset()
		order[k], keys[k] = int32(k), slices.Clone(collator.KeyFromString(&buffer, name))
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(bytes.Compare(keys[a], keys[b]), strings.Compare(l.names[a], l.names[b]))
	})
	rank, names := make([]int32, len(order)), make([]string, len(order))
	for to, from := range order {
		rank[from], names[to] = int32(to), l.names[from]
	}
	for code, k := range l.ofWord {
		l.ofWord[code] = rank[k]
	}
	for v, k := range l.ofNumber {
		l.ofNumber[v] = rank[k]
	}
	l.names = names
}

// of returns the level of one of the cells from which l was made.
func (l *levels) of(cell float64) int32 {
	if code := wordCode(cell); code >= 0 {
		return l.ofWord[code]
	}
	return l.ofNumber[cell]
}

// levelName evens out the differences that a reader cannot see.
func levelName(word string) string {
	return norm.NFC.String(strings.Join(strings.Fields(unquote(word)), " "))
}

func numberName(v float64) string {
	if plain := strconv.FormatFloat(v+0, 'f', -1, 64); len(plain) <= 20 {
		return plain
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// caseNote points out the first two levels that differ only in letter case, or returns "".
// They stay apart, as the genotypes AA, Aa and aa must.
func (l *levels) caseNote() string {
	for k := 1; k < len(l.names); k++ {
		if strings.EqualFold(l.names[k-1], l.names[k]) {
			return fmt.Sprintf("%s and %s differ only in letter case, and are kept apart; spell them alike if they are one", quote(l.names[k-1]), quote(l.names[k]))
		}
	}
	return ""
}

// listed quotes the first few names, for a message.
func listed(names []string) string {
	const most = 6
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, quote(name))
	}
	if len(names) > most {
		shown[most-1] = "..."
	}
	return strings.Join(shown, ", ")
}
