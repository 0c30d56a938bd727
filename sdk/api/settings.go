package api

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// Settings are the SIGILO_ variables that the SDK and the service share. Each
// is read from the environment, then from NAME=value lines in the file "config"
// in Home. Cron and some MCP clients strip the environment, and without the
// file their writes would land in a second, silent database.
type Settings struct {
	// Home is SIGILO_HOME, or else "sigilo" in the user's data folder. It is
	// empty for a user who has no home folder.
	Home string
	file map[string]string
}

// LoadSettings reads the settings. It creates nothing.
func LoadSettings() (Settings, error) {
	s := Settings{Home: home(), file: map[string]string{}}
	if s.Home == "" {
		return s, nil
	}
	// A crontab and an MCP client's JSON expand nothing. Taken as it stands, the
	// path would be a new folder under whichever is the working one.
	if strings.ContainsAny(s.Home[:1], "~$%") {
		return s, Errorf(CodeInvalid, "SIGILO_HOME starts with %s, which only a shell expands; give the folder's whole path", s.Home[:1])
	}
	path := filepath.Join(s.Home, "config")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, Errorf(CodeInvalid, "cannot read the settings: %w; make the file readable, or set SIGILO_HOME to another folder", err)
	}
	if line := parseSettings(text, s.file); line > 0 {
		return s, Errorf(CodeInvalid, "%s, line %d: write SIGILO_NAME=value, in UTF-8, or start the line with #", path, line)
	}
	if dir, set := s.file["SIGILO_HOME"]; set && filepath.Clean(dir) != filepath.Clean(s.Home) {
		return s, Errorf(CodeInvalid, "%s cannot move SIGILO_HOME, the folder that it is in; set that in the environment, or make the folder a link", path)
	}
	return s, nil
}

// Lookup returns a setting, and whether it is set at all.
func (s Settings) Lookup(name string) (string, bool) {
	if value, ok := os.LookupEnv(name); ok {
		return value, true
	}
	value, ok := s.file[name]
	return value, ok
}

// Get returns a setting, or "" if it is not set.
func (s Settings) Get(name string) string {
	value, _ := s.Lookup(name)
	return value
}

// parseSettings takes lines as people write them for a shell, with quotes,
// comments and "export". It returns the number of the first bad line, or zero.
func parseSettings(text []byte, into map[string]string) int {
	for i, line := range strings.Split(string(TrimBOM(text)), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		name, value, ok := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		name, value = strings.ToUpper(strings.TrimSpace(name)), strings.TrimSpace(value)
		if !ok || !strings.HasPrefix(name, "SIGILO_") {
			return i + 1
		}
		if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, `'`) {
			if value, _, ok = strings.Cut(value[1:], value[:1]); !ok {
				return i + 1
			}
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		into[name] = strings.TrimSpace(value)
	}
	return 0
}

// home ignores XDG_DATA_HOME on purpose: a login shell has it and cron does not.
func home() string {
	if dir := os.Getenv("SIGILO_HOME"); dir != "" {
		return dir
	}
	dir := userHome()
	switch {
	case dir == "":
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(dir, "AppData", "Local", "sigilo")
	case runtime.GOOS == "darwin":
		return filepath.Join(dir, "Library", "Application Support", "sigilo")
	}
	return filepath.Join(dir, ".local", "share", "sigilo")
}

func userHome() string {
	if dir, err := os.UserHomeDir(); err == nil {
		return dir
	}
	if u, err := user.Current(); err == nil {
		return u.HomeDir
	}
	return ""
}
