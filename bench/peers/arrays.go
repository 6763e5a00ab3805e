package peers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// arrays is the folder in which optbench and a peer pass raw little-endian arrays.
type arrays string

// write stores a slice of fixed-size numbers. A file never changes its length,
// so it is not truncated, which would cost more than most evaluations.
func (a arrays) write(name string, values any) error {
	file, err := os.OpenFile(filepath.Join(string(a), name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(binary.Write(file, binary.LittleEndian, values), file.Close())
}

// read returns the first n values of a file that the peer wrote.
func (a arrays) read(name string, n int) ([]float64, error) {
	file, err := os.Open(filepath.Join(string(a), name))
	if err != nil {
		return nil, fmt.Errorf("the peer did not write the array %s", name)
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, 8*int64(n)))
	if err != nil || len(raw) < 8*n {
		return nil, errors.Join(fmt.Errorf("the peer wrote %d bytes of the array %s, which needs %d", len(raw), name, 8*n), err)
	}
	values := make([]float64, n)
	_, err = binary.Decode(raw, binary.LittleEndian, values)
	return values, err
}

func (a arrays) writeMatrix(m *solvers.Matrix) error {
	if !m.Sparse() {
		return a.write("values", m.Dense)
	}
	values := m.Value
	if values == nil {
		values = slices.Repeat([]float64{1}, len(m.Index))
	}
	offsets := make([]int64, len(m.Start))
	for j, start := range m.Start {
		offsets[j] = int64(start)
	}
	return errors.Join(a.write("values", values), a.write("offsets", offsets), a.write("columns", m.Index))
}
