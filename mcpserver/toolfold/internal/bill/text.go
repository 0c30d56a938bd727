package bill

import (
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/table"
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
	fmt.Fprintf(w, "%s: %s on every turn, %s of a %s-token context\n", phrase.Printable(b.Source),
		phrase.Count(b.PaidTokens, "token"), phrase.Percent(b.PaidTokens, b.Context), phrase.Number(b.Context))
	for _, note := range b.notes() {
		fmt.Fprintln(w, phrase.Printable(note))
	}
	fmt.Fprintln(w)
	if b.Tools == 0 {
		return
	}

	if b.PaidRoute != "eager" {
		fmt.Fprintln(w, "With every definition loaded:")
	}
	rows := [][]string{{"SERVER", "TOOLS", "TOKENS", "WASTE", "SHARE"}}
	for _, s := range b.Servers {
		rows = append(rows, []string{s.Name, phrase.Number(s.Tools), phrase.Number(s.Tokens), phrase.Number(s.Tokens - s.LeanTokens), phrase.Percent(s.Tokens, b.Tokens)})
	}
	if len(b.Servers) > 1 {
		rows = append(rows, []string{"total", phrase.Number(b.Tools), phrase.Number(b.Tokens), phrase.Number(b.Tokens - b.LeanTokens), "100%"})
	}
	table.Write(w, rows, false)

	rows = [][]string{{"COSTLIEST TOOL", "TOKENS"}}
	for _, t := range b.Costliest[:min(len(b.Costliest), 5)] {
		rows = append(rows, []string{t.ID, phrase.Number(t.Tokens)})
	}
	table.Write(w, rows, false)

	rows = [][]string{{"ROUTE", "A TURN", strings.ToUpper(phrase.Count(b.Turns, "turn")), "COST", "CACHED", "THE MODEL SEES"}}
	for _, r := range b.routes() {
		if r.Paid {
			r.Holds += " (in use)"
		}
		rows = append(rows, []string{r.Name, phrase.Number(r.Tokens), phrase.Number(r.Tokens * b.Turns), money(r.Cost), money(r.CachedCost), r.Holds})
	}
	table.Write(w, rows, true)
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
	notes = append(notes, b.paidNotes...)
	if b.InstructionTokens > 0 {
		notes = append(notes, fmt.Sprintf("The servers' instructions add %s, in a client that sends them.", phrase.Count(b.InstructionTokens, "token")))
	}
	if b.InactiveTokens > 0 {
		notes = append(notes, fmt.Sprintf("Of the definitions, %s go to tools that are not active in the lock.", phrase.Count(b.InactiveTokens, "token")))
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
	table.Write(w, rows, false)
	for _, verdict := range b.verdicts() {
		fmt.Fprintf(w, "%s\n\n", phrase.Printable(verdict))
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
