package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/platform/memory"
)

var hello = textAt(20, 180, "Laudo")

// formField is a text field that shows what appearance draws, or has no appearance.
func formField(name, value, appearance string) sample {
	s := sample{
		content: hello, page: "/Annots[10 0 R]", catalog: "/AcroForm<</Fields[10 0 R]/DA(/F 10 Tf 0 g)/DR<</Font<</F 4 0 R>>>>>>",
		objects: []string{"<</Subtype/Widget/FT/Tx/Rect[20 100 170 120]/T(" + name + ")/V(" + value + ")>>"},
	}
	if appearance != "" {
		s.objects = []string{strings.TrimSuffix(s.objects[0], ">>") + "/AP<</N 11 0 R>>>>", formOf(appearance)}
	}
	return s
}

func annotated(entries string, objects ...string) sample {
	return sample{content: hello, page: "/Annots[<</Rect[20 100 170 120]" + entries + ">>]", objects: objects}
}

func TestValuesAreFoundAndMasked(t *testing.T) {
	const onPage = "page 1: " + cpf
	for name, c := range map[string]struct {
		sample
		found, left string
	}{
		"plain":             {sample{content: lines("CPF " + cpf + ", fim")}, onPage, "CPF [CPF] , fim"},
		"blank page":        {sample{}, "", ""},
		"in two objects":    {sample{content: "BT /F 10 Tf 20 180 Td (529.98) Tj ET BT /F 10 Tf 50.6 180 Td (2.247-25) Tj ET"}, onPage, "[CPF]"},
		"drawn out of turn": {sample{content: "BT /F 10 Tf 50.6 180 Td (2.247-25) Tj ET " + textAt(20, 100, "fim") + textAt(20, 180, "529.98")}, onPage, "[CPF] fim"},
		"in boxes":          {sample{content: "BT /F 10 Tf 12 Tc 20 180 Td (52998224725) Tj ET"}, "page 1: 52998224725", "[CPF]"},
		"wrapped":           {sample{content: lines("portador do CPF 529.982.247-", "25 desde ontem")}, "page 1: 529.982.247- 25", "portador do CPF [CPF] desde ontem"},
		"wrapped in a column": {
			sample{content: textAt(20, 180, "doc 529.982.") + textAt(160, 180, "outra") + textAt(20, 168, "247-25 fim") + textAt(160, 168, "coluna")},
			"page 1: 529.982. 247-25", "doc [CPF] outra fim coluna",
		},
		"turned":         {sample{content: "0 1 -1 0 200 0 cm " + textAt(20, 100, "a "+cpf)}, onPage, "a [CPF]"},
		"slanted":        {sample{content: ".8 .6 -.6 .8 100 0 cm " + textAt(20, 50, "a "+cpf)}, onPage, "a [CPF]"},
		"upside down":    {sample{content: "BT /F -10 Tf 200 100 Td (" + cpf + ") Tj ET"}, onPage, "[CPF]"},
		"in a form":      {sample{content: "/X Do", xobjects: "/X 10 0 R", objects: []string{formOf(textAt(5, 5, cpf))}}, onPage, "[CPF]"},
		"invisible":      {sample{content: hello + "3 Tr " + textAt(20, 100, "oculto "+cpf)}, onPage, "Laudo"},
		"white":          {sample{content: hello + "1 g " + textAt(20, 100, "oculto "+cpf)}, onPage, "Laudo"},
		"under a bar":    {sample{content: hello + textAt(20, 100, "oculto "+cpf) + "10 90 200 30 re f"}, onPage, "Laudo"},
		"cropped out":    {sample{content: hello + textAt(20, 10, "oculto "+cpf), page: "/CropBox[0 100 300 200]"}, onPage, "Laudo"},
		"said otherwise": {sample{content: "/Span<</ActualText(nada)>>BDC " + lines(cpf) + "EMC"}, onPage, "[CPF]"},
		"hidden layer": {sample{
			content: hello + "/OC/L BDC " + textAt(20, 100, "oculto "+cpf) + "EMC", resources: "/Properties<</L 10 0 R>>",
			catalog: "/OCProperties<</OCGs[10 0 R]/D<</OFF[10 0 R]>>>>", objects: []string{"<</Type/OCG/Name(L)>>"},
		}, onPage, "Laudo"},
		"under its title": {
			sample{content: textAt(20, 180, "Guia") + textAt(120, 180, "CPF") + textAt(20, 165, "987654321") + textAt(150, 165, "123456797")},
			"page 1: 123456797", "Guia CPF 987654321 [CPF]",
		},
		"in a tight table": {
			sample{content: textAt(20, 180, "CPF do titular") + textAt(110, 180, "Cidade de origem") + textAt(57, 165, "123456797") + textAt(110, 165, "Santos")},
			"page 1: 123456797", "CPF do titular Cidade de origem [CPF] Santos",
		},
		"beside its label": {sample{content: lines("CPF", "Guia") + textAt(200, 180, "123456797") + textAt(200, 167, "987654321")}, "page 1: 123456797", "CPF [CPF] Guia 987654321"},

		"field":                    {formField("nu_cpf", "123456797", textAt(2, 5, "123456797")), "page 1: 123456797; page 1, annotations: 123456797", "Laudo [CPF]"},
		"field with no appearance": {formField("a", cpf, ""), onPage + "; page 1, annotations: " + cpf, "Laudo [CPF]"},
		"field left blank":         {formField("a", cpf, "/Tx BMC EMC"), onPage + "; page 1, annotations: " + cpf, "Laudo [CPF]"},
		"stamp":                    {annotated("/Subtype/Stamp/AP<</N 10 0 R>>", formOf(textAt(2, 5, "por "+cpf))), onPage, "Laudo por [CPF]"},
		"link":                     {annotated("/Subtype/Link/A<</S/URI/URI(https://example.com/?p=529%2E982%2E247-25)>>"), "page 1, annotations: " + cpf, "Laudo"},
		"comment in UTF-16":        {annotated("/Subtype/Text/F 2/Contents<FEFF 0035 0032 0039 0039 0038 0032 0032 0034 0037 0032 0035>"), "page 1, annotations: 52998224725", "Laudo"},
		"Info":                     {sample{content: hello, ending: "/Info<</CPF(123456797)/Title(" + cpf + ")>>"}, "metadata: 123456797; metadata: " + cpf, "Laudo"},
		"XMP":                      {sample{content: hello, catalog: "/Metadata 10 0 R", objects: []string{streamOf("", "<x><cpf>123456797</cpf></x>")}}, "metadata: 123456797", "Laudo"},
		"XFA":                      {sample{content: hello, catalog: "/AcroForm<</XFA[(datasets)10 0 R]>>", objects: []string{streamOf("", "<a>"+cpf+"</a>")}}, "form: " + cpf, "Laudo"},
		"bookmark":                 {sample{content: hello, catalog: "/Outlines<</First 10 0 R>>", objects: []string{"<</Title(" + cpf + ")/Next 10 0 R>>"}}, "bookmarks: " + cpf, "Laudo"},
		"script":                   {sample{content: hello, catalog: "/OpenAction<</S/JavaScript/JS 10 0 R>>", objects: []string{streamOf("", "a='"+cpf+"'")}}, "other objects: " + cpf, "Laudo"},
		"alternate text":           {sample{content: hello, catalog: "/StructTreeRoot<</K<</S/Figure/Alt(" + cpf + ")>>>>"}, "tags: " + cpf, "Laudo"},
		"tag in the content":       {sample{content: "/Span<</Alt(" + cpf + ")>>BDC " + hello + "EMC"}, "page 1, tags: " + cpf, "Laudo"},
		"name of a destination":    {sample{content: hello, catalog: "/Dests<</p52998224725[]>>"}, "other objects: 52998224725", "Laudo"},
		"unused object":            {sample{content: hello, objects: []string{"(" + cpf + ")"}}, "other objects: " + cpf, "Laudo"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := scan(t, c.bytes()); got.err != nil || got.found != c.found || got.uninspected != "" {
				t.Errorf("scan gave %+v, want %q", got, c.found)
			}
			masked, _ := mask(t, c.bytes())
			if text, _ := view(t, masked); text != c.left {
				t.Errorf("the masked page says %q, want %q", text, c.left)
			}
			if again := scan(t, masked); again.err != nil || again.found+again.uninspected != "" {
				t.Errorf("a scan of the masked file gave %+v", again)
			}
		})
	}
}

