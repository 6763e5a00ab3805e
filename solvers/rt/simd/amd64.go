//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// AVX2 reports whether kernels run as assembly. GODEBUG=cpu.avx2=off turns it off.
var AVX2 = cpu.X86.HasAVX2

// NEON belongs to arm64.
const NEON = false

var switches = []backend{{"avx2", &AVX2}}
