package server

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"io"
	"os"

	"example.com/sigilo.git/sdk/api"
)

// Limits on a reply that waits for its upload to end.
const (
	spoolMemory       = 1 << 20
	maxSpool    int64 = 2 << 30
)

// A spool holds bytes until they can be sent. What outgrows memory goes to a
// temporary file with no name, encrypted under a key that is never stored.
type spool struct {
	size   int64
	latest bytes.Buffer // what is not in the file

	file    *os.File // nil until it is needed
	key     cipher.Block
	encrypt cipher.Stream
}

func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	if s.size > maxSpool {
		return 0, api.Errorf(api.CodeTooLarge, "the reply is over the limit of %d GiB for one that must wait for its upload; split the input, or use the CLI or the SDK with no proxy", maxSpool>>30)
	}
	s.latest.Write(p)
	if s.latest.Len() > spoolMemory {
		if err := s.spill(); err != nil {
			return 0, api.Errorf(api.CodeUnavailable, "the service cannot hold the reply: %w; its operator should give TMPDIR room", err)
		}
	}
	return len(p), nil
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "reply-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // Windows refuses, and Close tries again
		secret := make([]byte, 32)
		rand.Read(secret)
		s.key, _ = aes.NewCipher(secret) // fails only on a wrong size
		s.encrypt = s.keyStream()
	}
	s.encrypt.XORKeyStream(s.latest.Bytes(), s.latest.Bytes())
	_, err = s.latest.WriteTo(s.file)
	return err
}

// keyStream can start from a fixed counter, since a key serves one file.
func (s *spool) keyStream() cipher.Stream { return cipher.NewCTR(s.key, make([]byte, aes.BlockSize)) }

// contents returns all that was written.
func (s *spool) contents() (io.Reader, error) {
	if s.file == nil {
		return &s.latest, nil
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return io.MultiReader(cipher.StreamReader{S: s.keyStream(), R: s.file}, &s.latest), err
}

func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	defer os.Remove(s.file.Name())
	return s.file.Close()
}
