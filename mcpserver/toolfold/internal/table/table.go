// Package table lays out figures for a terminal, the same way in every report.
package table

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// Write aligns the first column left and the figures right. The first may be a
// server's text, so it is made printable. With prose, the last is left as it is.
func Write(w *strings.Builder, rows [][]string, prose bool) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		indent := strings.TrimSuffix(row[0], strings.TrimLeft(row[0], " "))
		row[0] = phrase.Cut(indent+phrase.Printable(row[0]), 70)
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	widths[0] = -widths[0]
	if prose {
		widths[len(widths)-1] = 0
	}
	for _, row := range rows {
		for i, cell := range row {
			fmt.Fprintf(w, "  %*s", widths[i], cell)
		}
		w.WriteByte('\n')
	}
	w.WriteByte('\n')
}