// The digits of Helvetica are all as wide, so nothing but their ink tells two values apart.
func TestMaskedFileDoesNotDependOnTheValue(t *testing.T) {
	for _, turn := range []string{"", "0 1 -1 0 200 0 cm ", ".8 .6 -.6 .8 100 0 cm ", "1 0 .4 1 0 0 cm ", "1 0 0 -1 0 200 cm "} {
		file := func(value string) []byte {
			return sample{content: turn + textAt(20, 60, "CPF "+value), page: "/Rotate 90/CropBox[5 7 290 190]", ending: "/Info<</Title(" + value + ")>>"}.bytes()
		}
		one, _ := mask(t, file(cpf))
		other, _ := mask(t, file("111.444.777-35"))
		if !bytes.Equal(one, other) {
			t.Errorf("with %q, the masked files of two values differ", turn)
		}
	}
}

func TestMaskedPageKeepsItsSizeAndLook(t *testing.T) {
	file := sample{content: "1 0 0 rg 200 20 50 50 re f 0 g " + lines("Laudo", cpf), page: "/Rotate -90/CropBox[5 7 290 190]/Annots[<</Subtype/Link>>]"}.bytes()
	masked, _ := mask(t, file)
	page := firstPage(t, masked)
	if size := object.Numbers(page["MediaBox"], 4); !slices.Equal(size, []float64{5, 7, 290, 190}) || page["Rotate"] != 270.0 {
		t.Errorf("the page is %v, turned by %v", size, page["Rotate"])
	}
	_, picture := view(t, masked)
	if red := picture.pixels(box{220, 40, 221, 41}).Min; fmt.Sprint(picture.At(red.X, red.Y)) != "{255 0 0 255}" {
		t.Errorf("the red square is now %v", picture.At(red.X, red.Y))
	}
	if !picture.shows([]*glyph{{ink: box{20, 180, 40, 185}}}) || !picture.shows([]*glyph{{ink: box{25, 168, 40, 172}}}) {
		t.Error("the first word or the placeholder cannot be seen")
	}
}

