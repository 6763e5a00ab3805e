package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// roles says what a linear model does with each of a table's columns.
type roles struct {
	predictors []int
	// weights and offset are -1 if there are none.
	response, weights, offset int
	// declared marks the columns that the user calls categories, and worded all those that are read as levels.
	declared, worded []bool
	// chosen and dropped list the levels that entries such as kind=north name, by column.
	chosen, dropped map[int][]string
}

// used lists the columns that the model reads, each once.
func (r roles) used() []int {
	used := append(slices.Clone(r.predictors), r.response)
	for _, i := range []int{r.weights, r.offset} {
		if i >= 0 && !slices.Contains(used, i) {
			used = append(used, i)
		}
	}
	return used
}

// assign finds the columns that the selection names, and gives the others their defaults.
func (t *table) assign(sel Selection, response string) (r roles, err error) {
	r = roles{declared: make([]bool, t.width), worded: make([]bool, t.width)}
	var responseErr, weightsErr, offsetErr error
	r.response, responseErr = t.findIfNamed(response)
	r.weights, weightsErr = t.findIfNamed(sel.Weights)
	r.offset, offsetErr = t.findIfNamed(sel.Offset)
	declared, declaredErr := t.findAll(sel.Categories)
	if err := cmp.Or(responseErr, weightsErr, offsetErr, declaredErr); err != nil {
		return r, err
	}
	aside := func(i int) bool { return i == r.weights || i == r.offset }
	if r.response >= 0 && aside(r.response) {
		return r, errors.New(t.describe(r.response) + " is the response, and cannot be the weights or the offset too")
	}
	for _, i := range declared {
		if r.declared[i] = true; aside(i) {
			return r, errors.New(t.describe(i) + " holds the weights or the offset, and cannot be a category")
		}
	}
	sel.Columns, r.chosen = t.splitLevels(sel.Columns, true)
	sel.Drop, r.dropped = t.splitLevels(sel.Drop, false)
	isData := func(i int) bool { return i == r.response || r.declared[i] }
	columns, offered, err := t.choose(sel, r.response, 2, isData, aside)
	if err != nil {
		return r, err
	}
	if response == "" && len(offered) > 0 {
		r.response = offered[len(offered)-1]
		t.notes = append(t.notes, "no response is named, so it is the last: "+t.describe(r.response))
	}
	r.predictors = slices.DeleteFunc(columns, func(i int) bool { return i == r.response })
	if len(r.predictors) == 0 || r.response < 0 {
		return r, errors.New("the table has at most one column of data, and a model needs a response and a predictor")
	}
	return r, nil
}

func (t *table) findIfNamed(name string) (int, error) {
	if name == "" {
		return -1, nil
	}
	return t.find(name)
}

// splitLevels takes out the entries that name a level, as kind=north does, and returns
// those levels by column. With keepColumn, such an entry gives way to its column.
func (t *table) splitLevels(entries []string, keepColumn bool) (rest []string, levels map[int][]string) {
	levels = map[int][]string{}
	for _, entry := range entries {
		name, i, level := t.findLevel(strings.TrimSpace(entry))
		if i >= 0 {
			levels[i] = append(levels[i], level)
		}
		if i < 0 || keepColumn {
			rest = append(rest, name)
		}
	}
	return rest, levels
}

// findLevel splits an entry at the = that follows a column's name. Failing that, it returns the entry and -1.
func (t *table) findLevel(entry string) (name string, column int, level string) {
	for k, c := range entry {
		if c != '=' || len(matches(t.header.cells, entry)) > 0 {
			continue
		}
		name = entry[:k]
		if inner, ok := strings.CutPrefix(name, "x["); ok && len(matches(t.header.cells, name)) == 0 {
			name = strings.TrimSuffix(inner, "]")
		}
		if i, err := t.find(name); err == nil {
			return name, i, entry[k+1:]
		}
	}
	return entry, -1, ""
}

// checkKinds settles which columns are read as levels, and requires numbers or gaps of the others.
func (t *table) checkKinds(r roles, kind responseKind, named bool) error {
	var numeric []int
	for _, i := range r.used() {
		c := &t.columns[i]
		isText, isPredictor := c.text.line != 0, i != r.response && i != r.weights && i != r.offset
		r.worded[i] = (isText || r.declared[i]) && (isPredictor || i == r.response && kind != numbers)
		switch {
		case !r.worded[i] && (isText || r.declared[i]):
			return t.refuseWords(i, i == r.response, named)
		case !r.worded[i] && (r.chosen[i] != nil || r.dropped[i] != nil):
			return fmt.Errorf("%s holds numbers, so it has no levels to choose; if they are codes, give --categories %d", t.describe(i), i+1)
		case !r.worded[i]:
			numeric = append(numeric, i)
		case !r.declared[i] && (isPredictor || kind == manyClasses):
			if err := t.checkCategory(i); err != nil {
				return err
			}
		}
	}
	return t.checkMarks(numeric)
}

// refuseWords explains that column i must hold numbers.
func (t *table) refuseWords(i int, isResponse, named bool) error {
	c, cure := &t.columns[i], "for a response of classes, give --loss logistic or --loss multinomial"
	if !named {
		cure = "it is the last column, and so the response; name another with --response, or " + cure
	}
	switch {
	case c.text.line == 0:
		return fmt.Errorf("%s is a category, but this loss needs a response of numbers; %s", t.describe(i), cure)
	case isResponse && c.number.line == 0 && !c.words.quantities():
		return fmt.Errorf("%w; %s", t.badCell(c.text), cure)
	}
	return t.badCell(c.text)
}
