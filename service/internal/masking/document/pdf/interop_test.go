//go:build interop

package pdf

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

// labReport has ten CPFs and two CNS on its pages, each set another way, and a CPF in
// its title and in a link.
const labReport = `<!doctype html><meta charset=utf-8><title>Laudo de 529.982.247-25</title>
<style>td,th{border:1px solid #888;padding:3px 8px}</style>
<p>Laudo<h1>Confirmação final</h1>
<p style="border:2px solid #48a;border-radius:10px">Paciente: Maria Aparecida Teste, CPF <b>529.982</b>.247-<i>25</i>
<ul><li>Glicose ≥ 92 mg/dL<li>CNS <span style="letter-spacing:6px">700000000000005</span>
<li>doc <span style="letter-spacing:3px">11144477735</span></ul>
<p style="color:white">oculto 123.456.789-09
<table><tr><th>Idade<th>CPF<th>Cidade
<tr><td>41<td align=right>123456797<td>Santos
<tr><td>7<td>390.533.<br>447-05<td>Belo Horizonte</table>
<p><table><tr><td>Sexo<td>Masculino<tr><td>CPF<td>1234567909</table>
<div style="columns:2;text-align:justify">
<p>Foi atendida no ambulatório, em bom estado geral, com o cartão número 700 0000 0000 0005, e orientada a retornar.
<p>Na segunda coluna consta o responsável, de CPF 111.444.777-35, que foi informado do resultado.</div>
<p style="transform:rotate(-30deg);width:260px;margin:60px">inclinado 529.982.247-25
<p style="writing-mode:vertical-rl">lateral 529.982.247-25
<p><a href="https://example.com/p?cpf=52998224725">resultado 529.982.247-25</a>`

var planted = regexp.MustCompile(`529\W?982|247\W25|111\W?444|123\W?456|390\.533|447-05|700\W?0000`)

type folder struct {
	*testing.T
	dir string
}

func (f folder) run(program string, args ...string) string {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), program, args...)
	cmd.Dir = f.dir
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("%s %v: %v", program, args, err)
	}
	return string(out)
}

func (f folder) write(name string, data []byte) {
	check(f, os.WriteFile(filepath.Join(f.dir, name), data, 0o600))
}

func (f folder) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	check(f, err)
	return data
}

func TestInteropOtherWriters(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write("office.html", []byte(labReport))
	f.run("soffice", "-env:UserInstallation=file://"+filepath.ToSlash(t.TempDir()), "--headless", "--convert-to", "pdf:writer_web_pdf_Export", "office.html")
	f.run("chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir="+t.TempDir(),
		"--no-pdf-header-footer", "--print-to-pdf=browser.pdf", "office.html")
	f.run("qpdf", "office.pdf", "--rotate=90", "--linearize", "--object-streams=generate", "packed.pdf")
	f.run("qpdf", "browser.pdf", "--qdf", "plain.pdf")
	f.run("qpdf", "browser.pdf", "--add-attachment", "office.html", "--", "attached.pdf")
	f.run("qpdf", "browser.pdf", "--encrypt", "", "owner", "256", "--", "open.pdf")
	f.run("qpdf", "packed.pdf", "--encrypt", "user", "owner", "256", "--", "locked.pdf")

	for name, uninspected := range map[string]string{"office.pdf": "", "browser.pdf": "", "packed.pdf": "", "plain.pdf": "", "attached.pdf": "an attachment"} {
		t.Run(name, func(t *testing.T) {
			f := folder{t, f.dir}
			if got := scan(t, f.read(name)); got.err != nil || len(got.findings) < 14 || got.uninspected != uninspected {
				t.Errorf("scan gave %d findings: %s, %q, %v", len(got.findings), got.found, got.uninspected, got.err)
			}
			masked, _ := mask(t, f.read(name))
			f.write("masked.pdf", masked)
			f.run("qpdf", "--check", "masked.pdf")
			text := f.run("pdftotext", "masked.pdf", "-")
			objects := f.run("qpdf", "--json", "masked.pdf") + f.run("qpdf", "--qdf", "--no-original-object-ids", "masked.pdf", "-")
			if leak := planted.FindString(text); leak != "" || strings.Contains(objects, "52998224725") || strings.Contains(objects, cpf) {
				t.Errorf("the masked file holds a value, such as %q", leak)
			}
			for _, want := range []string{"Confirmação final", "Glicose ≥ 92 mg/dL", "Maria Aparecida Teste, CPF [CPF]", "[CNS]", "Belo Horizonte"} {
				if !strings.Contains(text, want) {
					t.Errorf("pdftotext does not give %q", want)
				}
			}
			sizes := func(name string) string {
				return strings.Join(regexp.MustCompile(`(?m)^Page.*(size|rot):.*`).FindAllString(f.run("pdfinfo", "-l", "9", name), -1), "\n")
			}
			if sizes("masked.pdf") != sizes(name) {
				t.Errorf("the pages were\n%s\nand are\n%s", sizes(name), sizes("masked.pdf"))
			}
			if again := scan(t, masked); again.err != nil || again.found+again.uninspected != "" {
				t.Errorf("a scan of the masked file gave %+v", again)
			}
		})
	}
	for _, name := range []string{"open.pdf", "locked.pdf"} {
		if err := scan(t, f.read(name)).err; api.CodeOf(err) != api.CodeUnreadable || !strings.Contains(err.Error(), "encrypted") {
			t.Errorf("%s gave %v", name, err)
		}
	}

	for _, name := range []string{"office.pdf", "browser.pdf"} {
		unmapped := strings.ReplaceAll(f.run("qpdf", "--qdf", name, "-"), "/ToUnicode", "/NoUnicode")
		if err := scan(t, []byte(unmapped)).err; api.CodeOf(err) != api.CodeUnreadable || !strings.Contains(err.Error(), "fonts") {
			t.Errorf("%s without its maps of letters gave %v", name, err)
		}
	}

	// Cairo, asked for SVG, draws text as outlines.
	f.run("pdftocairo", "-svg", "-l", "1", "browser.pdf", "outlines.svg")
	f.run("chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir="+t.TempDir(),
		"--no-pdf-header-footer", "--print-to-pdf=outlines.pdf", "outlines.svg")
	if err := scan(t, f.read("outlines.pdf")).err; api.CodeOf(err) != api.CodeUnreadable || !strings.Contains(err.Error(), "shapes") {
		t.Errorf("a page of outlines gave %v", err)
	}
}
