package problems

import "fmt"

func openFormula(r Request) (*Instance, error) {
	return nil, fmt.Errorf("the problem %s is not compiled into this program", r.Problem)
}
