package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Endpoint is a model behind an OpenAI-compatible chat completions API.
type Endpoint struct {
	URL     string // the base, such as http://localhost:11434/v1
	Model   string
	Key     string        // sent as a bearer token, if set
	Timeout time.Duration // for each request
}

type message struct {
	Role       string     `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name string `json:"name"`
		// The API says a string that holds JSON; some servers send the object.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type function struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	} `json:"function"`
}

type completion struct {
	Choices []struct{ Message message }
	Usage   struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
	}
	took time.Duration // not counting waits for a rate limit
}

// rejection is an endpoint's refusal of one request, such as one with too many
// tools. It counts against the arm, where any other error ends the run.
type rejection struct{ error }

const attempts = 6

func (e Endpoint) complete(ctx context.Context, messages []message, tools []function) (*completion, error) {
	body, err := json.Marshal(struct {
		Model    string     `json:"model"`
		Messages []message  `json:"messages"`
		Tools    []function `json:"tools,omitempty"`
	}{e.Model, messages, tools})
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		start := time.Now()
		resp, reply, err := e.post(ctx, body)
		if err != nil {
			return nil, fmt.Errorf("the endpoint could not be reached: %w", err)
		}
		switch status := resp.StatusCode; {
		case status == http.StatusOK:
			c := &completion{took: time.Since(start)}
			if json.Unmarshal(reply, c) != nil || len(c.Choices) == 0 {
				return nil, rejection{e.failure("something other than a chat completion", reply)}
			}
			return c, nil
		case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
			return nil, rejection{e.failure(resp.Status, reply)}
		case attempt == attempts, status != http.StatusTooManyRequests && status < 500:
			return nil, e.failure(resp.Status, reply)
		}
		select {
		case <-time.After(backoff(resp.Header.Get("Retry-After"), attempt)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// answer is what is kept of an HTTP response.
type answer struct {
	StatusCode int
	Status     string
	Header     http.Header
}

func (e Endpoint) post(ctx context.Context, body []byte) (answer, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return answer{}, nil, errors.Unwrap(err)
	}
	const path = "/chat/completions"
	req.URL.Path = strings.TrimSuffix(strings.TrimSuffix(req.URL.Path, "/"), path) + path
	req.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		req.Header.Set("Authorization", "Bearer "+e.Key)
	}
	// The catalog and the key go to the endpoint that was named, and no other.
	client := http.Client{Timeout: e.Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return answer{}, nil, failure.Err // The URL may hold a key.
	}
	if err != nil {
		return answer{}, nil, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, 16<<20))
	return answer{resp.StatusCode, resp.Status, resp.Header}, reply, err
}

// failure quotes the start of a reply, less the key, which some endpoints echo.
func (e Endpoint) failure(what string, reply []byte) error {
	text := strings.Join(strings.Fields(string(reply)), " ")
	if e.Key != "" {
		text = strings.ReplaceAll(text, e.Key, "[key]")
	}
	return fmt.Errorf("the endpoint answered %s: %.300s", what, text)
}

func backoff(retryAfter string, attempt int) time.Duration {
	const longest = 2 * time.Minute
	if seconds, err := strconv.ParseFloat(retryAfter, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(retryAfter); err == nil {
		return min(time.Until(at), longest)
	}
	return time.Second << attempt
}
