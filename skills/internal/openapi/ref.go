package openapi

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// target returns what a node's $ref names, or nil. It warns of one that leads
// nowhere, or to another file.
func (r *reader) target(n *node) *node {
	ref := n.str("$ref")
	if found, known := r.targets[ref]; known || ref == "" {
		return found
	}
	var found *node
	if pointer, local := strings.CutPrefix(ref, "#/"); local {
		found = r.root
		for step := range strings.SplitSeq(pointer, "/") {
			if plain, err := url.PathUnescape(step); err == nil {
				step = plain
			}
			step = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(found.items()) {
				found = found.items()[i]
			} else {
				found = found.get(step)
			}
		}
	}
	r.targets[ref] = found
	if found == nil {
		r.doc.BadRefs = append(r.doc.BadRefs, ref)
	}
	return found
}

// resolve follows $refs to their end. It returns nil if they have none.
func (r *reader) resolve(n *node) *node {
	for seen := []*node{}; n.str("$ref") != ""; n = r.target(n) {
		if slices.Contains(seen, n) {
			return nil
		}
		seen = append(seen, n)
	}
	return n
}

// digest changes when some nodes do, or anything that they refer to.
func (r *reader) digest(nodes ...*node) string {
	sum, seen := sha256.New(), map[*node]bool{}
	for len(nodes) > 0 {
		n := nodes[0]
		nodes = nodes[1:]
		if n != nil && !seen[n] {
			seen[n] = true
			own := r.outline(n)
			sum.Write(own.sum)
			nodes = append(nodes, own.refers...)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:6])
}

// An outline is a node without what it refers to. Many operations share one.
type outline struct {
	sum    []byte
	refers []*node
}

func (r *reader) outline(top *node) outline {
	if known, ok := r.outlines[top]; ok {
		return known
	}
	var own outline
	sum, seen := sha256.New(), map[*node]bool{}
	var walk func(*node)
	walk = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		fmt.Fprint(sum, n.text, "\x00", len(n.values))
		for _, item := range n.items() {
			walk(item)
		}
		for _, key := range slices.Sorted(slices.Values(n.keys)) {
			if key != "example" && key != "examples" {
				sum.Write([]byte(key))
				walk(n.get(key))
			}
		}
		if target := r.target(n); target != nil {
			own.refers = append(own.refers, target)
		}
	}
	walk(top)
	own.sum = sum.Sum(nil)
	r.outlines[top] = own
	return own
}
