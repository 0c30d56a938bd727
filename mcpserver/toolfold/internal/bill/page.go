package bill

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// section is one bill as the page shows it.
type section struct {
	*Bill
	Notes, Verdicts []string
	Waste           int
	Paid            route // the headline, over all the turns
	MostCalls       int
	Bars            []bar
	Comparison      []route
	WidestRoute     int
	Top             []topTool
	Sliders         []slider
}

// bar splits a server's tokens into the chart's three colours.
type bar struct {
	Server
	Descriptions, Schemas, Waste int
}

type topTool struct {
	Tool
	Summary string
}

// slider is one input of the calculator.
type slider struct {
	Name, Label      string
	Value, Max, Step float64
}

// WriteHTML writes bills as one page that loads nothing from anywhere.
func WriteHTML(w io.Writer, bills []*Bill) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"number": phrase.Number, "count": phrase.Count, "percent": phrase.Percent, "money": money,
		"printable": phrase.Printable,
		"width": func(part, whole int) string {
			return fmt.Sprintf("%.2f%%", min(100, 100*float64(part)/float64(max(whole, 1))))
		},
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	var sections []section
	for _, b := range bills {
		sections = append(sections, b.section())
	}
	script := sha256.Sum256([]byte(pageJS))
	return page.Execute(w, map[string]any{
		"Sections": sections, "Limits": limits(bills[0].Encoding),
		"CacheWrite": cacheWrite, "CacheRead": cacheRead,
		"CSS": template.CSS(pageCSS), "JS": template.JS(pageJS),
		"ScriptHash": base64.StdEncoding.EncodeToString(script[:]),
	})
}

func (b *Bill) section() section {
	s := section{Bill: b, Notes: b.notes(), Verdicts: b.verdicts(), Waste: b.Tokens - b.LeanTokens, Comparison: b.routes()}
	s.Paid.Tokens = b.PaidTokens * b.Turns
	s.Paid.Cost, s.Paid.CachedCost = b.costs(b.PaidTokens)
	for _, server := range b.Usage.Servers {
		s.MostCalls = max(s.MostCalls, server.Calls)
	}
	for _, server := range b.Servers {
		descriptions := min(server.descriptions, server.LeanTokens)
		s.Bars = append(s.Bars, bar{server, descriptions, server.LeanTokens - descriptions, server.Tokens - server.LeanTokens})
	}
	for _, r := range s.Comparison {
		s.WidestRoute = max(s.WidestRoute, r.Tokens)
	}
	for _, t := range b.Costliest {
		s.Top = append(s.Top, topTool{t, phrase.Cut(t.summary, 160)})
	}
	add := func(name, label string, measured, usualMax, step float64) {
		perUnit := math.Round(1 / step)
		s.Sliders = append(s.Sliders, slider{name, label, math.Round(measured*perUnit) / perUnit, max(usualMax, math.Ceil(2*measured)), step})
	}
	add("servers", "Servers", float64(len(b.Servers)), 60, 1)
	add("tools", "Tools per server", float64(b.Tools)/float64(max(len(b.Servers), 1)), 50, 0.1)
	add("tokens", "Tokens per tool", float64(b.Tokens)/float64(max(b.Tools, 1)), 1000, 1)
	add("turns", "Turns", float64(b.Turns), 200, 1)
	add("windows", "Open windows", 1, 10, 1)
	return s
}
