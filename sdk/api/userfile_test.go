package api

import (
	"fmt"
	"os"
	"testing"
)

func TestWithoutPathKeepsTheCauseAndTheCode(t *testing.T) {
	pathErr := &os.PathError{Op: "write", Path: "private", Err: os.ErrClosed}
	for _, err := range []error{pathErr, fmt.Errorf("copying: %w", pathErr), &os.LinkError{Old: "private", Err: os.ErrClosed}} {
		if got := WithoutPath(err).Error(); got != os.ErrClosed.Error() {
			t.Errorf("got %q", got)
		}
	}
	// A pipe to an embedded service fails so, and the exit code depends on the code.
	if err := WithoutPath(Errorf(CodeUnavailable, "no whole reply: %w", pathErr)); CodeOf(err) != CodeUnavailable {
		t.Errorf("got %v, with the code %q", err, CodeOf(err))
	}
}
