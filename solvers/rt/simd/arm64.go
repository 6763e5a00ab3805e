//go:build arm64 && !purego

package simd

// NEON reports whether kernels run as assembly.
var NEON = true

// AVX2 belongs to amd64.
const AVX2 = false

var switches = []backend{{"neon", &NEON}}
