//go:build !(amd64 || arm64) || purego

package simd

// No kernel runs as assembly.
const AVX2, AVX512, NEON = false, false, false

var switches []backend
