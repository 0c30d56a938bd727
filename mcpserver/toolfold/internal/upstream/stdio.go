package upstream

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
)

// grace is how long a server has to exit once its stdin is closed, and again
// once it is told to terminate.
const grace = time.Second

// A process is a server on standard input and output. It stands in for the
// SDK's transport, which gives up at the first line that is not JSON and ends
// only its direct child.
type process struct {
	tree          *proctree.Tree
	stdin, stdout *os.File
	stderr        *stderrLog
	lines         *bufio.Reader
	batch         []json.RawMessage // read, and not yet delivered
	writing       chan struct{}     // held while a message is on its way
	stop          sync.Once
}

func startProcess(cfg config.Server, env []string, log func(string)) (*process, error) {
	if _, err := os.Stat(cfg.Dir); cfg.Dir != "" && err != nil {
		return nil, fmt.Errorf("its folder is missing: %w", err)
	}
	cmd := exec.Command(lookPath(cfg.Command, env), cfg.Args...)
	cmd.Dir, cmd.Env = cfg.Dir, env
	// Pipes of our own, unlike exec's, can still be read after the exit.
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()

	p := &process{stdin: stdin, stdout: stdout, stderr: &stderrLog{log: log}, writing: make(chan struct{}, 1)}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, p.stderr
	cmd.WaitDelay = grace / 4 // A descendant may hold stderr open.
	if p.tree, err = proctree.Start(cmd); err != nil {
		if strings.ContainsAny(cfg.Command, " \t=") {
			// The error quotes it, and a whole command line may hold a secret.
			err = errors.New(`its "command" is not a program: check the path, and put any arguments in "args"`)
		}
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	p.lines = bufio.NewReaderSize(stdout, 64<<10)
	go func() {
		<-p.tree.Exited()
		time.AfterFunc(grace, func() { stdout.Close() }) // It may hold stdout, too.
	}()
	return p, nil
}

// lookPath finds a command on the server's PATH, where exec would search ours.
func lookPath(command string, env []string) string {
	if filepath.Base(command) != command {
		return command
	}
	var path string
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			path = value
		}
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, command)); err == nil && filepath.IsAbs(found) {
			return found
		}
	}
	return command
}

func (p *process) Connect(context.Context) (mcp.Connection, error) { return p, nil }

func (p *process) SessionID() string { return "" }

// Read returns the next message, passing over banners and log lines.
func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	for {
		for len(p.batch) > 0 {
			msg, err := jsonrpc.DecodeMessage(p.batch[0])
			p.batch = p.batch[1:]
			if err == nil {
				return msg, nil
			}
		}
		p.batch = nil
		line, err := p.readLine()
		if err != nil {
			return nil, err
		}
		if bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &p.batch) == nil {
			continue
		}
		// Text printed without a newline ends up in front of the next message.
		if start := bytes.IndexByte(line, '{'); start >= 0 {
			p.batch = []json.RawMessage{line[start:]}
		}
	}
}

// readLine is not a Scanner's, which would search a long line again after each
// read, and keep its buffer for good.
func (p *process) readLine() (line []byte, _ error) {
	for {
		part, err := p.lines.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case len(line) > MaxMessage:
			return nil, errTooLarge
		case len(line) == 0:
			return nil, io.EOF
		case !errors.Is(err, bufio.ErrBufferFull):
			return bytes.TrimSpace(line), nil
		}
	}
}

// Write gives up with ctx even if the server has stopped reading. The message
// then still goes out whole, or the stream would be corrupt.
func (p *process) Write(ctx context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	written := make(chan error, 1)
	go func() {
		n, err := p.stdin.Write(append(data, '\n'))
		if err != nil && n == 0 {
			err = errNotSent
		}
		<-p.writing
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close ends the server and all that it started.
func (p *process) Close() error {
	p.stop.Do(func() {
		p.tree.Stop(func() { p.stdin.Close() }, grace)
		p.stdout.Close()
	})
	return nil
}

// A stderrLog hands on a server's standard error line by line, and keeps the
// last lines to explain a failure. Whole lines can be searched for secrets.
type stderrLog struct {
	log func(string)

	mu      sync.Mutex
	partial []byte
	last    []string
}

func (l *stderrLog) Write(data []byte) (int, error) {
	const maxLine, keep = 64 << 10, 20
	l.mu.Lock()
	defer l.mu.Unlock()
	for part := range bytes.Lines(data) {
		if len(l.partial) < maxLine {
			l.partial = append(l.partial, part...)
		}
		if part[len(part)-1] != '\n' {
			break
		}
		if line := string(bytes.TrimSpace(l.partial)); line != "" {
			l.log(line)
			l.last = append(l.last[max(0, len(l.last)-keep+1):], line)
		}
		l.partial = l.partial[:0]
	}
	return len(data), nil
}

// cause picks the line most likely to say what went wrong: runtimes follow an
// error with its stack and their own version.
func (l *stderrLog) cause() string {
	_, _ = l.Write([]byte("\n"))
	l.mu.Lock()
	defer l.mu.Unlock()
	var last, lastError string
	for _, line := range l.last {
		last = line
		if strings.Contains(strings.ToLower(line), "error:") {
			lastError = line
		}
	}
	if lastError != "" {
		return lastError
	}
	return last
}
