// Package losses finds the compiled code for a loss's name or spec file.
package losses

import "github.com/optbench/optbench/problems/linear"

// Find returns the first loss in All with the given name, or nil.
func Find(name string) *linear.Loss {
	for _, l := range All {
		if l.Name == name {
			return l
		}
	}
	return nil
}
