package results

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SizeLimit is the size, in bytes, of the largest file that is read.
const SizeLimit = 1 << 30

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadFile is Read for a file on disk.
func ReadFile(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads any Go benchmark file, and refuses one with a non-finite value.
// The name is for messages.
func Read(r io.Reader, name string) (*File, error) {
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(r, SizeLimit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > SizeLimit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, SizeLimit>>20)
	}
	text = []byte(lineEnds.Replace(string(text)))
	f := &File{Name: name}
	if err := f.readNotes(text); err != nil {
		return nil, err
	}
	if err := f.readSeries(text); err != nil {
		return nil, err
	}
	f.attachSamples()
	return f, nil
}

func (f *File) readSeries(text []byte) error {
	known := map[[2]string]*Series{}
	reader := benchfmt.NewReader(bytes.NewReader(text), f.Name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			f.Unreadable = append(f.Unreadable, record)
		case *benchfmt.Result:
			id := [2]string{strings.TrimSpace(record.GetConfig("pkg")), record.Name.String()}
			series := known[id]
			if series == nil {
				series = &Series{Package: id[0], Name: id[1], Samples: Samples{}}
				known[id] = series
				f.Series = append(f.Series, series)
			}
			if cpu := strings.TrimSpace(record.GetConfig("cpu")); series.CPU == "" {
				series.CPU = cpu
			} else if !strings.Contains(series.CPU, cpu) {
				series.CPU += " and " + cpu
			}
			for _, v := range record.Values {
				if math.IsNaN(v.Value) || math.IsInf(v.Value, 0) {
					_, line := record.Pos()
					return fmt.Errorf("%s:%d: %s has the non-finite value %v %s", f.Name, line, series.Name, v.Value, v.Unit)
				}
				// The reader leaves the unit of a zero untidied.
				value, unit := benchunit.Tidy(v.Value, v.Unit)
				series.Samples[unit] = append(series.Samples[unit], value)
			}
		}
	}
	f.Units = reader.Units()
	return reader.Err()
}

func (f *File) attachSamples() {
	samples, threads := map[string]Samples{}, map[string]int{}
	for _, s := range f.Series {
		samples[s.Name] = s.Samples
	}
	for _, p := range f.Problems {
		threads[p.Name] = p.Threads
	}
	for _, row := range f.Rows {
		if row.Samples = samples[row.Benchmark(threads[row.Problem])]; row.Samples == nil || row.Status != OK {
			row.Samples = Samples{}
		}
	}
}
