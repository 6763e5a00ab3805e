package spec

import "embed"

// ProblemFiles holds the shipped problems, as problems/NAME.yaml. Package problem reads them.
//
//go:embed problems/*.yaml
var ProblemFiles embed.FS
