package pdf

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
)

const cpf = "529.982.247-25"

// The tests have many pages, so they compile the engine at once.
func TestMain(m *testing.M) {
	pagesSoFar.Store(pagesToInterpret)
	m.Run()
}

// A sample is a PDF spelled out by hand, with pages of 300 by 200 points that all
// have the same content. The font /F is Helvetica, and /Im is a picture.
type sample struct {
	content                          string
	pages                            int    // by default one
	page, resources, catalog, ending string // more entries for those, and for the trailer
	xobjects, fonts                  string
	objects                          []string // numbered from 10
}

func (s sample) bytes() []byte {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + s.catalog + ">>",
		"the page tree",
		streamOf("", s.content),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
		"null", "null", "null", "null", "null",
	}, s.objects...)
	if strings.Contains(s.content+strings.Join(s.objects, ""), "/Im Do") {
		objects[4], s.xobjects = picture, s.xobjects+"/Im 5 0 R"
	}
	var kids strings.Builder
	for range cmp.Or(s.pages, 1) {
		objects = append(objects, "<</Type/Page/Parent 2 0 R/Contents 3 0 R"+s.page+">>")
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 300 200]/Resources<</Font<</F 4 0 R%s>>/XObject<<%s>>%s>>>>",
		&kids, cmp.Or(s.pages, 1), s.fonts, s.xobjects, s.resources)
	file, table := []byte("%PDF-1.7\n"), []byte("0000000000 65535 f \n")
	for i, text := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, text)
	}
	return fmt.Appendf(file, "xref\n0 %[1]d\n%[2]strailer\n<</Root 1 0 R/Size %[1]d%[3]s>>\nstartxref\n%[4]d\n%%%%EOF\n", len(objects)+1, table, s.ending, len(file))
}

var picture = streamOf("/Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8", "\x10\xF0\xF0\x10")

func streamOf(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

func formOf(content string) string {
	return streamOf("/Subtype/Form/BBox[0 0 150 20]/Resources<</Font<</F 4 0 R>>>>", content)
}

func textAt(x, y int, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", x, y, text)
}

// lines sets each text on a line of its own, from the top.
func lines(texts ...string) (content string) {
	for i, text := range texts {
		content += textAt(20, 180-13*i, text)
	}
	return content
}

type result struct {
	found       string // "part: value", joined by "; "
	findings    []api.Finding
	uninspected string
	err         error
}

func newJob(t testing.TB, kinds []api.Kind) *stream.Job {
	finder, err := find.New(api.FindOptions{Kinds: kinds})
	check(t, err)
	rules, err := column.Parse(nil, finder.Kinds())
	check(t, err)
	job := &stream.Job{Plan: rules.NewPlan()}
	job.Searcher.Finder = finder
	return job
}

func scan(t testing.TB, file []byte, kinds ...api.Kind) (r result) {
	var found []string
	job := newJob(t, kinds)
	job.Reveal, job.Emit = true, func(f api.Finding) error {
		found, r.findings = append(found, f.Part+": "+strings.Join(strings.Fields(f.Value), " ")), append(r.findings, f)
		return nil
	}
	r.err = Process(t.Context(), job, nil, bytes.NewReader(file))
	r.found, r.uninspected = strings.Join(found, "; "), strings.Join(job.Uninspected, "; ")
	return r
}

func mask(t testing.TB, file []byte) (masked []byte, uninspected string) {
	t.Helper()
	job := newJob(t, nil)
	job.Placeholder = stream.Redact
	var out bytes.Buffer
	check(t, Process(t.Context(), job, &out, bytes.NewReader(file)))
	return out.Bytes(), strings.Join(job.Uninspected, "; ")
}

// view returns the text of a file's first page, and how that page looks.
func view(t *testing.T, file []byte) (text string, picture *canvas) {
	t.Helper()
	d, err := open(t.Context(), nil, file)
	check(t, err)
	e, err := startEngine(t.Context(), d.forEngine(), 1)
	check(t, err)
	defer e.close()
	glyphs, err := e.readPage(d.pages[0], false)
	check(t, err)
	picture, err = e.render(d.pages[0])
	check(t, err)
	return strings.Join(strings.Fields(string(byRows(arrange(glyphs)).text)), " "), picture
}

func firstPage(t *testing.T, file []byte) object.Dict {
	t.Helper()
	d, err := open(t.Context(), nil, file)
	check(t, err)
	return d.pages[0].dict
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
