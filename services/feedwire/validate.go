package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/shared/catalog"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:     "validate [FILE]",
		Short:   "Check a configuration file, without fetching or changing anything",
		Example: "  feedwire validate --config feedwire.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE:    validate,
	})
}

func validate(_ *cobra.Command, args []string) error {
	if len(args) == 1 {
		global.config = args[0]
	}
	file, err := global.loadConfig()
	if err != nil {
		return err
	}
	if file == nil {
		return errors.New("there is no " + defaultConfig + " here; name a file with --config")
	}
	var counts []string
	for _, kind := range catalog.Listed {
		counts = append(counts, english.Plural(file.Count(kind), kind.Singular(), string(kind)))
	}
	fmt.Printf("%s is valid: %s\n", global.configPath(), strings.Join(counts, ", "))
	return nil
}
