// Package optbench holds the module's own sources, so that an installed
// program can rebuild itself with a user's specs, and needs no checkout.
// The library is in the folders below: start with solvers.
package optbench

import "embed"

// Sources is all that "go build ./cmd/optbench" reads.
//
//go:embed go.mod go.sum sources.go bench cmd conformance gen internal problems solvers spec
var Sources embed.FS
