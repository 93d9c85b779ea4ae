package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"kairos/cmd/kairos/internal/agents"
	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/screen"
	"kairos/cmd/kairos/internal/selftest"
	"kairos/shared/fault"
	"kairos/shared/worker/probe"
)

type selftestCmd struct {
	Yes bool `short:"y" help:"Do not ask."`
	asJSON
}

func (selftestCmd) Help() string {
	return `It makes a calendar, a reminder list, a notes folder, cards, playlists and two mail drafts, each called
"Kairos Test", changes them, and undoes all that it can. It moves Music's volume a little and back.
It changes nothing else, also reads your other items, and takes a few minutes. It shows a dialog,
brings its items up in their apps, and opens and closes a few Mail windows.
Its report holds no personal data.`
}

func (c selftestCmd) Run(s session) error {
	person := ask.Present(c.Yes)
	if !c.Yes {
		screen.Fprintf(os.Stderr, "%s\n", strings.ReplaceAll(c.Help(), "\n", " "))
	}
	if !person.Here() && !c.Yes {
		return fault.New(fault.NotAllowed, "The self-test writes test items, so it needs your agreement.").WithFix("Run it in a terminal, or add --yes.")
	}
	if err := person.Proceed("Run the self-test?", false); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(s, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	width := screen.Width(os.Stdout)
	report, err := selftest.Run(ctx, s.home, agents.SelfTests, func(finding probe.Finding) {
		if !c.JSON {
			fmt.Print(selftest.Line(finding, width))
		}
	})
	if err != nil {
		return err
	}
	file := s.home.Logs("selftest.txt")
	if err := os.WriteFile(file, []byte(report.String()), 0o600); err != nil {
		return err
	}
	c.print(report, func() {
		screen.Printf("%sThe report, fit to paste into a bug report: %s\n", report.Ending(width), file)
	})
	if !report.OK {
		return errReported
	}
	return nil
}
