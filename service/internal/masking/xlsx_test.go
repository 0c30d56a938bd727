package masking

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.com/sigilo.git/sdk/api"
)

func zipped(t testing.TB, parts map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		_, err := io.WriteString(must(archive.Create(name)), parts[name])
		check(t, err)
	}
	check(t, archive.Close())
	return out.String()
}

func unzipped(file string) map[string]string {
	parts := map[string]string{}
	for _, f := range must(zip.NewReader(strings.NewReader(file), int64(len(file)))).File {
		parts[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return parts
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func wellFormed(text string) bool {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if d, ok := token.(xml.Directive); ok && !strings.HasPrefix(string(d), "DOCTYPE ") {
			return false // encoding/xml takes any <!…>, and XML does not
		}
	}
}

var leak = regexp.MustCompile(`529\D?982|700000000000005|7\.0+5E|123456797`)

// maskedOffice masks a file, and checks what must hold for every one.
func maskedOffice(t *testing.T, file string) (string, api.Report) {
	t.Helper()
	output, report := masked(t, file, api.MaskOptions{})
	for name, text := range unzipped(output) {
		if leak.MatchString(name + text) {
			t.Errorf("%s still has %q", name, leak.FindString(name+text))
		}
		if path.Ext(name) != ".png" && !wellFormed(text) {
			t.Errorf("%s is no longer XML: %s", name, text)
		}
	}
	if again, report := masked(t, output, api.MaskOptions{}); again != output || total(report) != 0 {
		t.Errorf("masking again found %v", scanned(t, output, api.FindOptions{}))
	}
	if found := len(scanned(t, file, api.FindOptions{})); found != total(report) {
		t.Errorf("scanning found %d, and masking %d", found, total(report))
	}
	return output, report
}

// workbook has an identifier in each place where a workbook keeps text.
func workbook(t testing.TB) string {
	f := excelize.NewFile()
	const sheet, other = "Sheet1", "Paciente 529.982.247-25"
	layout := `000\.000\.000\-00`
	padded := must(f.NewStyle(&excelize.Style{CustomNumFmt: &layout}))
	must(f.NewSheet(other))
	must(f.NewSheet("Resumo"))
	check(t,
		f.SetSheetRow(sheet, "A1", &[]any{"Relatório"}),
		f.SetSheetRow(sheet, "A3", &[]any{"nome", "CPF", "doc", "idade", "obs"}),
		f.SetSheetRow(sheet, "A4", &[]any{"Ana", 123456797, 700000000000005, 40, "CPF 529.982.247-25 & <ok>"}),
		f.SetSheetRow(sheet, "A5", &[]any{"Bia", "123456797", 123456797, 41}),
		f.SetSheetRow(sheet, "A6", &[]any{"Cid", "987654321", "987654321", 42}),
		f.SetCellStyle(sheet, "C5", "C5", padded),
		f.SetCellRichText(sheet, "E5", []excelize.RichTextRun{{Text: "doc 529.982", Font: &excelize.Font{Bold: true}}, {Text: ".247-25 ok"}}),
		f.SetCellValue(other, "A1", 7),
		f.SetCellFormula(other, "A2", `IF(A1=52998224725,"529.982.247-25",TEXT(A1,"000.000.000-00"))`),
		f.SetCellFormula("Resumo", "A1", `'`+other+`'!A1*2`),
		f.SetDefinedName(&excelize.DefinedName{Name: "cpf_52998224725", RefersTo: `'` + other + `'!$A$1`}),
		f.AddComment(sheet, excelize.Comment{Cell: "A4", Author: "52998224725", Text: "mãe: 529.982.247-25"}),
		f.SetCellHyperLink(sheet, "A5", "https://example.com/?q=cpf%2052998224725", "External"),
		f.SetHeaderFooter(sheet, &excelize.HeaderFooterOptions{OddFooter: "&L&K00000052998224725"}),
		f.SetDocProps(&excelize.DocProperties{Title: "529.982.247-25"}),
		f.SetCustomProps(excelize.CustomProperty{Name: "CPF", Value: "123456797"}),
		f.AddShape(sheet, &excelize.Shape{Cell: "G2", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "529.982.247-25"}}}),
		f.AddChart(sheet, "G9", &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{
			Name: "529.982.247-25", Categories: "Sheet1!$B$4:$B$5", Values: "Sheet1!$D$4:$D$5",
		}}}),
		f.AddPivotTable(&excelize.PivotTableOptions{
			DataRange: "Sheet1!A3:D6", PivotTableRange: "Resumo!C1:F9",
			Rows: []excelize.PivotTableField{{Data: "CPF"}}, Data: []excelize.PivotTableField{{Data: "idade"}},
		}),
	)
	return must(f.WriteToBuffer()).String()
}

