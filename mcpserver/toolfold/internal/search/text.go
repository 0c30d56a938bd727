package search

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/typescript"
)

// Caps, in bytes, on a server's own text.
const (
	maxSummary      = 140
	maxInstructions = 2048
)

// Text is the result for a model or a person: two lines for each hit, or an
// exact id's whole lean definition.
func (r Result) Text() string {
	if r.Exact {
		t := r.Tools[0]
		return fmt.Sprintf("%s\n%s\nInput schema: %s%s", heading(t), printable(t.Description), printableJSON(catalog.Lean(t.InputSchema)), r.serverNote(""))
	}
	return r.hits("", func(t inventory.Tool) string {
		return fmt.Sprintf("%s %s\n  %s", heading(t), Summary(t.Tool), Signature(t.Tool))
	})
}

// TypeScript is the result as pieces of the API that scripts see.
func (r Result) TypeScript() string {
	if r.Exact {
		return typescript.API(inventory.Definitions(r.Tools)) + r.serverNote("// ")
	}
	return r.hits("// ", func(t inventory.Tool) string {
		return typescript.Brief(t.Tool, heading(t)+" "+Summary(t.Tool))
	})
}

func (r Result) hits(comment string, format func(inventory.Tool) string) string {
	if len(r.Tools) == 0 {
		return "No tool matches; try other words. English words work best. " + nameServers(r.servers)
	}
	lines := make([]string, len(r.Tools))
	for i, t := range r.Tools {
		lines[i] = format(t)
	}
	if r.More > 0 {
		lines = append(lines, fmt.Sprintf("%s%d more, with a higher limit.", comment, r.More))
	}
	return strings.Join(lines, "\n")
}

// Warning says why the search went by words alone, if it was meant not to.
func (r Result) Warning() string {
	if r.Fallback == nil {
		return ""
	}
	return "Searched by words only, without the embeddings endpoint: " + phrase.Printable(r.Fallback.Error())
}

func (r Result) serverNote(prefix string) string {
	if r.Instructions == "" {
		return ""
	}
	return strings.ReplaceAll("\nThe server's instructions: "+printable(r.Instructions), "\n", "\n"+prefix)
}

func heading(t inventory.Tool) string {
	if t.Ask {
		return phrase.Printable(t.ID()) + " (asks the user: runs only as the tool " + config.Portable(t.Server+"__"+t.Name) + ")"
	}
	if t.ReadOnly {
		return phrase.Printable(t.ID()) + " (read)"
	}
	return phrase.Printable(t.ID()) + " (write)"
}

func nameServers(servers []string) string {
	if len(servers) == 0 {
		return "No server has any tools to offer."
	}
	return "The servers are " + shorten(phrase.Printable(phrase.List(servers, 40)), 2000) + "."
}

// Signature is a tool's arguments in one line: enough to make the call.
func Signature(t catalog.Tool) string { return typescript.Signature(t.InputSchema) }

// Summary is a tool's first sentence, as one short, printable line.
func Summary(t catalog.Tool) string { return shorten(phrase.Printable(t.Summary()), maxSummary) }

// shorten cuts text to about n bytes, at a space if one is near.
func shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	if space := strings.LastIndexByte(text[:n], ' '); space > n-30 {
		n = space
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}

// printable is phrase.Printable for text that keeps its lines.
func printable(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = phrase.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// printableJSON escapes the one kind of control character that JSON may hold raw.
func printableJSON(raw []byte) string {
	if raw == nil {
		return "{}"
	}
	return rawControl.ReplaceAllStringFunc(string(raw), func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) })
}

var rawControl = regexp.MustCompile(`[\x{7f}-\x{9f}]`)
