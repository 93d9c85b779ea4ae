package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

type searchCmd struct {
	Words []string `arg:"" help:"What to look for. Put -- before a word that starts with a minus."`
	Apps  string   `placeholder:"LIST" help:"Search only these apps."`
	Since string   `placeholder:"DATE" help:"Default: all time."`
	Until string   `placeholder:"DATE"`
	Limit int      `default:"15" help:"The most to show, up to 200."`
	IDs   bool     `name:"ids" help:"Show each item's id, for kairos call."`
	asJSON
}

func (searchCmd) Help() string {
	return "Examples:\n\n\tkairos search where is the lease\n\tkairos search '\"door code\"' --apps notes,mail"
}

type searchArgs struct {
	Query  string   `json:"query"`
	Apps   []string `json:"apps,omitempty"`
	Since  string   `json:"since,omitempty"`
	Until  string   `json:"until,omitempty"`
	Limit  int      `json:"limit"`
	Cursor string   `json:"cursor,omitempty"`
}

func (c searchCmd) Run(s session) error {
	apps, err := parseApps(c.Apps)
	if err != nil {
		return err
	}
	found, err := searchWhole(s, searchArgs{Query: strings.Join(c.Words, " "), Apps: apps, Since: c.Since, Until: c.Until, Limit: c.Limit})
	if err == nil {
		c.print(found, func() { c.printHits(found) })
	}
	return err
}

// searchWhole joins the parts of a large result.
func searchWhole(s session, args searchArgs) (whole result.Search, err error) {
	terminal := s.terminal()
	defer terminal.Close()
	for {
		raw, err := terminal.Call(s, "kairos_search", rawjson.Of(args))
		if err != nil {
			return whole, err
		}
		var part struct {
			result.Search
			result.Paged
		}
		if err := json.Unmarshal(raw, &part); err != nil {
			return whole, err
		}
		if args.Cursor == "" {
			whole = part.Search
		} else {
			whole.Results = append(whole.Results, part.Results...)
			whole.Near = append(whole.Near, part.Near...)
		}
		if !part.Paging.HasMore {
			return whole, nil
		}
		args.Cursor = part.Paging.Cursor
	}
}

func (c searchCmd) printHits(found result.Search) {
	c.printRows(found.Results)
	switch {
	case len(found.Results)+len(found.Near) == 0:
		screen.Println(strings.TrimSpace("Nothing was found. " + safetext.Line(found.Note, 400)))
	case found.Total > len(found.Results):
		fmt.Printf("\nThese are the best %d of %d; --limit shows more.\n", len(found.Results), found.Total)
	case len(found.Results) == 0:
		screen.Println("Nothing has every word. These come near:")
	case len(found.Near) > 0:
		screen.Println("\nThese come near:")
	}
	c.printRows(found.Near)
	screen.Printf("\nEvents were searched from %s to %s.\n", found.Searched.Since, found.Searched.Until)
	for _, what := range found.NotSearched {
		screen.Println("Not searched:", safetext.Line(what, 400))
	}
	printGaps(found.Incomplete)
}

func (c searchCmd) printRows(hits []result.Hit) {
	var rows [][]string
	for _, hit := range hits {
		rows = append(rows, []string{access.Title(hit.App), screen.Faint.Of(dayOf(hit.Date)), screen.Bold.Of(title(hit.Title))})
		if hit.Snippet != "" {
			rows = append(rows, []string{"", "", safetext.Line(hit.Snippet, 200)})
		}
		if hit.Missing != nil {
			rows = append(rows, []string{"", "", screen.Faint.Of("without: " + safetext.Line(strings.Join(hit.Missing, ", "), 200))})
		}
		if c.IDs {
			rows = append(rows, []string{"", "", screen.Faint.Of(safetext.Line(hit.ID, 1000))})
		}
	}
	screen.PrintTable(rows)
}
