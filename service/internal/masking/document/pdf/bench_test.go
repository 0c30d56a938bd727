package pdf

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// BenchmarkPDF works on full A4 pages, of 3,900 characters and 10 CPFs each, with the
// engine compiled. Its peers are pdftotext for scan, and pdftoppm, which only draws, for mask.
func BenchmarkPDF(b *testing.B) {
	const pages = 40
	var content strings.Builder
	for i := range 50 {
		line := "Paciente em bom estado geral, sem queixas, retorna em trinta dias com os exames."
		if i%5 == 0 {
			line = fmt.Sprintf("Atendimento %02d, CPF %s, orientado sobre a dieta e os remedios.", i, cpf)
		}
		content.WriteString(textAt(50, 790-15*i, line))
	}
	file := sample{content: content.String(), pages: pages, page: "/MediaBox[0 0 595 842]"}.bytes()
	check(b, scan(b, sample{}.bytes()).err)
	speed := func(work func()) float64 {
		start := time.Now()
		work()
		return pages / time.Since(start).Seconds()
	}
	for _, c := range []struct {
		name string
		work func()
		peer []string
	}{
		{"scan", func() { check(b, scan(b, file).err) }, []string{"pdftotext", "-", "-"}},
		{"mask", func() { mask(b, file) }, []string{"pdftoppm", "-r", "150", "-gray", "-"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				ours := speed(c.work)
				b.ReportMetric(ours, "pages/s")
				if peer := exec.CommandContext(b.Context(), c.peer[0], c.peer[1:]...); peer.Err == nil {
					peer.Stdin = bytes.NewReader(file)
					b.ReportMetric(ours/speed(func() { check(b, peer.Run()) }), "x-"+c.peer[0])
				}
			}
		})
	}
}
