package toolchain

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// ProgramCache returns a folder of the cache that is named by the bytes of the
// running program, for what only that very program may trust.
func ProgramCache() (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	// On Linux this is the program even if its file has since been replaced.
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable()
		if program, err = os.Open(path); err != nil {
			return "", err
		}
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "verdicts", fmt.Sprintf("%s%.12x", entryPrefix, hash.Sum(nil)))
	return dir, ensure(dir, func(string) error { return nil })
}
