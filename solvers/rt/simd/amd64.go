//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// AVX2 reports whether kernels run as assembly.
var AVX2 = cpu.X86.HasAVX2
