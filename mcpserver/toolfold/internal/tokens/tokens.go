// Package tokens counts what text and tool definitions cost a model, offline.
// A vocabulary takes tens of milliseconds and megabytes to load, so only the
// commands that count may call New.
package tokens

import (
	"fmt"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
)

// DefaultEncoding is the encoding of every published figure.
const DefaultEncoding = "o200k_base"

// Counter counts in one encoding. It is safe for concurrent use.
type Counter struct{ codec *codec.Codec }

// New loads o200k_base or cl100k_base.
func New(encoding string) (*Counter, error) {
	// Naming the two codecs keeps the other vocabularies out of the program.
	switch encoding {
	case DefaultEncoding:
		return &Counter{codec.NewO200kBase()}, nil
	case "cl100k_base":
		return &Counter{codec.NewCl100kBase()}, nil
	}
	return nil, fmt.Errorf("unknown encoding %q: use o200k_base or cl100k_base", encoding)
}

// Encoding is the name that New was given.
func (c *Counter) Encoding() string { return c.codec.GetName() }

// Text counts the tokens of text.
func (c *Counter) Text(text string) int {
	// Count fails only in a strict mode or on a time limit, and neither is set.
	n, _ := c.codec.Count(text)
	return n
}

// Tools counts the definitions of tools as one array. No tools cost nothing.
func (c *Counter) Tools(tools []catalog.Tool) int {
	if len(tools) == 0 {
		return 0
	}
	return c.Text(catalog.Definitions(tools))
}

// Names counts what a client that defers definitions keeps in their place: each
// tool's prefixed name on a line. The client's own search tool is not counted.
func (c *Counter) Names(tools []catalog.Tool) int {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.ClientName()
	}
	return c.Text(strings.Join(names, "\n"))
}
