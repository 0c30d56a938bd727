package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

func zipped(files map[string]string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, content := range files {
		member, _ := w.Create(name) // a Builder takes anything
		_, _ = io.WriteString(member, content)
	}
	_ = w.Close()
	return archive.String()
}

func TestAnArchiveIsWrittenWithoutItsUnreadableMember(t *testing.T) {
	t.Parallel()
	dir := writeFolder(t, map[string]string{"in.zip": zipped(map[string]string{"a.txt": "CPF 529.982.247-25", "foto 52998224725.png": "\x89PNG"})})
	in, out := filepath.Join(dir, "in.zip"), filepath.Join(t.TempDir(), "out.zip")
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

// onePagePDF shows a line of text.
func onePagePDF(line string) string {
	content := "BT /F 10 Tf 10 40 Td (" + line + ") Tj ET"
	file, table := "%PDF-1.7\n", "xref\n0 5\n0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 450 80]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
	} {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Root 1 0 R/Size 5>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

// oneCellDBF has one record, with one text field.
func oneCellDBF(title, value string) string {
	header, field := make([]byte, 32), make([]byte, 32)
	header[0], header[4], header[8], header[10] = 3, 1, 65, byte(1+len(value)) // version, records, and the sizes of header and record
	copy(field, title)
	field[11], field[16] = 'C', byte(len(value))
	return string(header) + string(field) + "\r " + value
}

func TestOneCommandMasksAFolderOfEveryFormat(t *testing.T) {
	t.Parallel()
	const note = "Paciente Joana Prado Lins, CPF 529.982.247-25, nascida em 03/05/1971, mora na Rua Sete, 45."
	files := map[string]string{
		"export.csv": "nome;cpf\nJoana Prado Lins;52998224725\n",
		"nota.txt":   note,
		"laudo.pdf":  onePagePDF(note),
		"sinan.dbf":  oneCellDBF("NM_PACIENT", "JOANA PRADO LINS"),
		"lote.zip":   zipped(map[string]string{"nota.txt": note}),
	}
	user, in, out := harness.Embedded(t), writeFolder(t, files), filepath.Join(t.TempDir(), "out")
	found := user.Run("", "sigilo", "scan", in, "--kinds", "personal").Stdout
	for name := range files {
		if !strings.Contains(found, name) {
			t.Errorf("nothing was found in %s:\n%s", name, found)
		}
	}
	for _, args := range [][]string{{"mask", in, "-o", out}, {"scan", "--check", out}} {
		if said, err := user.Command("sigilo", append(args, "--kinds", "personal")...).CombinedOutput(); err != nil || len(said) > 0 {
			t.Errorf("%s: %v: %s", args[0], err, said)
		}
	}
	if copies, _ := filepath.Glob(filepath.Join(out, "*")); len(copies) != len(files) {
		t.Errorf("the copy has %q", copies)
	}
}