func TestWorkbook(t *testing.T) {
	input := workbook(t)
	output, report := maskedOffice(t, input)
	if report.Uninspected != nil {
		t.Errorf("not inspected: %v", report.Uninspected)
	}
	f := must(excelize.OpenReader(strings.NewReader(output)))
	want := [][]string{
		{"Ana", "[CPF]", "[CNS]", "40", "CPF [CPF] & <ok>"},
		{"Bia", "[CPF]", "[CPF]", "41", "doc [CPF] ok"},
		{"Cid", "[CPF]", "987654321", "42"},
	}
	if got := must(f.GetRows("Sheet1"))[3:]; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if got := must(f.CalcCellValue("Resumo", "A1")); got != "14" {
		t.Errorf("a reference to the renamed sheet gives %q, want 14", got)
	}
	if got, want := must(f.GetCellFormula(f.GetSheetName(1), "A2")), `IF(A1="[CPF]","[CPF]",TEXT(A1,"000.000.000-00"))`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if before, after := unzipped(input), unzipped(output); before["xl/styles.xml"] != after["xl/styles.xml"] || len(before) != len(after) {
		t.Error("a part without findings changed")
	}

	var parts []string
	for _, finding := range scanned(t, input, api.FindOptions{}) {
		parts = append(parts, finding.Part)
		if finding.Position != nil {
			t.Errorf("%s has a position", finding.Part)
		}
	}
	want[0] = []string{"Sheet1!B4", "Sheet1!C4", "Sheet1!E4", "Sheet1!B5", "Sheet1!C5", "Sheet1!E5", "Sheet1!B6"}
	if !slices.Equal(parts[:7], want[0]) || !slices.Contains(parts, "Paciente [CPF]!A2") {
		t.Errorf("got parts %q", parts)
	}
}

// office returns a file with the given main part and others.
func office(t testing.TB, main string, parts map[string]string) string {
	parts["_rels/.rels"] = relationships("officeDocument", main)
	return zipped(t, parts)
}

func relationships(rolesAndTargets ...string) string {
	var list strings.Builder
	for pair := range slices.Chunk(rolesAndTargets, 2) {
		list.WriteString(`<Relationship Id="` + pair[0] + `" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/` + pair[0] + `" Target="` + pair[1] + `"/>`)
	}
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + list.String() + `</Relationships>`
}

func bookParts(sheet, sharedStrings string) map[string]string {
	return map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relationships("worksheet", "/xl/s.xml", "sharedStrings", "strings.xml"),
		"xl/s.xml":                   sheet,
		"xl/strings.xml":             sharedStrings,
	}
}

// expectParts checks parts that are marked as the samples are.
func expectParts(t *testing.T, main string, parts map[string]string) api.Report {
	t.Helper()
	input, want := map[string]string{}, map[string]string{}
	for name, sample := range parts {
		input[name], want[name] = expand(sample)
	}
	output, report := maskedOffice(t, office(t, main, input))
	got := unzipped(output)
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s:\n got %s\nwant %s", name, got[name], want[name])
		}
	}
	return report
}

