//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// AVX2 reports whether kernels run as assembly. GODEBUG=cpu.avx2=off turns it off.
var AVX2 = cpu.X86.HasAVX2

// AVX512 reports whether those that gain from it run twice as wide. GODEBUG=cpu.avx512f=off turns it off.
// VBMI2 marks the processors that keep their clock speed: Ice Lake, Zen 4 and later ones.
var AVX512 = AVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI2

// NEON belongs to arm64.
const NEON = false

var switches = []backend{{"avx512", &AVX512}, {"avx2", &AVX2}}
