package keyring

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/sigilo.git/sdk/api"
)

// Successor returns the key that is to replace k, from a file that it makes unless
// an earlier call did. It can inherit k's pseudonyms and surrogates.
func (k *Key) Successor(path string, inherit bool) (*Key, error) {
	secret := newMaster()
	if inherit {
		secret = append(secret, k.masking...)
	}
	if _, err := os.Stat(path); err != nil {
		if err := createWhole(path, base64.StdEncoding.EncodeToString(secret)+"\n"); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, api.Errorf(api.CodeUnavailable, "cannot write the new key: %w; give --out a file in a folder that you can write to", err)
		}
	}
	next, err := loadFile(path)
	switch {
	case err != nil:
		return nil, err
	case next.fingerprint == k.fingerprint:
		return nil, api.Errorf(api.CodeInvalid, "%s holds the key that is set already; to rotate that, give --out a new file", path)
	case inherit && !bytes.Equal(next.masking, k.masking):
		return nil, api.Errorf(api.CodeInvalid, "%s holds a key that would change the pseudonyms; add --new-pseudonyms, or give --out a new file", path)
	case !inherit && bytes.Equal(next.masking, k.masking):
		return nil, api.Errorf(api.CodeInvalid, "%s holds a key that keeps the pseudonyms; finish that rotation without --new-pseudonyms, and then rotate again", path)
	}
	return next, nil
}

// Retire moves next into k's file, and returns the name under which k is kept.
func (k *Key) Retire(next *Key) (string, error) {
	retired := k.file + ".old-" + k.fingerprint
	if err := os.Link(k.file, retired); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", next.cannotMove(k.file, err)
	}
	return retired, next.MoveTo(k.file)
}

// MoveTo renames the file of a key that the database now needs.
func (k *Key) MoveTo(path string) error {
	if err := os.Rename(k.file, path); err != nil {
		return k.cannotMove(path, err)
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func (k *Key) cannotMove(path string, err error) error {
	return api.Errorf(api.CodeUnavailable, "the database now needs the key in %s, which cannot be moved: %w; put it in place of %s", k.file, err, path)
}
