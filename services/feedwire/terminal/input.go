package terminal

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Secret reads all of standard input, or at a terminal asks for one line and does not show it.
func Secret(ctx context.Context, name string) ([]byte, error) {
	input := int(os.Stdin.Fd())
	state, err := term.GetState(input)
	if err != nil {
		return io.ReadAll(os.Stdin)
	}
	fmt.Fprintf(os.Stderr, "%s: ", name)
	defer fmt.Fprintln(os.Stderr)
	var text []byte
	typed := make(chan struct{})
	go func() {
		defer close(typed)
		text, err = term.ReadPassword(input)
	}()
	select {
	case <-typed:
		return text, err
	case <-ctx.Done():
		_ = term.Restore(input, state) // Or the shell would be left without echo.
		return nil, context.Cause(ctx)
	}
}
