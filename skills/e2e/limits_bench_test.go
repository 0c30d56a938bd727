package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// largeDocument returns a DOCX file with 10 MB of text and a picture of 90 MB.
func largeDocument(b *testing.B) []byte {
	const schemas = "http://schemas.openxmlformats.org/"
	paragraph := "<w:p><w:r><w:t>" + sentence + "</w:t></w:r></w:p>"
	parts := []struct {
		name    string
		content io.Reader
	}{
		{"_rels/.rels", strings.NewReader(`<Relationships><Relationship Id="r" Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`)},
		{"word/document.xml", strings.NewReader(`<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + strings.Repeat(paragraph, 10e6/len(paragraph)) + "</w:body></w:document>")},
		{"word/media/image1.png", io.LimitReader(rand.NewChaCha8([32]byte{}), 90e6)},
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: part.name}) // a Buffer cannot fail
		_, _ = io.Copy(w, part.content)
	}
	if err := archive.Close(); err != nil {
		b.Fatal(err)
	}
	return file.Bytes()
}

// BenchmarkFiftyOfficeFiles masks fifty documents of 100 MB at once, from one caller
// and from fifty, while the first of them also masks a sentence again and again.
// It reports the service's peak memory as a share of its bound.
func BenchmarkFiftyOfficeFiles(b *testing.B) {
	const files, boundMB = 50, 1024
	document := largeDocument(b)
	for _, callers := range []int{1, files} {
		b.Run(fmt.Sprint(callers, "-callers"), func(b *testing.B) {
			service := harness.Embedded(b).Serve()
			var users []*harness.User
			for i := range callers {
				users = append(users, service.User(fmt.Sprint("user", i), api.ScopeRead))
			}
			var group sync.WaitGroup
			var masked, ended atomic.Int64
			start := time.Now()
			for i := range files {
				reader, _ := users[i%callers].Clients()
				group.Go(func() {
					defer ended.Add(1)
					if _, err := reader.Mask(b.Context(), io.Discard, bytes.NewReader(document), api.MaskOptions{}); err == nil {
						masked.Add(1)
					} else if api.CodeOf(err) != api.CodeUnavailable || !strings.Contains(err.Error(), "SIGILO_MEMORY_MB") {
						b.Error(err)
					}
				})
			}
			var small []time.Duration
			for reader, _ := users[0].Clients(); ended.Load() < files; time.Sleep(50 * time.Millisecond) {
				sent := time.Now()
				once := io.MultiReader(strings.NewReader(sentence)) // which the SDK cannot send again
				if _, err := reader.Mask(b.Context(), io.Discard, once, api.MaskOptions{}); err != nil {
					b.Error(err)
				}
				small = append(small, time.Since(sent))
			}
			group.Wait()
			slices.Sort(small)
			b.ReportMetric(time.Since(start).Seconds(), "s")
			b.ReportMetric(float64(masked.Load()), "masked")
			b.ReportMetric(service.PeakMemory(), "peak-MB")
			b.ReportMetric(service.PeakMemory()/boundMB, "peak/bound")
			b.ReportMetric(small[len(small)/2].Seconds()*1e3, "small-median-ms")
			b.ReportMetric(small[len(small)-1].Seconds()*1e3, "small-worst-ms")
		})
	}
}
