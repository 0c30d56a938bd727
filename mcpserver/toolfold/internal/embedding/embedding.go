// Package embedding gets the vectors for search by meaning from the endpoint
// that the user named. It caches those of tools, and never stores a query.
package embedding

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/endpoint"
)

const (
	defaultTimeout = 5 * time.Second
	batchSize      = 32 // the most that some servers take
	attempts       = 3
	coolOff        = 30 * time.Second // after a query that timed out, so that not every search waits
)

// Model is an embedder for package rank. It is safe for concurrent use.
type Model struct {
	// Timeout is how long one search may wait for the endpoint.
	Timeout time.Duration

	endpoint endpoint.Endpoint
	mistake  error        // in the settings
	size     atomic.Int64 // of the last query's vector, which the tools' must share
	timedOut atomic.Int64 // when a query last did, in Unix seconds
}

// FromEnv returns the model that the environment names, or nil if it names
// none. A model whose settings are wrong fails each request, and says why.
func FromEnv() *Model {
	m := &Model{Timeout: defaultTimeout, endpoint: endpoint.Endpoint{
		URL: os.Getenv("TOOLFOLD_EMBEDDINGS_URL"), Model: os.Getenv("TOOLFOLD_EMBEDDINGS_MODEL"), Key: os.Getenv("TOOLFOLD_EMBEDDINGS_KEY"),
	}}
	if m.endpoint.URL == "" {
		return nil
	}
	timeout, err := time.ParseDuration(cmp.Or(os.Getenv("TOOLFOLD_EMBEDDINGS_TIMEOUT"), defaultTimeout.String()))
	switch {
	case !m.endpoint.Valid():
		m.mistake = errors.New("set TOOLFOLD_EMBEDDINGS_URL to an http(s) URL such as http://localhost:11434/v1, and TOOLFOLD_EMBEDDINGS_MODEL to a model's name")
	case err != nil || timeout <= 0:
		m.mistake = errors.New("set TOOLFOLD_EMBEDDINGS_TIMEOUT to a time such as 20s")
	default:
		m.Timeout = timeout
	}
	return m
}

// EmbedQuery asks the endpoint each time.
func (m *Model) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	if time.Since(time.Unix(m.timedOut.Load(), 0)) < coolOff {
		return nil, fmt.Errorf("the endpoint was too slow a moment ago, and is left alone for %s", coolOff)
	}
	vectors, err := m.ask(ctx, []string{query})
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		m.timedOut.Store(time.Now().Unix())
	}
	if err != nil {
		return nil, err
	}
	m.size.Store(int64(len(vectors[0])))
	return vectors[0], nil
}

// EmbedTools asks only for what the cache lacks. Each batch is cached as it
// comes, so a search that runs out of time leaves less for the next.
func (m *Model) EmbedTools(ctx context.Context, texts []string) ([][]float32, error) {
	size := int(m.size.Load())
	vectors := make([][]float32, len(texts))
	var lacking []int
	for i, text := range texts {
		if vectors[i] = m.cached(text, size); vectors[i] == nil {
			lacking = append(lacking, i)
		}
	}
	done := len(texts) - len(lacking)
	for batch := range slices.Chunk(lacking, batchSize) {
		var input []string
		for _, i := range batch {
			input = append(input, texts[i])
		}
		got, err := m.ask(ctx, input)
		if err != nil {
			return nil, fmt.Errorf("%d of %d tools are embedded so far: %w", done, len(texts), err)
		}
		for n, i := range batch {
			vectors[i] = got[n]
			if len(got[n]) != size {
				return nil, fmt.Errorf("the endpoint gave vectors of two sizes, %d and %d", size, len(got[n]))
			}
			m.store(texts[i], got[n])
		}
		done += len(batch)
	}
	return vectors, nil
}

func (m *Model) ask(ctx context.Context, texts []string) ([][]float32, error) {
	if m.mistake != nil {
		return nil, m.mistake
	}
	reply, err := m.endpoint.Post(ctx, "/embeddings", map[string]any{"model": m.endpoint.Model, "input": texts}, attempts)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("the endpoint took over %s; TOOLFOLD_EMBEDDINGS_TIMEOUT allows more", m.Timeout)
	}
	if err != nil {
		return nil, err
	}
	vectors, ok := parse(reply.Body, len(texts))
	if !ok {
		return nil, m.endpoint.Reject("something other than a vector for each text", reply)
	}
	return vectors, nil
}

// parse returns a reply's vectors in the order of the texts that were sent.
func parse(body []byte, texts int) (vectors [][]float32, ok bool) {
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Data) != texts {
		return nil, false
	}
	vectors = make([][]float32, texts)
	for at, item := range reply.Data {
		if item.Index != nil {
			at = *item.Index
		}
		if at < 0 || at >= texts || vectors[at] != nil || len(item.Embedding) == 0 {
			return nil, false
		}
		vectors[at] = item.Embedding
	}
	return vectors, true
}
