//go:build !darwin

package checkout

func clone(_, _ string) bool { return false }
