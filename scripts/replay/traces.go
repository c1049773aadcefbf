package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// trace is when one feed published within a window, in Unix seconds.
type trace struct {
	Feed, Kind string
	From, To   int64
	Times      []int64
}

// readTraces reads the odd lines, the even lines, or with "" all.
func readTraces(path, half string) (traces []trace, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for lines, line := json.NewDecoder(file), 1; lines.More(); line++ {
		var t trace
		if err := lines.Decode(&t); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		if t.From <= 0 || t.To <= t.From {
			return nil, fmt.Errorf("%s:%d: from and to must be Unix times, in that order", path, line)
		}
		if slices.Sort(t.Times); half == "" || (half == "odd") == (line%2 == 1) {
			traces = append(traces, t)
		}
	}
	return traces, nil
}
