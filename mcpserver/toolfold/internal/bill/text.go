package bill

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// WriteText prints bills for a terminal.
func WriteText(w io.Writer, bills []*Bill) error {
	var out strings.Builder
	for _, b := range bills {
		b.writeTools(&out)
		b.writeSkills(&out)
	}
	fmt.Fprintln(&out, limits(bills[0].Encoding))
	_, err := io.WriteString(w, out.String())
	return err
}

func limits(encoding string) string {
	return "Counted in " + encoding + ", which only estimates any one model's bill; search results and the shell's own tool are not counted."
}

func (b *Bill) writeTools(w *strings.Builder) {
	if b.Tools == 0 && len(b.notes()) == 0 && len(b.Skills) > 0 {
		return
	}
	fmt.Fprintf(w, "%s: %s on every turn, %s of a %s-token context\n", catalog.Printable(b.Source),
		phrase.Count(b.Tokens, "token"), phrase.Percent(b.Tokens, b.Context), phrase.Number(b.Context))
	for _, note := range b.notes() {
		fmt.Fprintln(w, catalog.Printable(note))
	}
	fmt.Fprintln(w)
	if b.Tools == 0 {
		return
	}

	rows := [][]string{{"SERVER", "TOOLS", "TOKENS", "WASTE", "SHARE"}}
	for _, s := range b.Servers {
		rows = append(rows, []string{s.Name, phrase.Number(s.Tools), phrase.Number(s.Tokens), phrase.Number(s.Tokens - s.LeanTokens), phrase.Percent(s.Tokens, b.Tokens)})
	}
	if len(b.Servers) > 1 {
		rows = append(rows, []string{"total", phrase.Number(b.Tools), phrase.Number(b.Tokens), phrase.Number(b.Tokens - b.LeanTokens), "100%"})
	}
	writeTable(w, rows, false)

	rows = [][]string{{"COSTLIEST TOOL", "TOKENS"}}
	for _, t := range b.Costliest[:min(len(b.Costliest), 5)] {
		rows = append(rows, []string{t.ID, phrase.Number(t.Tokens)})
	}
	writeTable(w, rows, false)

	rows = [][]string{{"ROUTE", "A TURN", strings.ToUpper(phrase.Count(b.Turns, "turn")), "COST", "CACHED", "THE MODEL SEES"}}
	for _, r := range b.routes() {
		rows = append(rows, []string{r.Name, phrase.Number(r.Tokens), phrase.Number(r.Tokens * b.Turns), money(r.Cost), money(r.CachedCost), r.Holds})
	}
	writeTable(w, rows, true)
	if waste := b.Tokens - b.LeanTokens; waste > 0 {
		fmt.Fprintf(w, "Waste is title, $schema and unused $defs, which tell a model nothing: without it, %s.\n", phrase.Count(b.LeanTokens, "token"))
	}
	fmt.Fprintf(w, "Costs are at $%g a million tokens. A prompt cache lowers the cost, not the context used.\n\n", b.Price)
}

// notes says what the total assumes and leaves out, and how old it is.
func (b *Bill) notes() []string {
	var notes []string
	if len(b.Missing) > 0 {
		notes = append(notes, "Incomplete: the total lacks "+strings.Join(b.Missing, ", ")+".")
	}
	switch {
	case b.Tools == 0:
	case b.Source == config.OwnName:
		notes = append(notes, fmt.Sprintf("That is without the gateway: through toolfold serve, the same tools take %s.", phrase.Number(b.Routes.Search)))
	case b.Source == "claude-code":
		notes = append(notes, fmt.Sprintf("That is with every definition loaded. By default Claude Code defers them, and the names take %s.", phrase.Number(b.Routes.Deferred)))
	}
	if b.viaGateway {
		notes = append(notes, "It also runs toolfold's gateway, which costs its mode's route in the bill of toolfold.json.")
	}
	if b.InstructionTokens > 0 {
		notes = append(notes, fmt.Sprintf("The servers' instructions add %s, in a client that sends them.", phrase.Count(b.InstructionTokens, "token")))
	}
	if b.InactiveTokens > 0 {
		notes = append(notes, fmt.Sprintf("Of the total, %s go to tools that are not active in the lock.", phrase.Count(b.InactiveTokens, "token")))
	}
	if age := phrase.Ago(b.oldest); !b.oldest.IsZero() && age != "just now" {
		notes = append(notes, "The oldest list was cached "+age+"; --refresh asks again.")
	}
	return notes
}

func (b *Bill) writeSkills(w *strings.Builder) {
	if len(b.Skills) == 0 {
		return
	}
	rows := [][]string{{"SKILL", "IDLE", "USED"}}
	for _, s := range b.Skills {
		rows = append(rows, []string{s.Name, phrase.Number(s.IdleTokens), phrase.Number(s.UsedTokens)})
	}
	writeTable(w, rows, false)
	for _, verdict := range b.verdicts() {
		fmt.Fprintf(w, "%s\n\n", catalog.Printable(verdict))
	}
}

// verdicts weighs each skill that the user named against the tools.
func (b *Bill) verdicts() []string {
	var verdicts []string
	for _, s := range b.Skills {
		if !s.compared {
			continue
		}
		verdict := fmt.Sprintf("The skill is cheaper when first used on turn %d or later.", s.CheaperFromTurn)
		switch {
		case s.CheaperFromTurn == 1:
			verdict = "The skill is cheaper whenever it is first used."
		case s.CheaperFromTurn == 0 && s.IdleTokens < b.Tokens:
			verdict = "The skill is cheaper only if it is never used."
		case s.CheaperFromTurn == 0:
			verdict = "The skill is never cheaper."
		}
		total := func(firstUse int) string { return phrase.Number(s.total(firstUse, b.Turns)) }
		verdicts = append(verdicts, fmt.Sprintf("Over %s the tools cost %s, and %s costs %s if used on the first, %s on the last and %s if never. %s",
			phrase.Count(b.Turns, "turn"), phrase.Number(b.TotalTokens), s.Name, total(1), total(b.Turns), total(b.Turns+1), verdict))
	}
	return verdicts
}

// writeTable aligns the first column left and the figures right. With prose,
// the last column is left as it is.
func writeTable(w *strings.Builder, rows [][]string, prose bool) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		row[0] = phrase.Cut(catalog.Printable(row[0]), 70)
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

// money keeps two more places for an amount that would round to nothing.
func money(amount float64) string {
	if amount > 0 && amount < 0.00005 {
		return "<$0.0001"
	}
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	cents := int(math.Round(amount * 100))
	return fmt.Sprintf("$%s.%02d", phrase.Number(cents/100), cents%100)
}
