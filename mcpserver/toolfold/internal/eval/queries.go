// Package eval compares the ways of giving a model its tools, on a team's own
// catalog and labelled queries. It runs no tool and starts no server. It reaches
// only the endpoints that it is given: a model's for Agent, embeddings for Search.
package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// Query is a request, and the ids of the tools that would serve it. Any one of
// them is a right answer.
type Query struct {
	Text   string   `json:"query"`
	Expect []string `json:"expect"`
}

func (q Query) wants(t inventory.Tool) bool { return slices.Contains(q.Expect, t.ID()) }

// ReadQueries reads a file of {"query","expect"} objects: one a line, or an array.
func ReadQueries(path string) ([]Query, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	queries, err := parseQueries(data)
	if err != nil {
		return nil, fmt.Errorf(`%s: %w; write each line as {"query":"…","expect":["server/tool"]}`, path, err)
	}
	return queries, nil
}

func parseQueries(data []byte) ([]Query, error) {
	var queries []Query
	for rest := data; ; {
		// What lies between the objects, in either form, says nothing.
		if rest = bytes.TrimLeft(rest, " \t\r\n[],\ufeff"); len(rest) == 0 {
			break
		}
		dec := json.NewDecoder(bytes.NewReader(rest))
		q, err := decodeQuery(dec)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", 1+bytes.Count(data[:len(data)-len(rest)], []byte("\n")), err)
		}
		queries, rest = append(queries, q), rest[dec.InputOffset():]
	}
	if len(queries) == 0 {
		return nil, errors.New("no queries")
	}
	return queries, nil
}

func decodeQuery(dec *json.Decoder) (Query, error) {
	var raw struct {
		Query  string
		Expect json.RawMessage
	}
	if dec.Decode(&raw) != nil {
		return Query{}, errors.New("is not such a JSON object")
	}
	q := Query{Text: strings.TrimSpace(raw.Query), Expect: []string{""}}
	if q.Text == "" {
		return Query{}, errors.New(`has no "query"`)
	}
	if json.Unmarshal(raw.Expect, &q.Expect[0]) != nil && json.Unmarshal(raw.Expect, &q.Expect) != nil {
		q.Expect = nil
	}
	for i, id := range q.Expect {
		q.Expect[i] = strings.TrimSpace(id)
	}
	if len(q.Expect) == 0 || slices.Contains(q.Expect, "") {
		return Query{}, errors.New(`needs an id or a list of ids in "expect"`)
	}
	return q, nil
}

// Unanswerable returns the queries that expect no active tool. They count as
// misses, but the fault is usually in the label.
func Unanswerable(inv *inventory.Inventory, queries []Query) []Query {
	active := map[string]bool{}
	for _, t := range inv.Active() {
		active[t.ID()] = true
	}
	return slices.DeleteFunc(slices.Clone(queries), func(q Query) bool {
		return slices.ContainsFunc(q.Expect, func(id string) bool { return active[id] })
	})
}
