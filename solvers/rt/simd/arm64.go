//go:build arm64 && !purego

package simd

// NEON reports whether kernels run as assembly.
var NEON = true

// These belong to amd64.
const AVX2, AVX512 = false, false

var switches = []backend{{"neon", &NEON}}
