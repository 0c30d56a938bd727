package eval

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// missesShown keeps a report to about two screens.
const missesShown = 20

func (r SearchReport) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%d queries, %d tools: hit@1 %.1f%%, hit@5 %.1f%%, hit@10 %.1f%%, MRR %.3f\n", r.Queries, r.Tools, 100*r.Hit1, 100*r.Hit5, 100*r.Hit10, r.MRR)
	if r.ByMeaning {
		b.WriteString("Ranked by meaning and by words; unset TOOLFOLD_EMBEDDINGS_URL to compare.\n")
	}
	if len(r.Missed) > 0 {
		fmt.Fprintf(&b, "\nNot in the first five (%d):\n", len(r.Missed))
	}
	for i, m := range r.Missed {
		if i == missesShown {
			fmt.Fprintf(&b, "and %d more; --json gives them all\n", len(r.Missed)-i)
			break
		}
		fmt.Fprintf(&b, "%s\n  want %s\n  got  %s\n", phrase.Printable(m.Text), phrase.Printable(strings.Join(m.Expect, ", ")), phrase.Printable(strings.Join(m.Got, ", ")))
	}
	return b.String()
}

// TokenTable is rows as text.
func TokenTable(rows []TokenRow) string {
	return table("tools\tarm\tfirst turn\tcumulative\tsaving\tsearches\twith their requests\tfound", rows, func(r TokenRow) string {
		return fmt.Sprintf("%d\t%s\t%s\t%s\t%.1f%%\t%.1f\t%s\t%.0f%%", r.Tools, r.Arm,
			phrase.Number(r.FirstTurn), phrase.Number(r.Cumulative), 100*r.Saving, r.Searches, phrase.Number(r.WithRequests), 100*r.Found)
	})
}

// AgentTable is rows as text, with their notes.
func AgentTable(rows []AgentRow) string {
	spread := func(i Interval, digits int) string {
		return fmt.Sprintf("%.*f ±%.*f", digits, i.Mean, digits, i.High-i.Mean)
	}
	text := table("tools\tarm\tright\twrong\tno choice\trejected\tmalformed\taccuracy\tturns\tinput tokens\toutput\tseconds", rows, func(r AgentRow) string {
		return fmt.Sprintf("%d\t%s\t%d\t%d\t%d\t%d\t%d\t%.0f%% (%.0f–%.0f)\t%s\t%s\t%s\t%s", r.Tools, r.Arm, r.Right, r.Wrong, r.NoChoice, r.Rejected, r.Malformed,
			100*r.Accuracy.Mean, 100*r.Accuracy.Low, 100*r.Accuracy.High, spread(r.Turns, 1), spread(r.InputTokens, 0), spread(r.OutputTokens, 0), spread(r.Seconds, 2))
	})
	lines := []string{text, "Turns, tokens and seconds are for one trial. Intervals are 95%, over the queries."}
	counted := false
	for _, r := range rows {
		counted = counted || r.Counted
		if r.Rejected > 0 {
			lines = append(lines, fmt.Sprintf("%s, %d tools: %s", r.Arm, r.Tools, phrase.Printable(r.Rejection)))
		}
	}
	if counted {
		lines = append(lines, "The endpoint reported no usage, so tokens were counted here.")
	}
	return strings.Join(lines, "\n") + "\n"
}

func table[Row any](heading string, rows []Row, line func(Row) string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, heading+"\t")
	for _, r := range rows {
		fmt.Fprintln(w, line(r)+"\t")
	}
	w.Flush()
	return b.String()
}
