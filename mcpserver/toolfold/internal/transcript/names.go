package transcript

import (
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"
)

// Names leads from the ways in which clients spell a tool to its id. The zero
// value knows no tool.
type Names struct {
	exact, loose map[string]string // to an id, or to "" if two tools share the spelling
	ignored      []string
}

// bare marks a name that may be a tool's own, without its server.
const bare = "\x00"

func fullName(server, tool string) string { return "mcp__" + server + "__" + tool }

// Add makes a tool known. It may be added again under another server's name.
func (n *Names) Add(id, server, tool string) {
	if n.exact == nil {
		n.exact, n.loose = map[string]string{}, map[string]string{}
	}
	full, short, gemini := fullName(server, tool), server+"__"+tool, "mcp_"+server+"_"+tool
	for _, spelling := range []string{
		full, short, gemini, bare + tool,
		hashed(full), hashed(short), // Codex, before it had namespaces
		elided(gemini, 30, "...", 30), elided(short, 28, "___", 32), // Gemini, now and before
	} {
		claim(n.exact, spelling, id)
		claim(n.loose, loosen(spelling), id)
	}
}

// Ignore keeps a server's calls from counting as unknown.
func (n *Names) Ignore(server string) { n.ignored = append(n.ignored, loosen(server)+"_") }

func claim(index map[string]string, spelling, id string) {
	if other, taken := index[spelling]; taken && other != id {
		id = ""
	}
	index[spelling] = id
}

func hashed(name string) string {
	if len(name) <= 64 {
		return name
	}
	return fmt.Sprintf("%s%x", name[:24], sha1.Sum([]byte(name)))
}

func elided(name string, head int, mark string, tail int) string {
	if len(name) <= 63 {
		return name
	}
	return name[:head] + mark + name[len(name)-tail:]
}

// loosen replaces every character that some client would.
func loosen(name string) string {
	return strings.Map(func(r rune) rune {
		if r == 0 || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}

// find returns "" unless name can mean just one tool.
func (n *Names) find(name string) string {
	if id, ok := n.exact[name]; ok {
		return id
	}
	if id, ok := n.loose[loosen(name)]; ok || !strings.HasPrefix(name, bare) {
		return id
	}
	return n.find(name[len(bare):])
}

// isUnknownTool reports whether a name that was not found is an MCP tool's, and not ignored.
func (n *Names) isUnknownTool(name string) bool {
	rest, ok := strings.CutPrefix(loosen(strings.TrimPrefix(name, bare)), "mcp_")
	return ok && !slices.ContainsFunc(n.ignored, func(server string) bool { return strings.HasPrefix(strings.TrimPrefix(rest, "_"), server) })
}
