package pdf

import (
	"context"
	"io"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	wasm "github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/platform/memory"
)

const maxHeap = 512 << 20

// PDFium is WebAssembly. Compiling it takes seconds; interpreting it starts at once,
// but is some 20 times slower. So a process interprets its first few pages, which
// are all that most commands have, and compiles when it is given more.
const (
	pagesToInterpret = 4
	bytesLikeAPage   = 256 << 10 // of fonts and pictures to decode
)

var (
	pagesSoFar  atomic.Int64
	interpreted = sandbox{config: wazero.NewRuntimeConfigInterpreter}
	compiled    = sandbox{config: wazero.NewRuntimeConfig}
)

// turns limits the instances at work. Further files wait in line, for if all started
// at once, each would hold some of the memory budget and none would have enough.
var turns = make(chan struct{}, 4)

func waitForTurn(ctx context.Context) (done func(), err error) {
	select {
	case turns <- struct{}{}:
		return func() { <-turns }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func chooseSandbox(pages, size int) *sandbox {
	if pagesSoFar.Add(int64(pages+size/bytesLikeAPage)) <= pagesToInterpret {
		return &interpreted
	}
	return &compiled
}

// A sandbox makes instances of PDFium. They share code, and nothing else.
type sandbox struct {
	config func() wazero.RuntimeConfig

	mu        sync.Mutex
	pool      pdfium.Pool // made at the first use
	instances int
	next      *heap // for the instance that is being made
}

// newInstance returns an instance whose calls are interrupted when ctx ends.
func (s *sandbox) newInstance(ctx context.Context, h *heap) (_ pdfium.Pdfium, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pool == nil {
		lasting := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
		lasting = experimental.WithMemoryAllocator(lasting, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return s.next }))
		s.pool, err = webassembly.Init(webassembly.Config{
			Context:       lasting,
			RuntimeConfig: s.config().WithCoreFeatures(wasm.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithCloseOnContextDone(true),
			FSConfig:      wazero.NewFSConfig(), // nil would mount the whole file system
			Stdout:        io.Discard,
			Stderr:        io.Discard,
			MaxTotal:      -1, // turns is the limit
		})
		if err != nil {
			return nil, err
		}
	}
	s.next = h
	defer func() { s.next = nil }()
	instance, err := s.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	s.instances++
	// The library's way to interrupt a call is Kill, which races with that call. The
	// context that it passes to wazero does not, but is a field of an internal type.
	reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Context").Set(reflect.ValueOf(ctx))
	return instance, nil
}

// release frees an instance, and with it all that it had open.
func (s *sandbox) release(instance pdfium.Pdfium) {
	_ = instance.Kill() // which fails only if done twice
	s.mu.Lock()
	s.instances--
	s.mu.Unlock()
	if pagesSoFar.Load() > pagesToInterpret {
		interpreted.closeIfIdle() // its code takes 130 MB
	}
}

func (s *sandbox) closeIfIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pool != nil && s.instances == 0 {
		_ = s.pool.Close() // which fails only if done twice
		s.pool = nil
	}
}

// A heap is the memory of one instance. PDFium may leave out what it has no memory
// for and go on, so a refusal ends the job.
type heap struct {
	ctx  context.Context
	fail func(error)
	data []byte
}

// newHeap has room for PDFium to start, which must not fail.
func newHeap(ctx context.Context, fail func(error)) (*heap, error) {
	const size = 32 << 20
	if err := memory.Reserve(ctx, size); err != nil {
		return nil, err
	}
	return &heap{ctx, fail, make([]byte, 0, size)}, nil
}

// Reallocate implements [experimental.LinearMemory].
func (h *heap) Reallocate(size uint64) []byte {
	if size > maxHeap {
		h.fail(object.TooLarge(maxHeap>>20, "MB of memory"))
		return nil
	}
	if int(size) > cap(h.data) {
		room := min(max(int(size), cap(h.data)/4*5), maxHeap)
		if err := memory.Reserve(h.ctx, int64(room-cap(h.data))); err != nil {
			h.fail(err)
			return nil
		}
		h.data = append(make([]byte, 0, room), h.data...)
	}
	h.data = h.data[:size]
	return h.data
}

// Free leaves the memory to the garbage collector.
func (*heap) Free() {}
