package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/client"
	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/catalog"
)

// remote is the feedwire that client commands talk to.
var remote = client.Client{Find: findServer}

// findServer takes what the flags and the environment leave out from the data folder.
func findServer() (server, token string, err error) {
	if server = strings.TrimRight(global.server, "/"); server == "" {
		addresses, err := global.dir().Addresses()
		if err != nil {
			return "", "", err
		}
		server = addresses.Server
	}
	if !strings.Contains(server, "://") {
		return "", "", fmt.Errorf("give --server the URL of the process that runs the console, such as http://%s", cmp.Or(server, defaultListen))
	}
	if token = os.Getenv("FEEDWIRE_TOKEN"); token == "" {
		if token, err = global.dir().Read("token"); err != nil {
			return "", "", fmt.Errorf("there is no admin token in %s; set FEEDWIRE_TOKEN", global.data)
		}
	}
	return server, token, nil
}

func pathOf(kind catalog.Kind, id string) string {
	if kind == catalog.KindSettings {
		return "/settings"
	}
	return "/" + string(kind) + "/" + url.PathEscape(id)
}

// withJSON gives a command the flag --json.
func withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("json", false, "print JSON, as the API gives it")
	return command
}

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

// answered calls the API and decodes its answer, which with --json is printed
// as it came. What is meant for people then goes nowhere.
func answered(command *cobra.Command, method, path string, body, result any) (forPeople io.Writer, status int, err error) {
	var raw json.RawMessage
	if status, err = remote.Exchange(command.Context(), method, path, body, &raw); err != nil {
		return nil, 0, err
	}
	forPeople, err = present(command, raw, result)
	return forPeople, status, err
}

// present is the part of answered that follows the call.
func present(command *cobra.Command, raw json.RawMessage, result any) (forPeople io.Writer, err error) {
	if err := json.Unmarshal(raw, result); err != nil {
		return nil, err
	}
	if wantsJSON(command) {
		return io.Discard, terminal.JSON(command.OutOrStdout(), raw)
	}
	return command.OutOrStdout(), nil
}
