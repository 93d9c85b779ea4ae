package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

type undoCmd struct {
	ID  string `arg:"" optional:"" help:"A change or a plan, as kairos activity lists it. Default: the newest that stands."`
	Yes bool   `short:"y" help:"Do not ask."`
	asJSON
}

func (c undoCmd) Run(s session) (err error) {
	terminal := s.terminal()
	defer terminal.Close()
	terminal.ByUser = true
	if c.ID == "" {
		if c.ID, err = newestChange(s, terminal); err != nil {
			return err
		}
	}
	raw, err := c.previewAndUndo(s, terminal)
	if err != nil {
		return err
	}
	var undone result.Undone
	if err := json.Unmarshal(raw, &undone); err != nil {
		return err
	}
	stopped := stoppedAt(raw)
	c.print(raw, func() {
		if len(undone.Left) == 0 && stopped == nil {
			screen.Println("Undone:", c.ID)
		} else {
			screen.Println("Not wholly undone:", c.ID)
		}
		printLeft(os.Stdout, undone.Left)
	})
	return stopped
}

// previewAndUndo returns the result of kairos_undo. If that previews first, the person is asked.
func (c undoCmd) previewAndUndo(s session, terminal *client.Client) (json.RawMessage, error) {
	call := func(confirmation string) (json.RawMessage, error) {
		return terminal.CallToTheEnd(s, "kairos_undo", rawjson.Of(struct {
			ID           string `json:"id"`
			Confirmation string `json:"confirmation,omitempty"`
		}{c.ID, confirmation}), func() { fmt.Fprintln(os.Stderr, "Still working…") })
	}
	raw, err := call("")
	if err != nil {
		return nil, err
	}
	var preview result.Preview
	if err := json.Unmarshal(raw, &preview); err != nil {
		return nil, err
	}
	if preview.Confirmation == "" {
		return raw, nil
	}
	printStep(os.Stderr, preview.StepPreview)
	for _, step := range preview.Steps {
		printStep(os.Stderr, step)
	}
	printLeft(os.Stderr, preview.Left)
	if err := ask.Present(c.Yes).Proceed("Undo it?", false); err != nil {
		return nil, err
	}
	return call(preview.Confirmation)
}

func printStep(out *os.File, step result.StepPreview) {
	screen.Fprintf(out, "%s\n", safetext.WholeLine(step.Preview))
	for _, field := range step.Changes {
		screen.Fprintf(out, "  %s: %s → %s\n", safetext.WholeLine(field.Label()), fieldValue(field.From), fieldValue(field.To))
	}
	for _, warning := range step.Warnings {
		screen.Fprintf(out, "  Note: %s\n", safetext.WholeLine(warning))
	}
}

func fieldValue(text string) string {
	if text == "" {
		return "none"
	}
	return safetext.WholeQuote(text)
}

func printLeft(out *os.File, changes []result.LeftChange) {
	for _, left := range changes {
		screen.Fprintf(out, "Left as it is: %s. %s\n", safetext.Line(left.Summary, 300), safetext.Line(left.Why, 300))
	}
}

// newestChange does not skip one that cannot be undone: taking back an older one would surprise.
func newestChange(s session, terminal *client.Client) (string, error) {
	_, listing, err := history(s, terminal, change.Filter{Limit: 5000})
	if err != nil {
		return "", err
	}
	entries := listing.Entries
	at := slices.IndexFunc(entries, change.Entry.Stands)
	if at < 0 {
		return "", fault.New(fault.NotFound, "There is no change to undo.").WithFix("`kairos activity` lists what Kairos did.")
	}
	return cmp.Or(entries[at].PlanID, entries[at].ID), nil
}
