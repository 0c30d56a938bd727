package find

func (s *scanner) scan(dst []Match, from, to int) []Match { return s.try(dst, from, to) }
