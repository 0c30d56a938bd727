package rank

import (
	"encoding/json"
	"strings"
)

// The parts of a tool that are searched.
const (
	nameField = iota
	serverField
	summaryField // the description's first sentence, which says what the tool does
	detailField  // the rest, which often speaks of other tools
	paramNameField
	paramTextField // parameters' descriptions and choices: one tool often hides several actions
	fieldCount
)

var fieldWeights = [fieldCount]float64{
	nameField: 3, serverField: 3, summaryField: 2, detailField: 0.45, paramNameField: 0.5, paramTextField: 0.5,
}

// BM25's k1 and b.
const (
	saturation    = 1.5
	lengthPenalty = 0.5
)

// Index is a searchable set of tools. It is safe for concurrent use.
type Index struct {
	size  int
	stems map[string][]posting
	words map[string][]posting
	grams map[string][]string // the stems that hold each piece of four letters
}

// A posting is one term in one tool.
type posting struct {
	tool      int32
	weight    float32 // the term's frequency, weighted by field and saturated
	nameShare float32 // how much of the tool's name the term is
}

// New indexes tools. It keeps no reference to them.
func New(tools []Tool) *Index {
	x := &Index{size: len(tools), stems: map[string][]posting{}, words: map[string][]posting{}, grams: map[string][]string{}}
	docs := make([][fieldCount][]string, len(tools))
	var total, filled [fieldCount]float64
	for i, t := range tools {
		docs[i] = fields(t)
		for f, ws := range docs[i] {
			total[f] += float64(len(ws))
			filled[f] += float64(min(len(ws), 1))
		}
	}
	stemOf := map[string]string{} // Stemming is the slow step, and words repeat.
	for i, doc := range docs {
		for f, ws := range doc {
			relativeLength := float64(len(ws)) * filled[f] / total[f]
			p := posting{tool: int32(i), weight: float32(fieldWeights[f] / (1 - lengthPenalty + lengthPenalty*relativeLength))}
			if f == nameField {
				p.nameShare = 1 / float32(len(ws))
			}
			for _, w := range ws {
				if stemOf[w] == "" {
					stemOf[w] = stem(w)
				}
				add(x.words, w, p)
				add(x.stems, stemOf[w], p)
			}
		}
	}
	saturate(x.words)
	saturate(x.stems)
	for s := range x.stems {
		for _, g := range grams(s) {
			x.grams[g] = append(x.grams[g], s)
		}
	}
	return x
}

// add counts one more occurrence of term. Tools come in order, so if this
// tool has a posting, it is the last.
func add(index map[string][]posting, term string, p posting) {
	list := index[term]
	if n := len(list); n > 0 && list[n-1].tool == p.tool {
		list[n-1].weight += p.weight
		list[n-1].nameShare += p.nameShare
		return
	}
	index[term] = append(list, p)
}

func saturate(index map[string][]posting) {
	for _, list := range index {
		for i, p := range list {
			list[i].weight = p.weight * (saturation + 1) / (p.weight + saturation)
		}
	}
}

func fields(t Tool) (doc [fieldCount][]string) {
	summary, detail := firstSentence(t.Description)
	doc[nameField] = words(t.Name)
	doc[serverField] = words(t.Server)
	doc[summaryField] = words(summary)
	doc[detailField] = words(detail)

	// Unmarshal fills what fits and skips the rest, so an odd schema still
	// gives what it can.
	var schema struct {
		Properties map[string]struct {
			Description string
			Enum        []string
		}
	}
	_ = json.Unmarshal(t.InputSchema, &schema)
	for name, p := range schema.Properties {
		doc[paramNameField] = append(doc[paramNameField], words(name)...)
		doc[paramTextField] = append(doc[paramTextField], words(p.Description+" "+strings.Join(p.Enum, " "))...)
	}
	return doc
}

func firstSentence(text string) (first, rest string) {
	text = strings.TrimSpace(text)
	end := len(text)
	for _, stop := range []string{". ", "\n", "。"} {
		if i := strings.Index(text[:end], stop); i >= 0 {
			end = i
		}
	}
	return text[:end], text[end:]
}
