// Package recipe names the problems of a check by the steps that make them, as in
// check:bowl:0:12,times:1e-12, so that a name is enough to make the problem again.
package recipe

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Prefix starts every name.
const Prefix = "check:"

// largestCount bounds a size in a name. The problems are dense, and those of a check far smaller.
const largestCount = 1000

// Add returns name with one more step, or the name of a first step if name is empty.
func Add(name, step string, args ...any) string {
	for _, arg := range args {
		if text := strings.Trim(fmt.Sprint(arg), "[]"); text != "" {
			step += ":" + strings.NewReplacer(" ", ":", "+", "").Replace(text)
		}
	}
	if name == "" {
		return Prefix + step
	}
	return name + "," + step
}

// Book holds the functions behind steps. Each returns a T, and takes one first unless it starts a recipe.
type Book[T any] map[string]any

// Starts reports whether name begins with one of the book's steps.
func (b Book[T]) Starts(name string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, Prefix), ",")
	first, _, _ = strings.Cut(first, ":")
	return b[first] != nil && !continues[T](reflect.TypeOf(b[first]))
}

func continues[T any](f reflect.Type) bool { return f.NumIn() > 0 && f.In(0) == reflect.TypeFor[T]() }

// Follow makes the problem of a name that the book Starts.
func (b Book[T]) Follow(name string) (made T, err error) {
	defer func() {
		// A name may have been edited, and the steps are written for numbers that fit each other.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the numbers in %s do not fit its steps", name)
		}
	}()
	var args []reflect.Value
	for step := range strings.SplitSeq(strings.TrimPrefix(name, Prefix), ",") {
		words := strings.Split(step, ":")
		f := reflect.ValueOf(b[words[0]])
		if !f.IsValid() || continues[T](f.Type()) != (args != nil) {
			return made, fmt.Errorf("%q is no step of %s; the steps are %s", words[0], name, strings.Join(slices.Sorted(maps.Keys(b)), ", "))
		}
		for _, word := range words[1:] {
			t := f.Type().In(min(len(args), f.Type().NumIn()-1))
			if t.Kind() == reflect.Slice {
				t = t.Elem()
			}
			arg, err := parse(word, t)
			if err != nil {
				return made, fmt.Errorf("in %s: %w", name, err)
			}
			args = append(args, arg)
		}
		args = f.Call(args)
	}
	made, _ = reflect.TypeAssert[T](args[0])
	return made, nil
}

func parse(word string, t reflect.Type) (reflect.Value, error) {
	var v any = word
	var err error
	switch t.Kind() {
	case reflect.Bool:
		v, err = strconv.ParseBool(word)
	case reflect.Uint64:
		v, err = strconv.ParseUint(word, 10, 64)
	case reflect.Float64:
		v, err = strconv.ParseFloat(word, 64)
	case reflect.Int:
		var count int
		if count, err = strconv.Atoi(word); err == nil && math.Abs(float64(count)) > largestCount {
			err = fmt.Errorf("%d is past the limit of %d", count, largestCount)
		}
		v = count
	}
	return reflect.ValueOf(v), err
}