func TestAnyTextStaysText(t *testing.T) {
	const placeholder = `)Tj\(≥α😀é>`
	job := newJob(t, nil)
	job.Placeholder = func(dst, _ []byte, _ find.Match) ([]byte, error) { return append(dst, placeholder...), nil }
	var masked bytes.Buffer
	check(t, Process(t.Context(), job, &masked, bytes.NewReader(sample{content: lines(`ab\) Tj \(cd ` + cpf)}.bytes())))
	if text, _ := view(t, masked.Bytes()); text != "ab) Tj (cd "+placeholder {
		t.Errorf("the masked page says %q", text)
	}
}

func TestNamesAndDatesAreReadInLines(t *testing.T) {
	justified := "BT /F 10 Tf 9 Tw 20 180 Td (Atendi a Sra. Joana Pereira) Tj 0 -13 Td (dos Santos em 3 de maio de 2026.) Tj ET"
	if got := scan(t, sample{content: justified}.bytes(), api.KindPersonal); got.found != "page 1: Joana Pereira dos Santos; page 1: 3 de maio de 2026" {
		t.Errorf("got %+v", got)
	}
}

func TestNamesAreFoundByTheirTitles(t *testing.T) {
	const name = "Xqz Wvk" // which nothing else gives away
	for want, s := range map[string]sample{
		"page 1: " + name + "; page 1: Kjh Pfd": {content: lines("Idade", "41", "7", "Relatorio emitido pelo setor de exames") +
			textAt(100, 180, "Nome") + textAt(100, 167, name) + textAt(100, 154, "Kjh Pfd") + textAt(100, 128, "Glicose")},
		"page 1: Kjh Pfd":    {content: lines("Nome", "Kjh Pfd", "CPF", "Convenio") + textAt(100, 180, "Idade") + textAt(100, 154, "[CPF]")},
		"":                   {content: lines("Nome", "Sexo") + textAt(100, 180, "[NAME]") + textAt(100, 167, "Masculino"), ending: "/Info<</Producer(Maria Office)>>"},
		"page 1: 12/03/1980": {content: lines("Paciente", "-") + textAt(100, 180, "Nascimento") + textAt(100, 167, "12/03/1980")},
		"page 1: " + name:    {content: lines("Nome", name, "Glicose")},
		"page 1: " + name + "; page 1, annotations: " + name: formField("nome_mae", name, ""),
	} {
		if got := scan(t, s.bytes(), api.KindPersonal); got.found != want {
			t.Errorf("got %q, want %q", got.found, want)
		}
	}
}

