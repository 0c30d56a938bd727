package zipfile

import (
	"context"
	"io"

	"example.com/sigilo.git/service/internal/platform/memory"
)

const blockSize = 256 << 10

// blocks holds bytes in memory, within the request's budget. One slice would take
// several times their size while it grew.
type blocks struct {
	ctx  context.Context
	list [][]byte // all but the last are full
	size int64
}

func (b *blocks) Write(p []byte) (int, error) {
	if err := memory.Reserve(b.ctx, int64(len(p))); err != nil {
		return 0, err
	}
	for rest := p; len(rest) > 0; {
		if b.size%blockSize == 0 {
			b.list = append(b.list, make([]byte, 0, min(b.size, blockSize))) // the first grows, since most files are small
		}
		last := &b.list[len(b.list)-1]
		n := min(len(rest), blockSize-len(*last))
		*last, rest, b.size = append(*last, rest[:n]...), rest[n:], b.size+int64(n)
	}
	return len(p), nil
}

func (b *blocks) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if at < 0 || at >= b.size {
			return n, io.EOF
		}
		n += copy(p[n:], b.list[at/blockSize][at%blockSize:])
	}
	return n, nil
}
