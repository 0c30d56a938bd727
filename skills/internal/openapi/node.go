package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A node is a JSON or YAML value that keeps its order. A nil node is an absent
// one, and has nothing in it.
type node struct {
	text     string // of a scalar
	isString bool
	isNull   bool
	keys     []string // of an object, beside its values
	values   []*node
	index    map[string]*node
}

func (n *node) get(path ...string) *node {
	for _, key := range path {
		if n == nil {
			break
		}
		n = n.index[key]
	}
	return n
}

func (n *node) str(path ...string) string {
	if n = n.get(path...); n == nil {
		return ""
	}
	return n.text
}

func (n *node) flag(key string) bool { return n.str(key) == "true" }

func (n *node) number(key string) *float64 {
	value, err := strconv.ParseFloat(n.str(key), 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	return &value
}

// items returns a list's items.
func (n *node) items() []*node {
	if n == nil || n.index != nil {
		return nil
	}
	return n.values
}

// strings returns a list's texts, or a lone text as a list.
func (n *node) strings() (texts []string) {
	for _, item := range n.items() {
		texts = append(texts, item.text)
	}
	if n.str() != "" {
		return []string{n.text}
	}
	return texts
}

func (n *node) members() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for i := 0; n != nil && i < len(n.keys) && yield(n.keys[i], n.values[i]); {
			i++
		}
	}
}

func (n *node) add(key string, value *node) {
	n.keys, n.values, n.index[key] = append(n.keys, key), append(n.values, value), value
}

func parse(data []byte) (*node, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		var root yaml.Node
		if err := yaml.Unmarshal(data, &root); err != nil || len(root.Content) == 0 {
			return nil, err
		}
		return fromYAML(root.Content[0], map[*yaml.Node]*node{}), nil
	}
	if e, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		before := data[:e.Offset]
		return nil, fmt.Errorf("line %d, column %d: %w", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')-1, e)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return fromJSON(decoder), nil
}

// fromJSON reads JSON that is known to be valid.
func fromJSON(decoder *json.Decoder) *node {
	token, _ := decoder.Token()
	n := &node{isNull: token == nil}
	switch token {
	case nil:
		return n
	case json.Delim('{'):
		for n.index = map[string]*node{}; decoder.More(); {
			key, _ := decoder.Token()
			n.add(key.(string), fromJSON(decoder))
		}
	case json.Delim('['):
		for decoder.More() {
			n.values = append(n.values, fromJSON(decoder))
		}
	default:
		_, n.isString = token.(string)
		n.text = fmt.Sprint(token)
		return n
	}
	_, _ = decoder.Token() // the closing bracket
	return n
}

// fromYAML shares what an alias names, and never expands it.
func fromYAML(y *yaml.Node, done map[*yaml.Node]*node) *node {
	if y.Alias != nil {
		y = y.Alias
	}
	if n := done[y]; n != nil {
		return n
	}
	n := &node{}
	done[y] = n
	switch y.Kind {
	case yaml.SequenceNode:
		for _, item := range y.Content {
			n.values = append(n.values, fromYAML(item, done))
		}
	case yaml.MappingNode:
		n.index = map[string]*node{}
		var merged []*node
		for i := 0; i+1 < len(y.Content); i += 2 {
			value := fromYAML(y.Content[i+1], done)
			if y.Content[i].Tag == "!!merge" {
				merged = append(append(merged, value), value.items()...)
			} else {
				n.add(y.Content[i].Value, value)
			}
		}
		for _, other := range merged {
			for key, value := range other.members() {
				if n.get(key) == nil {
					n.add(key, value)
				}
			}
		}
	default:
		if n.isString, n.isNull = y.Tag == "!!str" || y.Tag == "!!timestamp", y.Tag == "!!null"; !n.isNull {
			n.text = y.Value
		}
	}
	return n
}