func TestTitlesHoldOnLaterPages(t *testing.T) {
	file := sample{
		content: textAt(20, 180, "CPF") + textAt(120, 180, "Guia"), pages: 2,
		objects: []string{streamOf("", textAt(20, 180, "123456797")+textAt(120, 180, "987654321"))},
	}.bytes()
	file = bytes.Replace(file, []byte("12 0 obj\n<</Type/Page/Parent 2 0 R/Contents 3"), []byte("12 0 obj\n<</Type/Page/Parent 2 0 R/Contents 10"), 1)
	if got := scan(t, file); got.found != "page 2: 123456797" {
		t.Errorf("got %+v", got)
	}
}

func TestFindingsGiveTheirPage(t *testing.T) {
	got := scan(t, sample{content: lines(cpf), pages: 2}.bytes())
	if len(got.findings) != 2 || got.findings[0].Page != 1 || got.findings[1].Page != 2 || got.findings[1].Part != "page 2" {
		t.Errorf("got %+v", got)
	}
}

const (
	smallPicture = "q 50 0 0 50 20 20 cm /Im Do Q "
	fullPicture  = "q 300 0 0 200 0 0 cm /Im Do Q "
	// letterShape is an L.
	letterShape = "0 0 m 6 0 l 6 1 l 1 1 l 1 9 l 0 9 l 0 0 l f 1 0 0 1 8 0 cm "
	// unmappedFont gives its codes no meaning.
	unmappedFont = "/U<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X" +
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor<</FontName/X/Flags 4/Ascent 900/Descent -200>>>>]>>"
)

var report = lines("Hemograma", "Glicose", "Ureia", "Creatinina", "Sodio", "Potassio")

func TestWhatIsShownButNotReadIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		sample
		want string
	}{
		"picture":        {sample{content: smallPicture + hello}, "a picture on page 1"},
		"letterhead":     {sample{content: fullPicture + report}, "a picture on page 1"},
		"inline picture": {sample{content: "q 9 0 0 9 0 0 cm BI/W 2/H 1/CS/G/BPC 8 ID (\xFF EI Q " + hello}, "a picture on page 1"},
		"picture in a stamp": {
			annotated("/Subtype/Stamp/AP<</N 10 0 R>>", streamOf("/BBox[0 0 150 20]/Resources<</XObject<</Im 5 0 R>>>>", "20 0 0 20 0 0 cm /Im Do")),
			"a picture on page 1",
		},
		"outlines": {sample{content: hello + strings.Repeat(letterShape, 3)}, "a drawing on page 1"},
		"text as a pattern": {sample{
			content: hello + "/Pattern cs /P scn 0 0 150 20 re f", resources: "/Pattern<</P 10 0 R>>",
			objects: []string{streamOf("/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 150 20]/XStep 150/YStep 20", textAt(2, 5, cpf))},
		}, "a drawing on page 1"},
		"unmapped font": {sample{content: report + "BT /U 10 Tf 20 20 Td <003500320039> Tj ET", fonts: unmappedFont}, "text in an unreadable font on page 1"},
		"font with no encoding": {sample{
			content: report + "BT /U 10 Tf 20 20 Td (!#$%&) Tj ET", objects: []string{streamOf("", "")},
			fonts: "/U<</Type/Font/Subtype/TrueType/BaseFont/X/FontDescriptor<</FontFile2 10 0 R>>>>",
		}, "text in an unreadable font on page 1"},
		"unmapped bullet":   {sample{content: report + "BT /U 10 Tf 5 180 Td <0035> Tj ET", fonts: unmappedFont}, ""},
		"rules and a round": {sample{content: hello + "0 0 m 300 0 l S 9 9 50 50 re S " + strings.Repeat("5 0 m 8 0 10 2 10 5 c 10 8 8 10 5 10 c 2 10 0 8 0 5 c 0 2 2 0 5 0 c f ", 9)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			masked, uninspected := mask(t, c.bytes())
			if got := scan(t, c.bytes()); got.err != nil || got.uninspected != c.want || uninspected != c.want {
				t.Errorf("scan gave %+v and mask %q, want %q", got, uninspected, c.want)
			}
			twice, _ := mask(t, masked)
			if again := scan(t, twice); again.err != nil || (again.uninspected == "") != (c.want == "") {
				t.Errorf("a scan after masking twice gave %+v", again)
			}
		})
	}
}

