package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/screen"
	"kairos/services/mail"
	"kairos/services/mail/texts"
	"kairos/shared/api/front"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
)

type indexCmd struct {
	Since string `placeholder:"DAY" help:"How far back to index. The default is all mail."`
	asJSON
}

func (c indexCmd) Run(s session) error {
	var since time.Time
	if c.Since != "" {
		span, err := dates.ParseRange(c.Since, "", clock.Now())
		if err != nil {
			return err
		}
		since = span.Since
	}
	terminal := s.terminal()
	defer terminal.Close()
	ctx, stop := signal.NotifyContext(s, os.Interrupt)
	defer stop()
	bar := newProgressLine(c.JSON)
	progress, err := indexUntilDone(ctx, terminal, since, bar)
	bar.end()
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "Stopped. What was indexed is kept, and `kairos index` goes on from there.")
		return errReported
	}
	if err != nil {
		return err
	}
	c.print(progress, func() {
		screen.Printf("Messages whose text is in the index: %d of %d.\n", progress.Indexed, progress.Messages)
		if progress.Bodies < progress.Messages {
			screen.Println("The index is in memory, which holds no more. `kairos install --index disk` makes room for all.")
		}
		if progress.Withheld > 0 {
			screen.Println("Mail does not give some; they may not be downloaded. Kairos tries them again in two hours.")
		}
		if progress.Skipped > 0 {
			screen.Printf("Mailboxes that Mail did not give, and that are not counted: %d.\n", progress.Skipped)
		}
	})
	return nil
}

func indexUntilDone(ctx context.Context, terminal *client.Client, since time.Time, bar *progressLine) (progress texts.Progress, err error) {
	// One column of a very large mailbox takes many steps that show nothing new.
	const patience = 10 * time.Minute
	command := front.AgentCommand{Agent: "mail", Operation: string(mail.OpIndex), Input: rawjson.Of(since)}
	for moved := clock.Now(); clock.Now().Sub(moved) < patience; {
		step, cancel := context.WithTimeout(ctx, time.Minute)
		raw, err := client.Ask(step, terminal, front.Command, command)
		cancel()
		before := progress
		if err == nil {
			err = json.Unmarshal(raw, &progress)
		}
		switch {
		case err != nil:
			return progress, err
		case progress != before:
			moved = clock.Now()
			bar.show(describeProgress(progress))
		}
		if progress.Done() {
			return progress, nil
		}
	}
	return progress, fault.New(fault.Timeout, "Mail has stopped answering. What was indexed is kept.").WithFix("Look at Mail, and run `kairos index` again.")
}

func describeProgress(progress texts.Progress) string {
	const width = 30
	if !progress.Headers {
		return "Reading Mail's headers first"
	}
	done := progress.Indexed + progress.Withheld
	filled := width
	if done < progress.Bodies {
		filled = width * done / progress.Bodies
	}
	left := (time.Duration(progress.SecondsLeft) * time.Second).String()
	if progress.SecondsLeft >= 120 {
		left = fmt.Sprint((progress.SecondsLeft+30)/60, " min")
	}
	return fmt.Sprintf("%s%s %d of %d, about %s left", strings.Repeat("█", filled), strings.Repeat("░", width-filled), done, progress.Bodies, left)
}

// progressLine is redrawn on a terminal, and is a line for each change elsewhere.
type progressLine struct {
	isSilent, isTerminal bool
	shown                string
}

func newProgressLine(isSilent bool) *progressLine {
	return &progressLine{isSilent: isSilent, isTerminal: screen.IsTerminal(os.Stderr)}
}

func (l *progressLine) show(text string) {
	switch {
	case l.isSilent || text == l.shown:
		return
	case l.isTerminal:
		fmt.Fprint(os.Stderr, "\r\x1b[K", text)
	default:
		fmt.Fprintln(os.Stderr, text)
	}
	l.shown = text
}

func (l *progressLine) end() {
	if l.isTerminal && l.shown != "" {
		fmt.Fprintln(os.Stderr)
	}
}
