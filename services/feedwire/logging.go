package main

import (
	"fmt"
	"log/slog"
	"os"
)

func startLogging(format, levelName string) error {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return fmt.Errorf("--log-level: %q is not debug, info, warn or error", levelName)
	}
	options := &slog.HandlerOptions{Level: level}
	handler, known := map[string]slog.Handler{"text": slog.NewTextHandler(os.Stderr, options), "json": slog.NewJSONHandler(os.Stderr, options)}[format]
	if !known {
		return fmt.Errorf("--log-format: %q is not text or json", format)
	}
	slog.SetDefault(slog.New(handler))
	return nil
}