func TestWhatIsHeldButNotReadIsNamed(t *testing.T) {
	revised := append(sample{content: lines(cpf)}.bytes(), "3 0 obj\n"+streamOf("", hello)+"\nendobj\ntrailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF\n"...)
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"revision":     {revised, "an earlier revision"},
		"attachment":   {annotated("/Subtype/FileAttachment/F 2/FS<</EF<</F 10 0 R>>>>", streamOf("", cpf)).bytes(), "an attachment"},
		"signature":    {sample{content: hello, objects: []string{"<</ByteRange[0 1 2 3]/Contents<3082>>>"}}.bytes(), "a digital signature"},
		"unused form":  {sample{content: hello, xobjects: "/X 10 0 R", objects: []string{formOf(lines(cpf))}}.bytes(), "content that no page shows"},
		"removed page": {sample{content: hello, objects: []string{"<</Type/Page/Contents 11 0 R>>", streamOf("", lines(cpf))}}.bytes(), "content that no page shows"},
		"hidden stamp": {annotated("/Subtype/Stamp/F 2/AP<</N 10 0 R>>", formOf(textAt(2, 5, cpf))).bytes(), "content that no page shows"},
		"thumbnail":    {sample{content: hello, page: "/Thumb 10 0 R", objects: []string{picture}}.bytes(), "content that no page shows"},
		"no size":      {sample{content: hello + "BT /F 10 Tf 0 Tz (" + cpf + ") Tj ET"}.bytes(), "content that no page shows"},
		"appended":     {append(sample{content: hello}.bytes(), cpf...), "data outside the document"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := scan(t, c.file); got.err != nil || got.uninspected != c.want {
				t.Errorf("scan gave %+v, want %q", got, c.want)
			}
			masked, uninspected := mask(t, c.file)
			if plain, _ := mask(t, sample{content: hello}.bytes()); !bytes.Equal(masked, plain) || uninspected != c.want+" (left out of the copy)" {
				t.Errorf("mask said %q, and its copy is that of the page alone: %t", uninspected, bytes.Equal(masked, plain))
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	good := sample{content: lines(cpf)}.bytes()
	masked, _ := mask(t, sample{content: report}.bytes())
	var nested []string
	for i := range 8 {
		nested = append(nested, streamOf(fmt.Sprintf("/Subtype/Form/Resources<</XObject<</X %d 0 R>>>>", 11+i), strings.Repeat("/X Do ", 20)))
	}
	bomb := object.Pack(object.Dict{}, make([]byte, maxContent))
	for name, c := range map[string]struct {
		file []byte
		code api.Code
		says string
	}{
		"scan":                  {sample{content: fullPicture}.bytes(), api.CodeUnreadable, "page 1 is a scan"},
		"scan of a card":        {sample{content: "q 100 0 0 60 9 9 cm /Im Do Q"}.bytes(), api.CodeUnreadable, "is a scan"},
		"scan with a stamp":     {sample{content: fullPicture + hello}.bytes(), api.CodeUnreadable, "is a scan"},
		"scan with OCR":         {sample{content: fullPicture + "3 Tr " + report}.bytes(), api.CodeUnreadable, "is a scan"},
		"scan over its OCR":     {sample{content: report + fullPicture}.bytes(), api.CodeUnreadable, "is a scan"},
		"masked, then changed":  {bytes.Replace(masked, []byte("%PDF-1.7"), []byte("%PDF-1.6"), 1), api.CodeUnreadable, "is a scan"},
		"scan with a seal":      {append(sample{content: fullPicture}.bytes(), regexp.MustCompile(sealPrefix+".*\n").Find(masked)...), api.CodeUnreadable, "is a scan"},
		"only outlines":         {sample{content: strings.Repeat(letterShape, 3)}.bytes(), api.CodeUnreadable, "shapes"},
		"only an unmapped font": {sample{content: "BT /U 10 Tf 20 20 Td <003500320039> Tj ET", fonts: unmappedFont}.bytes(), api.CodeUnreadable, "fonts"},
		"encrypted":             {sample{content: hello, ending: "/Encrypt<</V 1>>"}.bytes(), api.CodeUnreadable, "encrypted"},
		"dynamic XFA":           {sample{content: hello, catalog: "/NeedsRendering true"}.bytes(), api.CodeUnreadable, "XFA"},
		"cut short":             {good[:len(good)/2], api.CodeUnreadable, "damaged"},
		"content lost":          {bytes.Replace(good, []byte("/Contents 3"), []byte("/Contents 9"), 1), api.CodeUnreadable, "damaged"},
		"content garbled":       {bytes.Replace(good, []byte("<</Length"), []byte("<</Filter/FlateDecode/Length"), 1), api.CodeUnreadable, "damaged"},
		"pages in a loop":       {bytes.Replace(good, []byte("/Kids[10"), []byte("/Kids[2"), 1), api.CodeUnreadable, "damaged"},
		"too many pages":        {sample{pages: object.MaxPages + 1}.bytes(), api.CodeTooLarge, "1000 pages"},
		"too much text":         {sample{content: textAt(0, 0, strings.Repeat("a", 30_000)) + textAt(0, 50, strings.Repeat("b", 30_000))}.bytes(), api.CodeTooLarge, "characters"},
		"forms that multiply":   {sample{content: "/X Do", xobjects: "/X 10 0 R", objects: append(nested, formOf(""))}.bytes(), api.CodeTooLarge, "drawing on a page"},
		"form inside itself":    {sample{content: "/X Do", xobjects: "/X 10 0 R", objects: []string{streamOf("/Subtype/Form", "/X Do")}}.bytes(), api.CodeTooLarge, "forms inside"},
		"content that swells":   {sample{page: "/Contents 10 0 R", objects: []string{streamOf("/Filter/FlateDecode", string(bomb.Data))}}.bytes(), api.CodeTooLarge, "drawing on a page"},
	} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			err := Process(t.Context(), newJob(t, nil), &out, bytes.NewReader(c.file))
			if api.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) || out.Len() > 0 {
				t.Errorf("got %v and %d bytes, want %s with %q", err, out.Len(), c.code, c.says)
			}
		})
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestEndlessFileIsRefused(t *testing.T) {
	if err := Process(t.Context(), newJob(t, nil), nil, zeros{}); api.CodeOf(err) != api.CodeTooLarge {
		t.Errorf("got %v", err)
	}
}

