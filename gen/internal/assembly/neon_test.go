package assembly

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each encoding, with every register in each place, must disassemble to the text beside it.
func TestEncodingsDisassemble(t *testing.T) {
	disassembler, err := exec.LookPath("aarch64-linux-gnu-objdump")
	if err != nil {
		t.Skip("install binutils-aarch64-linux-gnu")
	}
	var m arm64Machine
	for _, e := range slices.AppendSeq([]encoding{neonEqual, neonAtLeast, neonGreater, neonClear, neonNot}, maps.Values(neonEncodings)) {
		for r := range 32 {
			m.encode(e, []int{r, (r + 11) % 32, (3*r + 5) % 32}[:strings.Count(e.text, "%d")]...)
		}
	}
	var code []byte
	for _, line := range m.body {
		var word uint32
		if _, err := fmt.Sscanf(line, "\tWORD $%v", &word); err != nil {
			t.Fatal(line, err)
		}
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o600); err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command(disassembler, "-D", "-b", "binary", "-m", "aarch64", path).Output()
	found := regexp.MustCompile(`(?m):\t([0-9a-f]{8}) \t(\S+)\t(.*)$`).FindAllStringSubmatch(string(listing), -1)
	if err != nil || len(found) != len(m.body) {
		t.Fatalf("read %d of %d instructions: %v", len(found), len(m.body), err)
	}
	for i, f := range found {
		if got := fmt.Sprintf("\tWORD $0x%s // %s %s", f[1], f[2], f[3]); got != m.body[i] {
			t.Errorf("wrote %q, which is %q", m.body[i], got)
		}
	}
}