const (
	// Other writers use prefixes and inline strings, and leave references out.
	otherSheet = `<x:worksheet><x:sheetData>` +
		`<x:row><x:c t="inlineStr"><x:is><x:t>cpf</x:t></x:is></x:c></x:row>` +
		`<x:row><x:c t="inlineStr"><x:is><x:t>«123456797»</x:t></x:is></x:c><x:c t="«n→str»"><x:v>«7.00000000000005E+14→[CNS]»</x:v></x:c></x:row>` +
		`<x:row><x:c«→ t="str"» r="A3"><x:f>«123456797→"[CPF]"»</x:f><x:v>«123456797»</x:v></x:c><x:c r="B3"><x:v>0.52998</x:v></x:c></x:row>` +
		`</x:sheetData><x:autoFilter><x:filter val="«123456797»"/></x:autoFilter></x:worksheet>`
	unusedString = `<sst><si><t>«529.982.247-25»</t></si><si><t>«529.982._x000D_&#10;247-25→[CPF]_x000D_&#10;»</t></si></sst>`
)

func TestWorkbookCaches(t *testing.T) {
	parts := bookParts(otherSheet, unusedString)
	maps.Copy(parts, map[string]string{
		"xl/persons/person.xml": `<personList><person displayName="«52998224725»"/></personList>`,
		"xl/externalLinks/externalLink1.xml": `<externalLink><sheetData><row r="1"><cell r="B1" t="str"><v>CPF</v></cell></row>` +
			`<row r="2"><cell r="A2"><v>987654321</v></cell><cell«→ t="str"» r="B2"><v>«123456797»</v></cell></row></sheetData></externalLink>`,
		"xl/charts/chart1.xml": `<c:chart><c:numCache><c:pt><c:v>«123456797→0»</c:v></c:pt></c:numCache>` +
			`<c:strCache><c:pt><c:v>«52998224725»</c:v></c:pt></c:strCache><c:axId val="12345678909"/></c:chart>`,
		"xl/pivotCache/pivotCacheDefinition1.xml": `<pivotCacheDefinition><cacheField name="n"/><cacheField name="CPF"><sharedItems maxValue="«52998224725→0»">` +
			`<n v="«987654321→-1»"/><s v="«529.982.247-25→[CPF] #2»"/><s v="«111.222.333-00→[CPF] #3»"/></sharedItems></cacheField></pivotCacheDefinition>`,
		"xl/pivotCache/_rels/pivotCacheDefinition1.xml.rels": relationships("pivotCacheRecords", "pivotCacheRecords1.xml"),
		"xl/pivotCache/pivotCacheRecords1.xml":               `<pivotCacheRecords>` + strings.Repeat(`<r><n v="987654321"/><n v="«987654321→0»"/></r>`, 2) + `</pivotCacheRecords>`,
	})
	expectParts(t, "xl/workbook.xml", parts)
}

func TestOfficeRefusals(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(io.WriteString(must(archive.Create("_rels/.rels")), relationships("officeDocument", "word/document.xml")))
	must(archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 30}))
	check(t, archive.Close())

	table := bookParts("<worksheet/>", "<sst/>")
	table["xl/tables/table1.xml"] = `<table><tableColumn name="52998224725"/><tableColumn name="12345678909"/></table>`
	book := workbook(t)
	at := strings.Index(book, "xl/sharedStrings.xml") + 40

	for name, c := range map[string]struct {
		input string
		code  api.Code
	}{
		"too large unpacked":  {bomb.String(), api.CodeTooLarge},
		"slides":              {office(t, "ppt/presentation.xml", map[string]string{"ppt/presentation.xml": "<p/>"}), api.CodeUnreadable},
		"a binary workbook":   {office(t, "xl/workbook.bin", map[string]string{"xl/workbook.bin": "1"}), api.CodeUnreadable},
		"a damaged part":      {book[:at] + "damage" + book[at+6:], api.CodeUnreadable},
		"columns of one name": {office(t, "xl/workbook.xml", table), api.CodeUnreadable},
	} {
		var out bytes.Buffer
		if _, err := (Masker{}).Mask(t.Context(), &out, strings.NewReader(c.input), api.MaskOptions{}); api.CodeOf(err) != c.code || out.Len() > 0 {
			t.Errorf("%s: got %v and %d bytes, want %s and none", name, err, out.Len(), c.code)
		}
	}
}
