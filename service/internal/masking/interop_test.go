//go:build interop

package masking

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// TestInteropLibreOffice opens masked files in LibreOffice: ours as they are, and
// the same as LibreOffice saves them, which is another writer's XML.
func TestInteropLibreOffice(t *testing.T) {
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir())
	convert := func(file, from, to string) string {
		t.Helper()
		dir := t.TempDir()
		name := filepath.Join(dir, "file."+from)
		check(t, os.WriteFile(name, []byte(file), 0o600))
		log, err := exec.CommandContext(t.Context(), "soffice", profile, "--headless", "--convert-to", to, "--outdir", filepath.Join(dir, "out"), name).CombinedOutput()
		converted, readErr := os.ReadFile(filepath.Join(dir, "out", "file."+to))
		if err != nil || readErr != nil {
			t.Fatalf("LibreOffice did not convert the %s: %v, %v\n%s", from, err, readErr, log)
		}
		return string(converted)
	}
	parts := documentParts()
	for name, sample := range parts {
		parts[name], _ = expand(sample)
	}
	for _, c := range []struct {
		file, format, flat string
		shows              []string
	}{
		{workbook(t), "xlsx", "fods", []string{"CPF [CPF] &amp; &lt;ok&gt;", "<text:p>[CNS]</text:p>", "mãe: [CPF]", "Paciente CPF_", "987654321"}},
		{office(t, "word/document.xml", parts), "docx", "fodt", []string{"doc [CPF]", " ok<", "CNS [CNS]", "987654321"}},
	} {
		for _, file := range []string{c.file, convert(c.file, c.format, c.format)} {
			output, _ := maskedOffice(t, file)
			opened := convert(output, c.format, c.flat)
			for _, want := range c.shows {
				if !strings.Contains(opened, want) {
					t.Errorf("the masked %s does not show %q", c.format, want)
				}
			}
			if found := leak.FindString(opened); found != "" {
				t.Errorf("the masked %s shows %q", c.format, found)
			}
		}
	}
	for _, c := range []struct {
		file, format string
		opts         api.FindOptions
		want         string
	}{
		{notifications(), "dbf", personal, "[NAME],,,********,mãe [CPF]"},
		{notifications(), "dbf", ruled("*=blank|dt_nasc=year|nu_cpf=pseudonym"), "80,lohryggyfxd,,"},
		{convert(register(t).String(), "xlsx", "xlsx"), "xlsx", personal, "[NAME],[CPF],[DATE],J45 [CPF],[CPF]"},
		{convert(register(t).String(), "xlsx", "xlsx"), "xlsx", ruled(allowList), "," + cpfPseudonym + ",1980,J45 [CPF],"},
	} {
		var output strings.Builder
		must(keyed(t).Mask(t.Context(), &output, strings.NewReader(c.file), api.MaskOptions{FindOptions: c.opts}))
		shown := charset.String([]byte(convert(output.String(), c.format, "csv")))
		if lower := strings.ToLower(shown); !strings.Contains(shown, c.want) || strings.Contains(lower, "xyzzy") || strings.Contains(lower, "plover") {
			t.Errorf("the masked %s shows %q, want %q", c.format, shown, c.want)
		}
	}
}
