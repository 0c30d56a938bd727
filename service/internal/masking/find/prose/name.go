package prose

func (r *reader) name(int) int    { return 0 }
func (r *reader) address(int) int { return 0 }
