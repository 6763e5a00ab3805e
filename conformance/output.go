package conformance

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/optbench/optbench/conformance/junit"
)

// String gives the verdict, a line for each layer, and every failure in full.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s  %s\n", strings.ToUpper(string(r.Verdict())), r.title())
	for _, layer := range Layers {
		var total Result
		var names []string
		verdict := "ok"
		for _, result := range r.Results {
			if result.Layer != layer {
				continue
			}
			total.Passed, total.Undecided = total.Passed+result.Passed, total.Undecided+result.Undecided
			if result.Failure != nil {
				verdict, names = "FAIL", append(names, result.Name)
			}
		}
		if names == nil && total == (Result{}) {
			continue
		}
		if names == nil {
			names = []string{total.tally()}
		}
		fmt.Fprintf(&b, "  %-10s  %-4s  %s\n", layer, verdict, strings.Join(names, "; "))
	}
	for _, result := range r.Results {
		if result.Failure != nil {
			fmt.Fprintf(&b, "\n  %s: %s\n    %s\n", result.Layer, result.Name, strings.ReplaceAll(result.Failure.String(), "\n", "\n    "))
		}
	}
	for _, e := range r.Explanations {
		fmt.Fprintf(&b, "\n  %s\n", e)
	}
	if r.Verdict() == Undecided {
		fmt.Fprintf(&b, "  %s\n", r.Doubt)
	}
	return b.String()
}

func (r *Report) title() string {
	if r.Solver == r.Spec {
		return r.Spec
	}
	return r.Solver + " against " + r.Spec
}

func (r *Result) tally() string {
	if r.Undecided == 0 {
		return fmt.Sprintf("%d confirmed", r.Passed)
	}
	return fmt.Sprintf("%d confirmed, %d undecided", r.Passed, r.Undecided)
}

// Summary gives the place and the message in one line.
func (f *Failure) Summary() string {
	var place []string
	if f.Problem != "" {
		place = append(place, f.Problem)
	}
	if f.Iteration > 0 {
		place = append(place, fmt.Sprintf("iteration %d", f.Iteration))
	}
	if f.TraceLine > 0 {
		place = append(place, fmt.Sprintf("line %d of the trace", f.TraceLine))
	}
	message, _, _ := strings.Cut(f.Message, "\n")
	return strings.TrimPrefix(strings.Join(place, ", ")+": "+message, ": ")
}

func (f *Failure) String() string {
	lines := append([]string{f.Summary()}, strings.Split(f.Message, "\n")[1:]...)
	if f.Got != "" {
		lines = append(lines, "got   "+f.Got, "want  "+f.Want)
	}
	if f.Formula != nil {
		lines = append(lines, "by    "+f.Formula.String())
	}
	for _, input := range f.Inputs {
		lines = append(lines, "from  "+input.String())
	}
	return strings.Join(lines, "\n")
}

func (f Formula) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Text) }

// MarshalJSON adds the verdict to the report's fields.
func (r *Report) MarshalJSON() ([]byte, error) {
	type fields Report
	return json.Marshal(struct {
		Verdict Verdict `json:"verdict"`
		*fields
	}{r.Verdict(), (*fields)(r)})
}

// JUnit returns one case for each result, and a skipped one for a doubt.
func (r *Report) JUnit() junit.Suite {
	suite := junit.Suite{Name: r.title()}
	for _, result := range r.Results {
		c := junit.Case{Class: r.Solver + "." + string(result.Layer), Name: result.Name}
		if f := result.Failure; f != nil {
			c.Failure = &junit.Message{Summary: f.Summary(), Details: strings.Join(append([]string{f.String()}, r.Explanations...), "\n")}
		}
		suite.Cases = append(suite.Cases, c)
	}
	if r.Verdict() == Undecided {
		suite.Cases = append(suite.Cases, junit.Case{Class: r.Solver, Name: "enough evidence", Skipped: &junit.Message{Summary: r.Doubt}})
	}
	return suite
}
