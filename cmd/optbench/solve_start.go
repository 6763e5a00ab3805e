package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// parseStart returns the point that --start gives, or else the standard one,
// which is nil when only the solver knows its length.
func parseStart(text string, standard []float64) ([]float64, error) {
	if text == "" {
		return standard, nil
	}
	x, err := parseNumbers(text)
	if err == nil && len(x) == 1 && standard != nil {
		return slices.Repeat(x, len(standard)), nil
	}
	if err != nil {
		content, unread := os.ReadFile(text)
		if errors.Is(unread, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w, and there is no such file", err)
		} else if unread != nil {
			return nil, unread
		}
		if x, err = parseStartFile(strings.TrimPrefix(string(content), "\ufeff")); err != nil {
			return nil, fmt.Errorf("%s: %w", text, err)
		}
	}
	if standard != nil && len(x) != len(standard) {
		return nil, fmt.Errorf("it has %d numbers, but the problem has %d unknowns", len(x), len(standard))
	}
	return x, nil
}

// parseStartFile reads a list of numbers, or the x of a JSON object.
func parseStartFile(content string) ([]float64, error) {
	if !strings.HasPrefix(strings.TrimSpace(content), "{") {
		return parseNumbers(content)
	}
	var answer struct{ X json.RawMessage }
	if err := json.Unmarshal([]byte(content), &answer); err != nil {
		return nil, err
	}
	if answer.X == nil {
		return nil, errors.New(`the object has no "x"`)
	}
	return parseNumbers(string(answer.X))
}

// parseNumbers reads numbers with commas or blanks between, and perhaps brackets around.
func parseNumbers(text string) (x []float64, err error) {
	for cell := range strings.SplitSeq(strings.Trim(strings.TrimSpace(text), "[]()"), ",") {
		words := strings.Fields(cell)
		if len(words) == 0 {
			return nil, errors.New("a number is missing")
		}
		for _, word := range words {
			v, err := strconv.ParseFloat(word, 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("%.40q is not a finite number", word)
			}
			x = append(x, v)
		}
	}
	return x, nil
}
