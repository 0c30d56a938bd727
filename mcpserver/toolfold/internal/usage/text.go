package usage

import (
	"fmt"
	"io"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/table"
)

// WriteText prints summaries for a terminal. Unless all is set, a server's tools
// that were never called share one row.
func WriteText(w io.Writer, summaries []Summary, all bool) error {
	var out strings.Builder
	for _, s := range summaries {
		fmt.Fprintf(&out, "%s\n%s\n\n", phrase.Printable(s.Source), phrase.Printable(s.Basis))
		if s.Servers == nil {
			continue
		}
		rows := [][]string{{"SERVER AND TOOL", "CALLS", "LAST USED", "TOKENS A TURN"}}
		add := func(indent string, l Line) {
			rows = append(rows, []string{indent + l.Name, phrase.Number(l.Calls), l.LastUsed(), phrase.Number(l.Tokens)})
		}
		for _, server := range s.Servers {
			add("", server)
			shown := server.Used()
			if all || shown == len(server.Tools)-1 {
				shown = len(server.Tools)
			}
			for _, t := range server.Tools[:shown] {
				add("  ", t)
			}
			if rest := server.Tools[shown:]; len(rest) > 0 && shown > 0 {
				sum := Line{Name: phrase.Count(len(rest), "other tool")}
				for _, t := range rest {
					sum.Tokens += t.Tokens
				}
				add("  ", sum)
			}
		}
		table.Write(&out, rows, false)
		for _, advice := range s.Advice {
			fmt.Fprintln(&out, phrase.Printable(advice))
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, strings.TrimSuffix(out.String(), "\n"))
	return err
}
