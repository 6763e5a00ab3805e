package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxClasses is the most classes that a response may have.
const MaxClasses = 1000

const forMoreClasses = "for more, give --loss multinomial"

// Signs returns the responses as two classes: +1 for the greater of their two
// values, and -1 for the other.
func (s *Set) Signs() ([]float64, error) {
	lo, hi := slices.Min(s.B), slices.Max(s.B)
	if lo == hi {
		return nil, fmt.Errorf("this loss needs two classes, but every label is %v", lo)
	}
	signs := make([]float64, len(s.B))
	for j, b := range s.B {
		switch b {
		case lo:
			signs[j] = -1
		case hi:
			signs[j] = 1
		default:
			return nil, fmt.Errorf("this loss needs two classes, but the labels include %v, %v and %v (data row %d); %s", lo, hi, b, j+1, forMoreClasses)
		}
	}
	return signs, nil
}

// notLabels refuses words as the labels of a LIBSVM file.
func (w *words) notLabels() error {
	return &lineError{w.spellings[0].line, "the label " + notNumber(w.spellings[0].text)}
}

// classify reads B, in which a wordCell stands for one of w, as the kind of response that is wanted.
// If the user has declared it a category, it is never taken for a measurement.
func (s *Set) classify(w *words, kind responseKind, declared bool) error {
	switch {
	case kind == manyClasses:
		return s.numberClasses(w, declared)
	case kind == twoClasses && slices.ContainsFunc(s.B, math.IsNaN):
		return s.signClasses(w)
	}
	return nil
}

// numberClasses turns B into 0, 1, 2 and so on.
func (s *Set) numberClasses(w *words, declared bool) error {
	const fewClasses = 20
	l, err := newLevels(w, slices.Values(s.B), declared)
	if err != nil {
		return err
	}
	count, rows := len(l.names), len(s.B)
	fractions := slices.ContainsFunc(s.B, func(b float64) bool { return math.Abs(b) > math.Abs(math.Trunc(b)) })
	switch many, rare := count > fewClasses, 2*count > rows; {
	case count < 2:
		return fmt.Errorf("this loss needs two classes or more, but every label is %s", quote(l.names[0]))
	case !declared && (many && rare || fractions && (many || rare)):
		return fmt.Errorf("the response has %d different values in %d rows (%s), so it seems to hold no classes; "+
			"fit a measurement with --loss squares, or if these are classes in a table, list the response under --categories", count, rows, listed(l.names))
	case count > MaxClasses:
		return fmt.Errorf("the response has %d classes, which is past the limit of %d", count, MaxClasses)
	}
	for j, b := range s.B {
		s.B[j] = float64(l.of(b))
	}
	s.Classes = l.names
	if note := l.spellingNote(); note != "" {
		s.Notes = append(s.Notes, "among the classes, "+note)
	}
	return nil
}

// signClasses turns B into -1 and +1.
func (s *Set) signClasses(w *words) error {
	l, err := newLevels(w, slices.Values(s.B), true)
	if err != nil {
		return err
	}
	// Letter case tells classes apart only if nothing else does.
	same := strings.EqualFold
	if len(l.names) == 2 {
		same = func(a, b string) bool { return a == b }
	}
	var classes []string
	signs, at := make([]float64, len(l.names)), w.spellings[0]
	for j, b := range s.B {
		level := l.of(b)
		if signs[level] == 0 {
			label := l.names[level]
			if code := wordCode(b); code >= 0 && code < len(w.spellings) {
				at = w.spellings[code]
			}
			class := slices.IndexFunc(classes, func(c string) bool { return same(c, label) })
			if class < 0 && len(classes) == 2 {
				return &lineError{at.line, fmt.Sprintf("this loss needs two classes, but the labels include %s, %s and %s; %s",
					quote(classes[0]), quote(classes[1]), quote(label), forMoreClasses)}
			} else if class < 0 {
				class, classes = len(classes), append(classes, label)
			}
			signs[level] = float64(2*class - 1)
		}
		s.B[j] = signs[level]
	}
	if len(classes) < 2 {
		return fmt.Errorf("this loss needs two classes, but every label is %s", quote(classes[0]))
	}
	if compareClasses(classes[0], classes[1]) > 0 {
		slices.Reverse(classes)
		for j := range s.B {
			s.B[j] = -s.B[j]
		}
	}
	s.Classes = classes
	return nil
}

var (
	affirmative = strings.Fields("yes y true t positive pos + 1 on success present pass passed high spam malignant case sick ja oui si sí sim wahr vrai verdadero")
	negative    = strings.Fields("no n false f negative neg - -1 0 off failure absent fail failed low ham benign control healthy none nein non não falsch faux falso")
)

// compareClasses puts last the label that plainly means yes, or the one that
// does not deny the other, or else the later in the alphabet, as R and scikit-learn do.
func compareClasses(a, b string) int {
	rank := func(label, other string) int {
		label, other = strings.ToLower(label), strings.ToLower(other)
		denial, denies := strings.CutSuffix(label, other)
		switch {
		case slices.Contains(affirmative, label):
			return 1
		case slices.Contains(negative, label), denies && slices.Contains([]string{"no", "not", "non", "un"}, strings.TrimRight(denial, " _-.")):
			return -1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a, b), rank(b, a)), cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
}
