package ident

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

// BenchmarkVectors checks Validate against values from other validators' tests.
// Their file has a header, then a kind, a value and a verdict on each line.
func BenchmarkVectors(b *testing.B) {
	folder := os.Getenv("BENCH_DATA")
	if folder == "" {
		b.Skip("needs identifiers/vectors.tsv in the folder that BENCH_DATA names")
	}
	data, err := os.ReadFile(filepath.Join(folder, "identifiers", "vectors.tsv"))
	if err != nil {
		b.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	agreed := 0
	for b.Loop() {
		agreed = 0
		for i, row := range rows {
			cells := strings.Split(row, "\t")
			if v := Validate(cells[1], api.Kind(cells[0])); v.Valid == (cells[2] == "valid") {
				agreed++
			} else {
				b.Errorf("line %d: got %+v, want %s", i+2, v, cells[2])
			}
		}
	}
	b.ReportMetric(float64(len(rows)), "vectors")
	b.ReportMetric(float64(agreed), "agreed")
}
