package keyring

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
)

// Generate returns a new master key, as SIGILO_KEY and a key file hold it.
func Generate() string { return base64.StdEncoding.EncodeToString(newMaster()) }

func newMaster() []byte {
	master := make([]byte, keySize)
	rand.Read(master)
	return master
}

// Load returns the key that the settings name, or else the one in the home
// folder. If there is none but [Create] could make one, it returns nil.
func Load(settings api.Settings) (*Key, error) {
	text, inline := settings.Lookup("SIGILO_KEY")
	path, named := settings.Lookup("SIGILO_KEY_FILE")
	_, shared := settings.Lookup("SIGILO_DATABASE_URL")
	switch {
	case inline && named:
		return nil, api.Errorf(api.CodeKeyRefused, "SIGILO_KEY and SIGILO_KEY_FILE are both set; unset one")
	case inline:
		return parse(text, "")
	case named:
		// The error leaves out the path, which may be a key set in the wrong variable.
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, api.Errorf(api.CodeKeyRefused, "cannot read SIGILO_KEY_FILE: %w; set it to the key file's path", errors.Unwrap(err))
		}
		return parse(string(text), path)
	case shared:
		return nil, api.Errorf(api.CodeKeyRefused,
			"PostgreSQL needs a key; set SIGILO_KEY or SIGILO_KEY_FILE (for a new database, from `sigilod key generate`)")
	case settings.Home == "":
		return nil, nil
	}
	key, err := loadFile(Path(settings))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return key, err
}

// Path returns where the key is kept if no setting names one.
func Path(settings api.Settings) string { return filepath.Join(settings.Home, "key") }

func loadFile(path string) (*Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, api.Errorf(api.CodeKeyRefused, "cannot read the key: %w; allow reading it, or set SIGILO_KEY", err)
	}
	return parse(string(text), path)
}

// parse reads a key that came from a file or, if that is "", from SIGILO_KEY.
func parse(text, file string) (*Key, error) {
	text = strings.TrimRight(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")), "=")
	master, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil || len(master) != keySize && len(master) != 3*keySize {
		return nil, api.Errorf(api.CodeKeyRefused,
			"%s is not a key of 32 bytes in base64; restore it or, for a new database, use `sigilod key generate`", sourceName(file))
	}
	return derive(master, file), nil
}

func sourceName(file string) string { return cmp.Or(file, "SIGILO_KEY") }

// Create makes the key in the home folder and announces it. Processes that race
// all get the winner's. The caller must know that no database expects another.
func Create(settings api.Settings, log *slog.Logger) (*Key, error) {
	if settings.Home == "" {
		return nil, api.Errorf(api.CodeInvalid, "this user has no home folder; set SIGILO_HOME to a folder for the key, or set SIGILO_KEY")
	}
	switch err := createWhole(Path(settings), Generate()+"\n"); {
	case err == nil:
		log.Warn("created a new key; keep a copy, since sealed identifiers and pseudonyms depend on it", "file", Path(settings))
	case !errors.Is(err, fs.ErrExist):
		return nil, database.WriteError(settings.Home, err)
	}
	return loadFile(Path(settings))
}

// createWhole makes a file appear whole, and only if it does not exist: a link
// fails where a rename would replace.
func createWhole(path, text string) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil {
		return err
	}
	syncFolder(folder)
	return nil
}

func syncFolder(folder string) {
	if dir, err := os.Open(folder); err == nil {
		_ = dir.Sync() // Windows cannot, and need not
		dir.Close()
	}
}
