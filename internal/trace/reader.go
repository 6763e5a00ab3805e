package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the most bytes that a line may have.
const MaxLine = 512 << 20

// Error is a fault in a trace's text, as opposed to one in its solver.
type Error struct {
	Line int
	Err  error
}

// Missing is the Err of a record that lacks a field which the spec needs.
type Missing struct {
	Field string
	error
}

// Lacks is Errorf for such a record.
func (r *Record) Lacks(field, format string, args ...any) error {
	return &Error{r.Line, Missing{field, fmt.Errorf(format, args...)}}
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Errorf reports a fault in the record's line.
func (r *Record) Errorf(format string, args ...any) error {
	return &Error{r.Line, fmt.Errorf(format, args...)}
}

// Read yields a trace's records, and holds one line in memory at a time. An
// error, always an *Error, is the last thing that it yields.
func Read(r io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, MaxLine)
		line, n, before := 0, 0, map[string][]float64{}
		for lines.Scan() {
			line++
			text := bytes.TrimSpace(lines.Bytes())
			if len(text) == 0 {
				continue
			}
			rec, err := parse(text, n)
			if err == nil {
				err = rec.takeUnchanged(before)
			}
			if err != nil {
				yield(nil, &Error{line, err})
				return
			}
			rec.Line, n = line, len(rec.X)
			for _, name := range matrices {
				before[name] = rec.Extra[name]
			}
			if !yield(rec, nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(nil, &Error{line + 1, fmt.Errorf("the line is longer than %d MiB", MaxLine>>20)})
		case err != nil:
			yield(nil, &Error{line + 1, err})
		case n == 0:
			yield(nil, &Error{1, errors.New("the trace is empty")})
		}
	}
}

// object keeps names apart that differ in case, such as f and F, as a struct would not.
type object map[string]json.RawMessage

var nonFiniteWord = regexp.MustCompile(`(?i)[\[,:]\s*[-+]?(nan|inf|infinity)\s*[\],}]`)

// parse reads a line whose vectors have n elements, or any one length if n is 0.
func parse(text []byte, n int) (*Record, error) {
	var fields object
	if n == 0 {
		text = withoutInfinities(text)
	}
	if bytes.Contains(text, []byte(`"trials"`)) {
		text = trialsField.ReplaceAllFunc(text, func(trials []byte) []byte { return notFinite.ReplaceAll(trials, []byte("null")) })
	}
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, explain(text, err)
	}
	if raw, ok := fields["format"]; ok {
		if v, err := numbers(raw); err != nil || len(v) != 1 || v[0] != Format {
			return nil, fmt.Errorf("the trace has format %.20s, and this optbench reads format %d", raw, Format)
		}
	}
	stage, err := fields.stage()
	if err != nil {
		return nil, err
	}
	attempt := fields.attempt()
	if attempt != nil {
		n = 0
	}
	point, err := fields.point(cmp.Or(len(stage.Coordinates), n))
	if err != nil {
		return nil, err
	}
	rec := &Record{Point: point, Stage: stage.Coordinates, Anew: stage.Anew, Attempt: attempt, Extra: map[string][]float64{}}
	for name, raw := range fields {
		switch name {
		case "x", "f", "g", "format", "trials":
		case "restarted":
			if json.Unmarshal(raw, &rec.Restarted) != nil {
				return nil, errors.New(`"restarted" must be true or false`)
			}
		case "penalty":
			// A number there is its writer's own business.
			if raw[0] == '{' && (json.Unmarshal(raw, &rec.Penalty) != nil || rec.Penalty.Name == "") {
				return nil, errors.New(`"penalty" needs a "name", and may have "params" by name and a list of "groups"`)
			}
		case "lower", "upper":
			if v, err := bounds(name, raw); err == nil {
				rec.Extra[name] = v
			}
		case "probes":
			if rec.Probes, err = probes(raw, len(rec.X)); err != nil {
				return nil, fmt.Errorf(`in "probes": %w`, err)
			}
		default:
			// Other fields are their writer's own business, unless a check asks for them.
			if v, err := numbers(raw); err == nil {
				rec.Extra[name] = v
			} else if string(raw) == same && slices.Contains(matrices, name) {
				rec.Unchanged = append(rec.Unchanged, name)
			}
		}
	}
	if err := rec.addTrials(fields["trials"]); err != nil {
		return nil, fmt.Errorf(`in "trials": %w`, err)
	}
	return rec, nil
}

func explain(text []byte, err error) error {
	if word := nonFiniteWord.FindSubmatch(text); word != nil {
		return fmt.Errorf("%s is not a finite number", word[1])
	}
	if text[0] != '{' {
		return errors.New(`want one JSON object on each line, such as {"x": [1, 2], "f": 1.5, "g": [3, 4]}`)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.HasPrefix(syntax.Error(), "unexpected end") {
		return errors.New("the line is cut off before the end of its object")
	}
	return fmt.Errorf("malformed JSON, or not one object on each line: %w", err)
}

func probes(raw json.RawMessage, n int) ([]Point, error) {
	var objects []object
	if json.Unmarshal(raw, &objects) != nil {
		return nil, errors.New("want an array of objects")
	}
	points := make([]Point, len(objects))
	for i, o := range objects {
		var err error
		if points[i], err = o.point(n); err != nil {
			return nil, err
		}
	}
	return points, nil
}

func (o object) point(n int) (p Point, err error) {
	if p.X, err = o.field("x", n); err != nil {
		return p, err
	}
	f, err := o.field("f", 1)
	if err != nil {
		return p, err
	}
	p.F = f[0]
	if _, ok := o["g"]; ok {
		p.G, err = o.field("g", len(p.X))
	}
	return p, err
}

func (o object) field(name string, n int) ([]float64, error) {
	raw, ok := o[name]
	if !ok {
		return nil, fmt.Errorf("%q is missing", name)
	}
	v, err := numbers(raw)
	switch {
	case err != nil:
		return nil, fmt.Errorf("in %q: %w", name, err)
	case len(v) == 0:
		return nil, fmt.Errorf("%q is empty", name)
	case n > 0 && len(v) != n:
		return nil, fmt.Errorf("%q has %d numbers, not %d", name, len(v), n)
	}
	return v, nil
}

// numbers flattens valid JSON that is a number, or arrays of numbers. Decoding
// into a []float64 would read null, which is how many writers print NaN, as 0.
func numbers(raw json.RawMessage) ([]float64, error) {
	var values []float64
	for word := range bytes.FieldsFuncSeq(raw, func(r rune) bool { return r == '[' || r == ']' || r == ',' || r <= ' ' }) {
		v, err := strconv.ParseFloat(string(word), 64)
		if err != nil {
			return nil, fmt.Errorf("%.30s is not a finite number", word)
		}
		values = append(values, v)
	}
	return values, nil
}
