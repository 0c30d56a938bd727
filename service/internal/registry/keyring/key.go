// Package keyring finds, makes and replaces the master key, and does all that needs
// it: sealing, the keyed index, pseudonyms and surrogates. It touches no database, and
// no key in use leaves it.
//
// Every construction here is a stored format. Each subkey is HKDF-SHA256 of the
// master key, with no salt and the info "sigilo PURPOSE v1". A master key is 32 random
// bytes. One from a rotation may end in 64 more, the pseudonym and surrogate subkeys
// of the key before it, which it then uses as its own.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"sync"

	"example.com/sigilo.git/sdk/api"
)

const (
	keySize     = 32
	sealVersion = 1 // the first byte of a sealed value
)

// A Key is a master key's subkeys. It is safe for concurrent use.
type Key struct {
	file             string
	masking          []byte // the subkeys that a successor can inherit
	fingerprint      string
	seal             cipher.AEAD
	index, pseudonym *mac
	surrogate        ff1
}

func derive(master []byte, file string) *Key {
	subkey := func(purpose string) []byte {
		return must(hkdf.Key(sha256.New, master, nil, "sigilo "+purpose+" v1", keySize))
	}
	masking := master[keySize:]
	if len(masking) == 0 {
		masking = append(subkey("pseudonym"), subkey("surrogate")...)
	}
	return &Key{
		masking:     masking,
		file:        file,
		fingerprint: letters(subkey("fingerprint")),
		seal:        must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(subkey("seal"))))),
		index:       newMAC(subkey("index")),
		pseudonym:   newMAC(masking[:keySize]),
		surrogate:   ff1{must(aes.NewCipher(masking[keySize:]))},
	}
}

// Blank returns a key that stands in where there is none yet. It is no secret:
// use it only to look in tables that are empty.
func Blank() *Key { return derive(make([]byte, keySize), "") }

// Ephemeral returns a key that is stored nowhere.
func Ephemeral() *Key { return derive(newMaster(), "") }

// must is for constructors that fail only on a wrong key size.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Source names the setting or the file that the key came from.
func (k *Key) Source() string { return sourceName(k.file) }

// File returns the file that the key came from, or "" if it came from a setting.
func (k *Key) File() string { return k.file }

// Fingerprint tells keys apart, and is safe to show.
func (k *Key) Fingerprint() string { return k.fingerprint }

// Seal encrypts a value with AES-256-GCM. It opens only for the same owner, so
// it cannot be moved to another row.
func (k *Key) Seal(owner, value string) []byte {
	return k.seal.Seal([]byte{sealVersion}, nil, []byte(value), []byte(owner))
}

// Open undoes Seal.
func (k *Key) Open(owner string, sealed []byte) (string, error) {
	if len(sealed) > 0 && sealed[0] == sealVersion {
		if value, err := k.seal.Open(nil, nil, sealed[1:], []byte(owner)); err == nil {
			return string(value), nil
		}
	}
	return "", api.Errorf(api.CodeInternal, "the sealed identifiers of %s are damaged; restore the database from a backup", owner)
}

// Index returns what a value is looked up by: the first 16 bytes of its
// HMAC-SHA256. Without the key, no guess can be tested against it.
func (k *Key) Index(value string) []byte { return k.index.sum(value)[:16] }

// Pseudonym returns the letters of the HMAC-SHA256 of "kind:canonical".
func (k *Key) Pseudonym(kind api.Kind, canonical string) string {
	return letters(k.pseudonym.sum(string(kind) + ":" + canonical))
}

// Shuffle encrypts digits in place, as FF1 with AES-256 does.
func (k *Key) Shuffle(tweak string, radix int, digits []byte) {
	k.surrogate.encrypt(tweak, radix, digits)
}

// letters spells the first 16 bytes of a hash, each modulo 26, from a to z. Hex
// could by chance hold a run of digits that scans as an identifier.
func letters(sum []byte) string {
	var text [16]byte
	for i := range text {
		text[i] = 'a' + sum[i]%26
	}
	return string(text[:])
}

// A mac reuses its hashes, since keying one costs more than using it.
type mac struct{ hashes sync.Pool }

func newMAC(key []byte) *mac {
	return &mac{sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
}

func (m *mac) sum(value string) []byte {
	h := m.hashes.Get().(hash.Hash)
	defer m.hashes.Put(h)
	h.Reset()
	h.Write([]byte(value))
	return h.Sum(nil)
}
