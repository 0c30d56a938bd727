package memory

// A pool is a number of bytes, and who holds them.
type pool struct {
	size, held int64
	byCaller   map[string]int64
}

func newPool(size int64) pool { return pool{size: size, byCaller: map[string]int64{}} }

// A share is what one request holds of a pool.
type share struct {
	pool   *pool
	caller string
	held   int64
}

// hasRoom lets a request grow only while the others leave a quarter of the pool free.
// Otherwise fifty uploads could each take a fiftieth, and all wait for more. The same
// caller's other requests may hold only a third, so that one caller cannot fill it.
func (s *share) hasRoom(bytes int64) bool {
	p := s.pool
	others, callersOthers := p.held-s.held, p.byCaller[s.caller]-s.held
	return p.held+bytes <= p.size && others <= p.size/4*3 && callersOthers <= p.size/3
}

func (s *share) add(bytes int64) {
	s.held += bytes
	s.pool.held += bytes
	s.pool.byCaller[s.caller] += bytes
	if s.pool.byCaller[s.caller] == 0 {
		delete(s.pool.byCaller, s.caller)
	}
}
