package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/feed"
	"github.com/feedwire/feedwire/shared/fetch"
)

func init() { commands = append(commands, newCheckCommand()) }

type checkOptions struct {
	asJSON    bool
	base      string
	allow     []string
	allowHTTP bool

	asPage  bool
	watched catalog.Feed // Only its selection is set.
}

func (o checkOptions) isPage() bool {
	return o.asPage || o.watched.Selector != "" || len(o.watched.Ignore) > 0
}

// checkPage shows the text that would be compared.
func (o checkOptions) checkPage(body []byte, source feed.Source) (checkedFeed, error) {
	o.watched.Kind = catalog.WatchPage
	parsed, err := o.watched.CheckPage(body, source)
	if err != nil {
		return checkedFeed{}, err
	}
	reading, err := o.watched.ReadPage(body, source)
	return checkedFeed{Feed: parsed, pageText: reading.Text}, err
}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check URL|FILE",
		Short: "Show how a feed reads, and what about it will matter",
		Long:  "Show how a feed reads, and what about it will matter. Given a web page, find its feed,\nor with --page, --selector or --ignore show the text that watching it would compare.\nNeeds no server and stores nothing. The file - is standard input.",
		Example: `  feedwire check https://blog.example.org
  feedwire check feed.xml --url https://blog.example.org/feed.xml --json
  feedwire check https://example.org/pricing --selector main --ignore .ad`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var checked checkedFeed
			var err error
			if strings.Contains(args[0], "://") {
				checked, err = options.checkURL(command.Context(), args[0])
			} else {
				checked, err = options.checkFile(args[0], command.InOrStdin())
			}
			if err != nil {
				return err
			}
			if options.asJSON {
				return checked.writeJSON(command.OutOrStdout())
			}
			return checked.writeText(command.OutOrStdout())
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.asJSON, "json", false, "print every item in full, as JSON")
	flags.StringVar(&options.base, "url", "", "the `address` that the file came from, for its relative links")
	flags.StringSliceVar(&options.allow, "allow", nil, "private ranges and `hosts` that may be fetched, as in network.allow")
	flags.BoolVar(&options.allowHTTP, "allow-http", false, "fetch over plain HTTP, as with allow_http")
	flags.BoolVar(&options.asPage, "page", false, "read it as a watched page, and print the text that is compared")
	flags.StringVar(&options.watched.Selector, "selector", "", "the CSS `selector` of the watched part of a page")
	flags.StringArrayVar(&options.watched.Ignore, "ignore", nil, "a CSS `selector` of what to leave out of a page; may be repeated")
	return command
}

type checkedFeed struct {
	*feed.Feed
	foundAt  string // Set if a web page led to the feed.
	pageText string // Set for a watched page.
}

func (o checkOptions) checkURL(ctx context.Context, address string) (checkedFeed, error) {
	if o.base != "" {
		return checkedFeed{}, errors.New("--url is for files: a fetched feed's links resolve against its own address")
	}
	allowed, err := fetch.ParseAllowed(o.allow)
	if err != nil {
		return checkedFeed{}, fmt.Errorf("--allow: %w", err)
	}
	client := fetch.NewClient(allowed)
	defer client.Close()

	if o.isPage() {
		o.watched.URL, o.watched.AllowHTTP = address, o.allowHTTP
		body, source, err := client.Document(ctx, o.watched.PageRequest(address))
		if err != nil {
			return checkedFeed{}, err
		}
		return o.checkPage(body, source)
	}
	var checked checkedFeed
	followed := false
	var source feed.Source
	checked.Feed, source, err = feed.Find(ctx, address, func(ctx context.Context, next string) ([]byte, feed.Source, error) {
		request := fetch.Request{URL: next, AllowHTTP: o.allowHTTP}
		if next != address {
			request.Home, followed = address, true
		}
		return client.Document(ctx, request)
	})
	if followed {
		checked.foundAt = source.URL
	}
	return checked, err
}