func TestEngineKeepsToTheMemoryBudget(t *testing.T) {
	ctx, release := memory.NewBudget(48<<20).Open(t.Context(), "caller")
	defer release()
	job := newJob(t, nil)
	for range 3 { // each gives back what it took
		check(t, Process(ctx, job, io.Discard, bytes.NewReader(sample{content: hello}.bytes())))
	}
	poster := sample{content: hello, page: "/MediaBox[0 0 3000 3000]"}
	if err := Process(ctx, job, io.Discard, bytes.NewReader(poster.bytes())); api.CodeOf(err) != api.CodeTooLarge {
		t.Errorf("got %v", err)
	}
}

func TestFilesTakeTurnsWithinTheBudget(t *testing.T) {
	budget, file := memory.NewBudget(400<<20), sample{content: hello}.bytes()
	budget.Wait = 0
	var files sync.WaitGroup
	for i := range 12 {
		job := newJob(t, nil)
		files.Go(func() {
			ctx, release := budget.Open(t.Context(), fmt.Sprint(i))
			defer release()
			if err := Process(ctx, job, io.Discard, bytes.NewReader(file)); err != nil {
				t.Error(err)
			}
		})
	}
	files.Wait()
}

func TestEngineStopsWithItsContext(t *testing.T) {
	// Each line is dashed into millions of pieces, so the page would take hours.
	endless := sample{content: lines(cpf) + "[.01] 0 d 200 w " + strings.Repeat("0 0 m 300 200 l S ", 100_000)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := newJob(t, nil)
	job.Emit = func(api.Finding) error { time.AfterFunc(50*time.Millisecond, cancel); return nil } // drawing comes next
	if err := Process(ctx, job, io.Discard, bytes.NewReader(endless.bytes())); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
