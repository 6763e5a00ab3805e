//go:build !amd64 || purego

package simd

// AVX2 reports whether kernels run as assembly.
const AVX2 = false
