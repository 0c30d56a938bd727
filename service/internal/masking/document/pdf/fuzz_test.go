package pdf

import (
	"bytes"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// FuzzPage holds that any content is refused, or else masked into a file that can be read.
func FuzzPage(f *testing.F) {
	f.Add(lines("CPF "+cpf, "123456797"), "/Rotate 90")
	f.Add(smallPicture+"/Span<</ActualText(a)>>BDC "+hello+"EMC "+strings.Repeat(letterShape, 3), "/CropBox[5 5 90 90]")
	f.Add("BI/W 1/H 1/CS/G/BPC 8 ID a EI BT /F 9 Tf 0 1 1 0 9 9 Tm [(52998)9(224725)]TJ ET", "/Annots[<</Subtype/Widget/FT/Tx/T(cpf)/V(1)/Rect[0 0 9 9]>>]")
	check(f, scan(f, sample{}.bytes()).err) // compiles the engine, which would be taken for a hang
	f.Fuzz(func(t *testing.T, content, page string) {
		job := newJob(t, nil)
		job.Placeholder = stream.Redact
		var masked bytes.Buffer
		err := Process(t.Context(), job, &masked, bytes.NewReader(sample{content: content, page: page}.bytes()))
		if err == nil {
			check(t, scan(t, masked.Bytes()).err)
		} else if code := api.CodeOf(err); code != api.CodeUnreadable && code != api.CodeTooLarge {
			t.Fatal(err)
		}
	})
}
