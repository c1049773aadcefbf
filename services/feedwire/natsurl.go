package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/console/api"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:     "nats-url",
		Short:   "Print a NATS URL that can read the events and nothing else",
		Example: `  nats -s "$(feedwire nats-url)" sub 'feedwire.items.>'`,
		Args:    cobra.NoArgs,
		RunE:    printNATSURL,
	})
}

func printNATSURL(command *cobra.Command, _ []string) error {
	if global.server != "" {
		var answer api.ReaderURL
		if err := remote.Get(command.Context(), "/nats-url", &answer); err != nil {
			return err
		}
		fmt.Println(answer.URL)
		return nil
	}
	addresses, err := global.dir().Addresses()
	if err != nil {
		return err
	}
	if addresses.NATSURL == "" {
		return errors.New("this feedwire uses an external NATS server; ask its operator for a user that can read ITEMS")
	}
	fmt.Println(addresses.NATSURL)
	return nil
}
