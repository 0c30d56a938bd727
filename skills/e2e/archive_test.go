package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

func TestAnArchiveIsWrittenWithoutItsUnreadableMember(t *testing.T) {
	t.Parallel()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range map[string]string{"a.txt": "CPF 529.982.247-25", "foto 52998224725.png": "\x89PNG"} {
		member, _ := w.Create(name) // a Buffer takes anything
		_, _ = io.WriteString(member, content)
	}
	in, out := filepath.Join(t.TempDir(), "in.zip"), filepath.Join(t.TempDir(), "out.zip")
	if err := w.Close(); err != nil || os.WriteFile(in, archive.Bytes(), 0o600) != nil {
		t.Fatal("cannot write the archive")
	}
	cmd := harness.Embedded(t).Command("sigilo", "mask", in, "-o", out)
	said, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), "left out foto [CPF].png: cannot read an image") || bytes.Count(said, []byte("\n")) != 1 {
		t.Errorf("exit code %d: %s", cmd.ProcessState.ExitCode(), said)
	}
	masked, err := zip.OpenReader(out)
	if err != nil {
		t.Fatal(err)
	}
	defer masked.Close()
	if len(masked.File) != 1 || masked.File[0].Name != "a.txt" {
		t.Errorf("the copy has %d members", len(masked.File))
	}
}
