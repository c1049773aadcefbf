package terminal

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
)

// Table prints rows in aligned columns. An empty cell is a dash, so that scripts can count columns.
func Table(out io.Writer, rows [][]string) error {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = cmp.Or(Line(row[i]), "-")
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	buffered := bufio.NewWriter(out)
	for _, row := range rows {
		last := len(row) - 1
		for i, cell := range row[:last] {
			fmt.Fprint(buffered, cell, strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2))
		}
		fmt.Fprintln(buffered, row[last])
	}
	return buffered.Flush()
}

// Fields prints decoded JSON with a line for each value, under its dotted path.
// The keys named come first, in their order.
func Fields(out io.Writer, fields map[string]any, first []string) error {
	var rows [][]string
	for _, key := range first {
		rows = flatten(rows, key, fields[key])
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(first, key) {
			rows = flatten(rows, key, fields[key])
		}
	}
	return Table(out, rows)
}

func flatten(rows [][]string, path string, value any) [][]string {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			rows = flatten(rows, path+"."+key, value[key])
		}
	case []any:
		var words []string
		for i, item := range value {
			if _, nested := item.(map[string]any); nested {
				rows = flatten(rows, fmt.Sprint(path, ".", i), item)
			} else {
				words = append(words, fmt.Sprint(item))
			}
		}
		rows = flatten(rows, path, strings.Join(words, ", "))
	default:
		text := fmt.Sprint(value)
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			text = Time(t)
		}
		if text != "" {
			rows = append(rows, []string{path, strings.ReplaceAll(text, "\n", `\n`)})
		}
	}
	return rows
}
