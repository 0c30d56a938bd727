package embedding

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
)

// path is the file of one text's vector, which holds its numbers and nothing
// else. The URL counts as part of the model, since some servers ignore the name.
func (m *Model) path(text string) (string, error) {
	model := sha256.Sum256([]byte(m.endpoint.URL + "\x00" + m.endpoint.Model))
	return home.Path("cache", "vectors", fmt.Sprintf("%.8x", model), fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))))
}

// cached returns nil unless the cache has a vector of this size.
func (m *Model) cached(text string, size int) []float32 {
	path, _ := m.path(text)
	data, _ := os.ReadFile(path)
	vector := make([]float32, size)
	if n, err := binary.Decode(data, binary.LittleEndian, vector); err != nil || n != len(data) {
		return nil
	}
	return vector
}

// store ignores failure: in a read-only home, the vector is only asked for again.
func (m *Model) store(text string, vector []float32) {
	data, _ := binary.Append(nil, binary.LittleEndian, vector)
	if path, err := m.path(text); err == nil {
		home.WriteDisposable(path, data)
	}
}
