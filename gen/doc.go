// Package gen compiles a solver spec into a Go package with portable and AVX2
// kernels. docs/compiler.md describes the passes.
package gen

//go:generate go run ./generate
