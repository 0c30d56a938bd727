package masking

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

const wordNamespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`

func paragraph(text string) string { return `<w:p><w:r><w:t>` + text + `</w:t></w:r></w:p>` }

func tableRow(left, right string) string {
	return `<w:tr><w:tc>` + paragraph(left) + `</w:tc><w:tc>` + paragraph(right) + `</w:tc></w:tr>`
}

var documentBody = `<w:document` + wordNamespaces + `><w:body>` +
	`<w:p><w:r><w:t>doc «529.98»</w:t></w:r><w:proofErr w:type="gramEnd"/><w:r><w:rPr><w:b/></w:rPr><w:t«→ xml:space="preserve"»>«2.247-25→» ok</w:t></w:r></w:p>` +
	`<w:p><w:r><w:t>«529.982.247»</w:t>«<w:noBreakHyphen/>→»<w:t xml:space="preserve">«25→»</w:t><w:tab/><w:t>7</w:t></w:r></w:p>` +
	paragraph("CPF:") + paragraph("«12345678900»") +
	`<w:p><w:del w:id="1" w:author="«52998224725»"><w:r><w:delText>«529.982.247-25»</w:delText></w:r></w:del><w:ins w:id="2" w:author="a"><w:r><w:t>«12345678909»</w:t></w:r></w:ins></w:p>` +
	`<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>HYPERLINK "https://example.com/«529982»</w:instrText></w:r><w:r><w:instrText xml:space="preserve">«24725→»"</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>` +
	`<w:p><w:bookmarkStart w:id="3" w:name="p«52998224725→CPF_1»"/><w:bookmarkEnd w:id="3"/><w:hyperlink w:anchor="p«52998224725→CPF_1»"><w:r><w:t>link</w:t></w:r></w:hyperlink></w:p>` +
	`<w:p><w:r><w:t>«529.982»</w:t></w:r><w:r><w:pict><w:txbxContent>` + paragraph("Olá") + `</w:txbxContent></w:pict></w:r><w:r><w:t xml:space="preserve">«.247-25→»</w:t></w:r></w:p>` +
	`<w:tbl>` + tableRow("n", "CPF") + tableRow("987654321", "«123456797»") + `</w:tbl>` +
	`<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr></w:body></w:document>`

func documentParts() map[string]string {
	const types = "application/vnd.openxmlformats-officedocument.wordprocessingml."
	return map[string]string{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/>` +
			`<Override PartName="/word/document.xml" ContentType="` + types + `document.main+xml"/>` +
			`<Override PartName="/word/header1.xml" ContentType="` + types + `header+xml"/>` +
			`<Override PartName="/word/comments.xml" ContentType="` + types + `comments+xml"/></Types>`,
		"word/document.xml":            documentBody,
		"word/_rels/document.xml.rels": relationships("header", "header1.xml", "comments", "comments.xml"),
		"word/header1.xml":             `<w:hdr` + wordNamespaces + `>` + paragraph("CNS «700000000000005→[CNS]»") + `</w:hdr>`,
		"word/comments.xml":            `<w:comments` + wordNamespaces + `><w:comment w:id="0">` + paragraph("«52998224725»") + `</w:comment></w:comments>`,
		"customXml/item1.xml":          `<paciente><cpf>«123456797»</cpf></paciente>`,
		"word/media/image1.png":        "\x89PNG",
	}
}

func TestDocument(t *testing.T) {
	report := expectParts(t, "word/document.xml", documentParts())
	if want := []string{"word/media/image1.png"}; !slices.Equal(report.Uninspected, want) {
		t.Errorf("not inspected: %q, want %q", report.Uninspected, want)
	}
}

func TestDocumentAsOneXMLFile(t *testing.T) {
	input, want := expand(documentBody)
	if got, _ := masked(t, input, api.MaskOptions{}); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestReportFitsATrailer(t *testing.T) {
	parts := map[string]string{"word/document.xml": "<document/>"}
	for i := range 50 {
		parts[fmt.Sprintf("word/media/52998224725_%s%d.png", strings.Repeat("<é\n", 100), i)] = "\x89PNG"
	}
	opts := api.MaskOptions{FindOptions: api.FindOptions{Kinds: []api.Kind{api.KindAll}}}
	output, report := masked(t, office(t, "word/document.xml", parts), opts)
	text := must(json.Marshal(report))
	if len(text) > 2500 || leak.Match(text) || report.Uninspected[len(report.Uninspected)-1] != fmt.Sprintf("and %d more", 51-len(report.Uninspected)) {
		t.Errorf("got %d bytes: %s", len(text), text)
	}
	if leak.MatchString(output) {
		t.Error("a part's name still has its CPF")
	}
}
