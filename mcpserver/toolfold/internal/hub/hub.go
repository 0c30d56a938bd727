// Package hub shares running servers among all of a user's gateways and shells.
// One process, started on demand, holds an [upstream.Pool] behind a private
// socket. It reads no config and applies no policy: its callers have done both.
//
// A connection carries one request at a time, as lines of JSON. The hub greets
// first, so a caller that was not greeted knows that nothing ran. Hanging up cancels.
// During a call the hub may send progress and questions, and the caller answers.
package hub

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

const (
	startTimeout = 15 * time.Second // for a hub to start, or to finish stopping
	poll         = 5 * time.Millisecond
)

// The requests.
const (
	opCall   = "call"
	opFetch  = "fetch"  // a call for a prompt or a resource
	opAnswer = "answer" // to a question, in the middle of a call
	opEnd    = "end"    // one server
	opList   = "list"
	opHold   = "hold" // keep the hub alive for as long as the connection lasts
	opStatus = "status"
	opStop   = "stop"
	opRetire = "retire" // stop, unless a call is running
)

type request struct {
	Op       string        `json:"op"`
	Call     upstream.Call `json:"call,omitzero"`
	Progress bool          `json:"progress,omitempty"`
	Elicits  bool          `json:"elicits,omitempty"` // the caller can answer questions
	Server   string        `json:"server,omitempty"`
	Answer   *note         `json:"answer,omitempty"`
}

// A note is a server's question to the user, or the answer with the same number.
type note struct {
	Number int64           `json:"number"`
	Body   json.RawMessage `json:"body,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// A reply is the answer to a request, or progress or a question that precedes it.
type reply struct {
	Question *note                   `json:"question,omitempty"`
	Progress *upstream.Progress      `json:"progress,omitempty"`
	Result   json.RawMessage         `json:"result,omitempty"`
	Protocol *upstream.ProtocolError `json:"protocol,omitempty"`
	Changed  bool                    `json:"changed,omitempty"`
	Unsent   bool                    `json:"unsent,omitempty"` // the hub was stopping: ask the next one
	Error    string                  `json:"error,omitempty"`
}

// Status is what the hub says of itself.
type Status struct {
	Running bool               `json:"running"`
	PID     int                `json:"pid,omitzero"`
	Version string             `json:"version,omitzero"`
	Since   time.Time          `json:"since,omitzero"`
	Clients int                `json:"clients"`
	Servers []upstream.Running `json:"servers"`
}

// A build identifies a toolfold program. It is the hub's greeting.
type build struct {
	Version  string `json:"version"`
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

// installed describes the program as it is on disk now, which is what would
// run if a hub were started. It is zero if the program was removed.
func installed(version string) build {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return build{}
	}
	return build{version, path, info.Size(), info.ModTime().UnixNano()}
}

// replaces reports whether a hub of build old should make way for b. Of two
// installed programs only the newer wins, or they would evict each other for ever.
func (b build) replaces(old build) bool {
	if b.Path == old.Path {
		return b.Modified != old.Modified
	}
	return b.Modified > old.Modified && (b.Version != old.Version || b.Size != old.Size)
}

func send(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// The files in the hub's folder.
const (
	hubLock    = "hub.lock"   // held for as long as a hub runs
	startLock  = "start.lock" // held by the caller that is starting one
	ledgerName = "processes.json"
	logName    = "hub.log"
)

// files are the hub's paths.
type files struct{ dir, socket string }

func locate() (files, error) {
	dir, err := home.Path("hub")
	if err != nil {
		return files{}, err
	}
	f := files{dir: dir, socket: filepath.Join(dir, "socket")}
	const maxSocketPath = 103 // on macOS; Linux and Windows allow 107
	if len(f.socket) > maxSocketPath {
		short, err := shortDir()
		if err != nil {
			return files{}, err
		}
		f.socket = filepath.Join(short, fmt.Sprintf("%.12x", sha256.Sum256([]byte(dir))))
	}
	return f, nil
}

func (f files) path(name string) string { return filepath.Join(f.dir, name) }
