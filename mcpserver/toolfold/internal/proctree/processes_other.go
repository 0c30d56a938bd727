//go:build !linux && !darwin

package proctree

// processes lists nothing here: a tree is its process group or, on Windows, a
// job object, which no descendant can leave and which dies with its owner.
func processes() []Process { return nil }
