package audit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// warningsShown keeps a large report to a screen or two.
const warningsShown = 5

// WriteText prints findings by rule, with each rule's fix once. Unless all is
// set, it shows only a rule's first few warnings; errors are never cut.
func WriteText(w io.Writer, findings []Finding, all bool) error {
	var out strings.Builder
	total := map[Severity]int{}
	for len(findings) > 0 {
		first := findings[0]
		n := slices.IndexFunc(findings, func(f Finding) bool { return f.Rule != first.Rule })
		if n < 0 {
			n = len(findings)
		}
		shown := n
		if !all && first.Severity == Warning && n > warningsShown+1 {
			shown = warningsShown
		}
		fmt.Fprintf(&out, "%s (%s)\n", first.Rule, first.Severity)
		for _, f := range findings[:shown] {
			fmt.Fprintf(&out, "  %s\n", phrase.Printable(f.Message))
			for _, change := range f.Changes {
				fmt.Fprintf(&out, "    %s\n", phrase.Printable(change))
			}
		}
		if shown < n {
			fmt.Fprintf(&out, "  and %d more, which --all shows\n", n-shown)
		}
		fmt.Fprintf(&out, "  Fix: %s.\n\n", first.Fix)
		total[first.Severity] += n
		findings = findings[n:]
	}
	fmt.Fprintf(&out, "%s, %s\n", phrase.Count(total[Error], "error"), phrase.Count(total[Warning], "warning"))
	_, err := io.WriteString(w, out.String())
	return err
}
