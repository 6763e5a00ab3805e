package spec

import "embed"

// ProblemFiles holds the shipped problems, as problems/NAME.yaml, and NIST's models in problems/nist. Package problem reads them.
//
//go:embed problems/*.yaml problems/nist/*.yaml
var ProblemFiles embed.FS
