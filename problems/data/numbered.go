package data

import (
	"slices"
	"strconv"
	"strings"
)

// numbersColumns recognises the header 0,1,2,… that pandas gives columns
// without names, where it cannot be a row like those below it.
func numbersColumns(r record, below []record, width int) bool {
	below = slices.DeleteFunc(slices.Clone(below), func(b record) bool { return b.comment() || len(b.cells) != width })
	if len(r.cells) != width || len(below) == 0 {
		return false
	}
	var numbered []int
	last, overNumbers := -1, false
	for i, cell := range r.cells {
		number, err := strconv.Atoi(cell)
		switch {
		case err == nil && number > last && cell == strconv.Itoa(number):
			numbered, last = append(numbered, i), number
		case isNumber(cell):
			return false
		case !isMissing(cell) && !quantity(cell):
			overNumbers = overNumbers || all(below, i, isNumber)
		}
	}
	count := len(numbered)
	fromZero := count > 0 && last == count-1
	switch {
	case count == 0:
		return false
	case r.cells[0] == "" && all(below, 0, filled) && (fromZero || startsWithLabels(below)):
		// The corner is empty. Columns that were picked from a frame keep their numbers.
		return true
	case !fromZero:
		return false
	case count >= 3:
		return slices.ContainsFunc(lastRows(below), func(s record) bool { return s.count(isNumber) > count || s.count(isFraction) >= count-1 })
	case overNumbers:
		return count == 2 || all(below, numbered[0], isFraction)
	}
	// A curve often starts at 0,1, but then one of its columns is in order.
	return len(below) >= sampleRows && !slices.ContainsFunc(numbered, func(i int) bool {
		return !all(below, i, isFraction) || inOrder(append([]record{r}, below...), i)
	})
}

func isFraction(cell string) bool { return isNumber(cell) && strings.ContainsAny(cell, ".,") }

// all reports whether each row's cell i passes the test.
func all(rows []record, i int, test func(string) bool) bool {
	return !slices.ContainsFunc(rows, func(r record) bool { return !test(r.cells[i]) })
}

// startsWithLabels reports whether the first cells are distinct, and none is a fraction.
func startsWithLabels(rows []record) bool {
	seen := map[string]bool{}
	for _, r := range rows {
		seen[r.cells[0]] = true
	}
	return len(seen) == len(rows) && all(rows, 0, func(cell string) bool { return !isFraction(cell) })
}

// inOrder reports whether the numbers of column i never fall, or never rise.
func inOrder(rows []record, i int) bool {
	values := make([]float64, len(rows))
	for j, r := range rows {
		values[j], _ = cellNumber(r.cells[i])
	}
	rising := slices.IsSorted(values)
	slices.Reverse(values)
	return rising || slices.IsSorted(values)
}
