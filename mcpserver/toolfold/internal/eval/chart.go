package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// The colours are Okabe and Ito's, which most colour-blind readers can tell apart.
var series = map[Arm]struct{ label, colour string }{
	All:      {"all tools", "#333333"},
	Active:   {"active tools", "#CC79A7"},
	Deferred: {"names, deferred", "#D55E00"},
	TopTen:   {"top ten", "#009E73"},
	OnDemand: {"search gateway", "#0072B2"},
}

// Chart draws a sweep's tokens, search requests included, as SVG, on logarithmic axes, and
// shades the sizes at which another arm is cheaper than the gateway.
func (r Replay) Chart(rows []TokenRow) string {
	const left, right, top, bottom = 80.0, 540.0, 64.0, 380.0
	lines := map[Arm][]TokenRow{}
	low, high := math.Inf(1), 0.0
	for _, row := range rows {
		lines[row.Arm] = append(lines[row.Arm], row)
		low, high = min(low, magnitude(row.Cumulative)), max(high, magnitude(row.WithRequests))
	}
	low, high = math.Floor(low), math.Floor(high)+1
	gateway := lines[OnDemand]
	fewest, most := magnitude(gateway[0].Tools), magnitude(gateway[len(gateway)-1].Tools)
	x := func(tools float64) float64 { return left + (right-left)*(tools-fewest)/max(most-fewest, 0.1) }
	y := func(tokens float64) float64 { return bottom - (bottom-top)*(tokens-low)/(high-low) }

	var b strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	title := fmt.Sprintf("Input tokens spent on tools over %d turns", r.Turns)
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 430" width="760" role="img" font-family="sans-serif" font-size="13" fill="#333">`)
	add(`<title>%s</title><rect width="760" height="430" fill="#fff"/>`, title)
	add(`<text x="%g" y="26" font-size="16" font-weight="bold">%s</text>`, left, title)
	add(`<text x="%g" y="46" fill="#666">Definitions, search results, and each search's extra request with %s tokens of messages</text>`, left, phrase.Number(r.Messages))

	for i, row := range gateway {
		at := magnitude(row.Tools)
		add(`<text x="%.1f" y="%g" text-anchor="middle">%d</text>`, x(at), bottom+18, row.Tools)
		if i == len(gateway)-1 {
			break
		}
		// Shade to the next size, or to where the lines cross.
		from, to := at, magnitude(gateway[i+1].Tools)
		switch here, next := excess(lines, i), excess(lines, i+1); {
		case here <= 0 && next <= 0:
			continue
		case next <= 0:
			to = from + (to-from)*here/(here-next)
		case here <= 0:
			from += (to - from) * here / (here - next)
		}
		add(`<rect x="%.1f" y="%g" width="%.1f" height="%g" fill="#fdeee3" shape-rendering="crispEdges"/>`, x(from), top, x(to)-x(from), bottom-top)
	}
	if excess(lines, 0) > 0 {
		add(`<text x="%g" y="%g" fill="#9c4500">Shaded: the gateway loses</text>`, left+8, top+20)
	}
	add(`<text x="%g" y="%g" text-anchor="middle">tools in the catalog (both axes are logarithmic)</text>`, (left+right)/2, bottom+40)
	for power := low; power <= high; power++ {
		add(`<path d="M%g %.1fH%g" stroke="#ddd"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`, left, y(power), right, left-8, y(power)+4, phrase.Number(int(math.Pow10(int(power)))))
	}

	type curve struct {
		label, colour, dashes string
		tokens                []int
	}
	curves := []curve{{label: "without its requests", colour: series[OnDemand].colour, dashes: "5 4"}}
	for _, row := range gateway {
		curves[0].tokens = append(curves[0].tokens, row.Cumulative)
	}
	for _, arm := range Arms {
		c := curve{label: series[arm].label, colour: series[arm].colour, dashes: "none"}
		for _, row := range lines[arm] {
			c.tokens = append(c.tokens, row.WithRequests)
		}
		if arm != Active || !slices.Equal(c.tokens, curves[1].tokens) { // It would lie on All.
			curves = append(curves, c)
		}
	}
	end := len(gateway) - 1
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(b.tokens[end], a.tokens[end]) })
	labelY := 0.0
	for _, c := range curves {
		var points []string
		for i, n := range c.tokens {
			points = append(points, fmt.Sprintf("%.1f,%.1f", x(magnitude(gateway[i].Tools)), y(magnitude(n))))
		}
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`, strings.Join(points, " "), c.colour, c.dashes)
		labelY = max(labelY+16, y(magnitude(c.tokens[end]))+4) // clear of the label above
		add(`<text x="%g" y="%.1f" fill="%s">%s: %s</text>`, right+10, labelY, c.colour, c.label, phrase.Number(c.tokens[end]))
	}
	add(`</svg>`)
	return b.String()
}

func magnitude(n int) float64 { return math.Log10(float64(max(n, 1))) }

// excess is how far the gateway lies above the cheapest other arm at the i-th size.
func excess(lines map[Arm][]TokenRow, i int) float64 {
	cheapest := math.MaxInt
	for arm, rows := range lines {
		if arm != OnDemand {
			cheapest = min(cheapest, rows[i].WithRequests)
		}
	}
	return magnitude(lines[OnDemand][i].WithRequests) - magnitude(cheapest)
}
