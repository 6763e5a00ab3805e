package data

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/wording"
)

// gappy is a column that a model uses, and in which cells are missing.
type gappy struct {
	column, count int
	// words says which of its words are gaps.
	words []bool
	// unlessQuoted says that such a word in quotes is a level.
	unlessQuoted bool
}

// markGaps sets the rows in which the column has a gap, and returns how many were not set before.
func (t *table) markGaps(g gappy, rows []bool) (fresh int) {
	j := 0
	for v := range t.values(g.column) {
		if code := wordCode(v); code >= 0 && g.words[code] && !(g.unlessQuoted && wasInQuotes(v)) && !rows[j] {
			rows[j], fresh = true, fresh+1
		}
		j++
	}
	return fresh
}

// omitGaps leaves out the rows with a missing cell in a column that the model uses.
func (t *table) omitGaps(r roles) error {
	var columns []gappy
	t.omitted = make([]bool, t.rows)
	for _, i := range r.used() {
		c := &t.columns[i]
		g := gappy{column: i, words: c.words.gapWords(r.worded[i]), unlessQuoted: r.worded[i] && t.quotesText}
		if !slices.Contains(g.words, true) {
			continue
		}
		g.count = t.markGaps(g, make([]bool, t.rows))
		t.omittedCount += t.markGaps(g, t.omitted)
		if g.count > 0 {
			columns = append(columns, g)
		}
	}
	if t.omittedCount == 0 {
		return nil
	}
	slices.SortStableFunc(columns, func(a, b gappy) int { return cmp.Compare(b.count, a.count) })
	if 2*t.omittedCount > t.rows {
		return fmt.Errorf("%d of the %s would be left out for a missing cell, which is most of them: %s; %s",
			t.omittedCount, wording.Count(t.rows, "row", "rows"), t.blame(columns), t.cureGaps(columns, r))
	}
	t.notes = append(t.notes, fmt.Sprintf("%d of the %d rows %s left out for a missing cell, first on line %d: %s",
		t.omittedCount, t.rows, isOrAre(t.omittedCount), t.line(slices.Index(t.omitted, true)), t.blame(columns)))
	return nil
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}

// blame counts the gaps of the first few columns, and shows how they are written.
func (t *table) blame(columns []gappy) string {
	const mostNamed = 5
	var parts []string
	for _, g := range columns[:min(len(columns), mostNamed)] {
		var marks []string
		for code, gap := range g.words {
			if gap {
				marks = append(marks, strings.Replace(quote(t.columns[g.column].words.word(code)), `""`, "empty", 1))
			}
		}
		parts = append(parts, fmt.Sprintf("%s lacks %d (%s)", t.describe(g.column), g.count, strings.Join(marks, " or ")))
	}
	if more := len(columns) - len(parts); more > 0 {
		parts = append(parts, "and there are gaps in "+wording.Count(more, "more column", "more columns"))
	}
	return strings.Join(parts, ", ")
}

// cureGaps names the predictors, from the one with most gaps on, without which half of the rows are whole.
func (t *table) cureGaps(columns []gappy, r roles) string {
	const byHand = "fill the cells in, or take those rows out of the file"
	rows, count := make([]bool, t.rows), 0
	var predictors []gappy
	for _, g := range columns {
		if slices.Contains(r.predictors, g.column) {
			predictors = append(predictors, g)
		} else {
			count += t.markGaps(g, rows)
		}
	}
	if 2*count > t.rows {
		return "see that --response and any weights or offset name the right columns, and if so " + byHand
	}
	for len(predictors) > 0 {
		more := t.markGaps(predictors[len(predictors)-1], rows)
		if 2*(count+more) <= t.rows {
			predictors, count = predictors[:len(predictors)-1], count+more
			continue
		}
		if len(predictors) == len(r.predictors) {
			break
		}
		var numbers []string
		for _, g := range predictors {
			numbers = append(numbers, strconv.Itoa(g.column+1))
		}
		return fmt.Sprintf("give --drop %s to keep %s, or %s", strings.Join(numbers, ","), wording.Count(t.rows-count, "row", "rows"), byHand)
	}
	return byHand
}

// omitWeightless leaves out the rows whose weight in column i is 0, and refuses one below.
func (t *table) omitWeightless(i int) error {
	j, count := 0, 0
	for v := range t.values(i) {
		if v < 0 {
			return t.fault(place{line: t.line(j), row: j + 1, column: i}, fmt.Sprintf("the weight %v is negative", v))
		} else if v == 0 && !t.omitted[j] {
			t.omitted[j], count = true, count+1
		}
		j++
	}
	if t.omittedCount += count; t.keptRows() == 0 {
		return errors.New("no row has a weight above 0 in " + t.describe(i))
	} else if count > 0 {
		t.notes = append(t.notes, fmt.Sprintf("%s of weight 0 %s left out", wording.Count(count, "row", "rows"), isOrAre(count)))
	}
	return nil
}

func (t *table) keptRows() int { return t.rows - t.omittedCount }

// kept yields the cells of each row that is not omitted.
func (t *table) kept() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		j := 0
		for _, block := range t.cells.blocks() {
			for ; len(block) > 0; block, j = block[t.width:], j+1 {
				if (t.omittedCount == 0 || !t.omitted[j]) && !yield(block[:t.width]) {
					return
				}
			}
		}
	}
}

// keptValues yields the cells of column i in those rows.
func (t *table) keptValues(i int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for row := range t.kept() {
			if !yield(row[i]) {
				return
			}
		}
	}
}

// keptColumn copies them, or returns nil if i is -1.
func (t *table) keptColumn(i int) []float64 {
	if i < 0 {
		return nil
	}
	return slices.AppendSeq(make([]float64, 0, t.keptRows()), t.keptValues(i))
}
