package ir

import (
	"fmt"
	"strings"
)

// Explanation is what the compiler made of a solver's spec.
type Explanation struct {
	// Program is the compiled form, as text.
	Program string
	// Sweeps, Flops and Memory describe an iteration apart from the objective;
	// for a line search, one that accepts its first trial.
	Sweeps, Flops, Memory string
	// Vectors, and EntryVectors for each entry of the history, are the vectors that Memory counts.
	Vectors, EntryVectors int
}

// Polynomial is a cost in words, such as "8·memory·n - 2·n".
type Polynomial string

// Plus adds a term, unless its coefficient is 0.
func (p Polynomial) Plus(coefficient float64, unit string) Polynomial {
	if coefficient == 0 {
		return p
	}
	sum := strings.Replace(fmt.Sprint(p, " + ", coefficient, unit), "+ -", "- ", 1)
	return Polynomial(strings.TrimPrefix(sum, " + "))
}