func (o checkOptions) checkFile(name string, input io.Reader) (checkedFeed, error) {
	if o.base != "" {
		if _, err := fetch.ParseURL(o.base); err != nil {
			return checkedFeed{}, fmt.Errorf("--url: %w", err)
		}
	}
	if name != "-" {
		file, err := os.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			return checkedFeed{}, fmt.Errorf("there is no file %q: for a web address, begin with https://", name)
		} else if err != nil {
			return checkedFeed{}, err
		}
		defer file.Close()
		input = file
	}
	body, err := io.ReadAll(io.LimitReader(input, feed.MaxSize+1))
	if err != nil {
		return checkedFeed{}, err
	}
	source := feed.Source{URL: o.base}
	if o.isPage() {
		return o.checkPage(body, source)
	}
	parsed, err := feed.Parse(body, source)
	if errors.Is(err, feed.ErrWebPage) {
		for _, link := range feed.Discover(body, source) {
			err = fmt.Errorf("%w\n  it names the feed %s", err, terminal.Line(link.URL))
		}
	}
	return checkedFeed{Feed: parsed}, err
}

func (c checkedFeed) writeJSON(out io.Writer) error {
	report := c.Report()
	report.FoundAt = c.foundAt
	return terminal.JSON(out, report)
}

// itemsListed keeps the report on one screen.
const itemsListed = 10

func (c checkedFeed) writeText(out io.Writer) error {
	if c.pageText != "" {
		var text strings.Builder
		for line := range strings.SplitSeq(c.Title+"\n\n"+c.pageText, "\n") {
			text.WriteString(terminal.Line(line) + "\n")
		}
		_, err := io.WriteString(out, text.String())
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\n\n", terminal.Line(cmp.Or(c.Title, "(untitled feed)")))
	for _, row := range [][2]string{
		{"Found at", c.foundAt},
		{"Format", map[string]string{"rss": "RSS", "atom": "Atom", "json": "JSON Feed"}[c.Format]},
		{"Link", c.Link},
		{"Hub", cmp.Or(strings.Join(c.Hubs, ", "), "none, so changes are found by polling")},
		{"Hints", c.Hints.String()},
		{"Items", c.describeItems()},
	} {
		if row[1] != "" {
			fmt.Fprintf(table, "%s\t%s\n", row[0], terminal.Line(row[1]))
		}
	}

	for i := range min(len(c.Entries), itemsListed) {
		if i == 0 {
			fmt.Fprintln(table)
		}
		entry, when := &c.Entries[i], "undated"
		if date := cmp.Or(entry.Published, entry.Modified); !date.IsZero() {
			when = date.Format("2006-01-02 15:04 MST")
		}
		fmt.Fprintf(table, "%s\t%s\n", when, terminal.Line(cmp.Or(entry.Title, terminal.Short(entry.Text(), 70), "(untitled)")))
		if entry.URL != "" {
			fmt.Fprintf(table, "\t%s\n", terminal.Line(entry.URL))
		}
	}
	if more := len(c.Entries) - itemsListed; more > 0 {
		fmt.Fprintf(table, "\t… and %d more, which --json shows\n", more)
	}

	for i, warning := range c.Warnings() {
		if i == 0 {
			fmt.Fprintln(table, "\nWarnings")
		}
		fmt.Fprintf(table, "  - %s\n", terminal.Line(warning))
	}
	return table.Flush()
}

func (c checkedFeed) describeItems() string {
	var newest time.Time
	for i := range c.Entries {
		if date := cmp.Or(c.Entries[i].Published, c.Entries[i].Modified); date.After(newest) {
			newest = date
		}
	}
	text := fmt.Sprint(len(c.Entries))
	if !newest.IsZero() {
		text += ", the newest from " + newest.Format(time.DateOnly)
	}
	if len(c.Tombstones) > 0 {
		text += fmt.Sprintf("; %d marked as deleted", len(c.Tombstones))
	}
	return text
}
