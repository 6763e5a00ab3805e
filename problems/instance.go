// Package problems turns the description of a problem into one that a solver
// can take: a formula problem, a linear model of a data set, or a mixture.
package problems

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
)

// Request describes a problem, as the flags of "optbench solve" or an entry of
// a suite do. One of Problem, Data and Synthetic is set, except that a Problem
// that names columns may take its Data from here.
type Request struct {
	// Problem is a shipped problem's name, or the path of a YAML or SIF file.
	Problem string `json:"problem,omitempty"`
	Size    int    `json:"size,omitempty"`
	// Params sets the parameters of a SIF file or of the penalty, by name.
	Params map[string]string `json:"params,omitempty"`

	Data      string     `json:"data,omitempty"`
	Synthetic *Synthetic `json:"synthetic,omitempty"`
	Response  string     `json:"response,omitempty"`
	// Columns and Drop choose among the file's columns, as in a data.Selection.
	Columns []string `json:"columns,omitempty"`
	Drop    []string `json:"drop,omitempty"`
	// Categories lists a linear model's columns of codes. Weights and Offset each name a column of its table.
	Categories []string `json:"categories,omitempty"`
	Weights    string   `json:"weights,omitempty"`
	Offset     string   `json:"offset,omitempty"`

	// Loss is a shipped loss's name, or the path of a YAML file.
	Loss      string  `json:"loss,omitempty"`
	L1        float64 `json:"l1,omitempty"`
	L2        float64 `json:"l2,omitempty"`
	Intercept bool    `json:"intercept,omitempty"`
	// Path asks for so many L1 weights, from λmax down to L1.
	Path int `json:"path,omitempty"`

	// Lower and Upper replace a formula problem's own.
	Lower Bounds `json:"lower,omitempty"`
	Upper Bounds `json:"upper,omitempty"`

	// Penalty is a shipped penalty's name, or the path of a YAML file. It goes with neither L1 nor bounds.
	Penalty string `json:"penalty,omitempty"`
	// Groups labels each penalised unknown, or all with one number. Equal labels form a group.
	Groups []float64 `json:"groups,omitempty"`

	// Tables holds the tables, if any, from which "lower", "upper" and "groups" were read. Their names decide the order.
	Tables map[string]*data.Set `json:"-"`

	Components int `json:"components,omitempty"`

	Threads int `json:"threads,omitempty"`

	// penaltyHash identifies the penalty, once it has been made.
	penaltyHash string
}

// Synthetic describes seeded data that suits the request's loss or mixture.
type Synthetic = data.Synthetic

// Instance is a problem ready to solve. Its callbacks share buffers, so it
// serves one solve at a time.
type Instance struct {
	Name    string
	Problem *solvers.Problem
	// Start is the standard start. It is nil for a mixture, which is seeded.
	Start []float64
	// Minima are the known values of F at local minima, least first.
	Minima []float64
	// Hash identifies the spec and the data. It reads all the data, so it is found on demand.
	Hash func() string
	// Columns name the coordinates, where the data does. FirstIndex is the
	// index that the data file gives its first column.
	Columns    []string
	FirstIndex int
	// Numbers gives the file's number for each column chosen from a table, unless they are its first few, in order.
	Numbers []int
	// Indices is set when so few of a sparse file's Width columns have a cell
	// that only those are coordinates. It gives each one's place in the file, from 0.
	Indices []int32
	Width   int
	// Classes holds the file's labels for -1 and +1, under a loss for two classes, or those of each of many.
	Classes []string
	// Omitted lists the file's rows, from 0, that are left out, as in a data.Set.
	Omitted []int
	// Notes tell the user what was left out of the data.
	Notes []string
	// Model is set for a linear model. It can score an answer apart from Problem.
	Model *linear.Model
	// Prepared is set with it, and Path if one was asked for. Problem and Model then have its last weight.
	Prepared *linear.Prepared
	Path     *linear.Path
	// Reading is the part of Open's time that went to reading or making the data.
	Reading time.Duration

	// fit marks a formula that is fitted by least squares: to data, or with more residuals than unknowns.
	fit bool
	// formula is set for a formula problem or a SIF file.
	formula *formulas.Instance
}

// Scores returns the number of coordinates that each column has: one, or one for each of many classes.
func (in *Instance) Scores() int {
	if in.Model == nil {
		return 1
	}
	return in.Model.Scores()
}

// LeftOut counts the coordinates of empty columns that a linear model's solver does without.
func (in *Instance) LeftOut() int {
	if in.Model == nil {
		return 0
	}
	return (in.Width - len(in.Indices)) * in.Scores()
}

// Narrow returns the solver's part of a linear model's x that covers all the
// file's columns. It returns any other x as it is.
func (in *Instance) Narrow(x []float64) []float64 {
	if in.LeftOut() == 0 || len(x) != len(in.Start)+in.LeftOut() {
		return x
	}
	used, scores := make([]float64, 0, len(in.Start)), in.Scores()
	for _, column := range in.Indices {
		used = append(used, x[int(column)*scores:][:scores]...)
	}
	return append(used, x[in.Width*scores:]...)
}

// CoordinateName returns the name that the problem or its data gives to coordinate i.
func (in *Instance) CoordinateName(i int) string {
	if scores := in.Scores(); scores > 1 {
		return in.ColumnName(i/scores) + "[" + in.Classes[i%scores] + "]"
	}
	return in.ColumnName(i)
}

// ColumnName is CoordinateName for a column, which has a coordinate for each of many classes. The intercept is the last.
func (in *Instance) ColumnName(i int) string {
	switch {
	case in.Model != nil && i == in.Model.A.Cols:
		return "(intercept)"
	case in.Problem != nil && in.Problem.Mixture != nil:
		return fmt.Sprintf("x[%d]", i+in.FirstIndex)
	case i < len(in.Columns) && in.Columns[i] != "":
		return in.Columns[i]
	}
	return fmt.Sprintf("x[%d]", in.ColumnNumber(i))
}

// ListColumns names the first few of some columns, for a message.
func (in *Instance) ListColumns(columns []int) string {
	const mostNamed = 8
	var names []string
	for _, i := range columns[:min(len(columns), mostNamed)] {
		name := in.ColumnName(i)
		if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
			name = strconv.Quote(name)
		}
		names = append(names, name)
	}
	if more := len(columns) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// ColumnNumber returns the number that the data file gives to the solver's column i.
func (in *Instance) ColumnNumber(i int) int {
	switch {
	case i < len(in.Numbers):
		return in.Numbers[i]
	case i < len(in.Indices):
		i = int(in.Indices[i])
	}
	return i + in.FirstIndex
}

// mention is how a model or a solver, which know nothing of the file, count its columns and rows.
var mention = regexp.MustCompile(`\bcolumn (\d+) of (?:\d+|the data)|\bdata row (\d+)`)

// Explain rewrites an error that speaks of one of the solver's columns or rows with the file's number for it.
func (in *Instance) Explain(err error) error {
	if err == nil || !mention.MatchString(err.Error()) {
		return err
	}
	return errors.New(mention.ReplaceAllStringFunc(err.Error(), func(text string) string {
		numbers := mention.FindStringSubmatch(text)
		i, _ := strconv.Atoi(numbers[1] + numbers[2]) // it is a count
		if numbers[1] != "" {
			return fmt.Sprintf("column %d of the data", in.ColumnNumber(i-1))
		}
		for _, omitted := range in.Omitted {
			if omitted < i {
				i++
			}
		}
		return fmt.Sprint("data row ", i)
	}))
}
