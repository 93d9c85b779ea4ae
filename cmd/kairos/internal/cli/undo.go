package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

type undoCmd struct {
	ID  string `arg:"" optional:"" help:"A change or a batch, as kairos activity lists it. Default: the newest that stands."`
	Yes bool   `short:"y" help:"Do not ask."`
	asJSON
}

// undoAnswer is what people are shown of a preview or a result of kairos_undo.
type undoAnswer struct {
	Preview      string         `json:"preview"`
	Changes      []change.Field `json:"changes"`
	Warnings     []string       `json:"warnings"`
	Steps        []undoAnswer   `json:"steps"`
	Confirmation string         `json:"confirmation"`
	Left         []struct {
		Summary string `json:"summary"`
		Why     string `json:"why"`
	} `json:"left"`
}

func (a undoAnswer) print(out io.Writer) {
	if a.Preview != "" {
		fmt.Fprintln(out, safetext.Line(a.Preview, 400))
	}
	for _, field := range a.Changes {
		fmt.Fprintf(out, "  %s: %s → %s\n", field.Field, safetext.Quote(field.From), safetext.Quote(field.To))
	}
	for _, warning := range a.Warnings {
		fmt.Fprintln(out, "  Note:", safetext.Line(warning, 600))
	}
	for _, step := range a.Steps {
		step.print(out)
	}
	for _, left := range a.Left {
		fmt.Fprintf(out, "Left as it is: %s. %s\n", safetext.Line(left.Summary, 300), safetext.Line(left.Why, 300))
	}
}

func (c undoCmd) Run(s session) (err error) {
	terminal := s.terminal()
	defer terminal.Close()
	if c.ID == "" {
		if c.ID, err = newestChange(s, terminal); err != nil {
			return err
		}
	}
	var result json.RawMessage
	call := func(confirmation string) (answer undoAnswer, err error) {
		result, err = terminal.Call(s, "kairos_undo", rawjson.Of(struct {
			ID           string `json:"id"`
			Confirmation string `json:"confirmation,omitempty"`
		}{c.ID, confirmation}))
		if err == nil {
			err = json.Unmarshal(result, &answer)
		}
		return answer, err
	}
	answer, err := call("")
	if err == nil && answer.Confirmation != "" {
		answer.print(os.Stderr)
		err = ask.Present(c.Yes).Proceed("Undo it?", false)
		if err == nil {
			answer, err = call(answer.Confirmation)
		}
	}
	if err != nil {
		return err
	}
	stopped := stoppedAt(result)
	c.print(result, func() {
		if len(answer.Left) == 0 && stopped == nil {
			fmt.Println("Undone:", c.ID)
		} else {
			fmt.Println("Not wholly undone:", c.ID)
		}
		answer.print(os.Stdout)
	})
	return stopped
}

// newestChange does not skip one that cannot be undone: taking back an older one would surprise.
func newestChange(s session, terminal *client.Client) (string, error) {
	entries, _, err := history(s, terminal, change.Filter{Limit: 5000})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(entries, func(e result.ActivityEntry) bool {
		return (e.Status == change.StatusDone || e.Status == change.StatusUnknown) && e.UndoneBy == "" && e.Action != "undo"
	})
	if at < 0 {
		return "", fault.New(fault.NotFound, "There is no change to undo.").WithFix("`kairos activity` lists what Kairos did.")
	}
	return cmp.Or(entries[at].PlanID, entries[at].ID), nil
}
