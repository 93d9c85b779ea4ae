package notes

import (
	"context"
	"strings"

	"kairos/services/notes/shortcuts"
	"kairos/shared/api/health"
)

type probeRequest struct {
	Open bool `json:"open"`
}

var (
	probeScript  = reading[probeRequest, int]("probe")
	systemScript = reading[nothing, string]("system")
)

func (s *service) permit(ctx context.Context) error {
	_, err := probeScript.Run(ctx, s.app, probeRequest{Open: true})
	return err
}

func (s *service) check(ctx context.Context) []health.Check {
	// These come first, since a probe that times out keeps further scripts from running.
	library := s.checkShortcuts(ctx)
	_, err := probeScript.Run(ctx, s.app, probeRequest{})
	permission := health.Of(app, "permission", "Kairos may control Notes.", err)
	if permission.Status == health.Skipped {
		permission.Detail = "Not checked, since Notes is closed. The notes tools open it by themselves."
	}
	return append([]health.Check{permission}, library...)
}

func (s *service) checkShortcuts(ctx context.Context) (checks []health.Check) {
	report := func(status health.Status, detail, fix string) []health.Check {
		return append(checks, health.Check{App: app, Check: "shortcuts", Status: status, Detail: detail, Fix: fix})
	}
	system, err := systemScript.Run(ctx, s.app, nothing{})
	if err != nil {
		return report(health.Skipped, "Not checked, since scripts do not answer.", "")
	}
	if majorVersion(system) < shortcuts.OldestMacOS {
		return report(health.Skipped, "Real headings, checklists and tables need macOS 26 or later.", "")
	}
	installed, err := shortcuts.ReadLibrary(ctx, s.home, majorVersion(system))
	if err != nil {
		return report(health.Warning, errNotListed.Message, errNotListed.Fix)
	}
	const renew = "Delete every copy of them in the Shortcuts app, then run `kairos install`."
	for _, finding := range []struct {
		names       []string
		detail, fix string
	}{
		{installed.Missing, "Missing, so notes get no real headings or checklists: ", "Run `kairos install`, and click Add Shortcut for each."},
		{installed.Duplicated, "There more than once, so they cannot be run: ", renew},
		{installed.Outdated, "Made for another version of macOS: ", renew},
	} {
		if len(finding.names) > 0 {
			checks = report(health.Warning, finding.detail+strings.Join(finding.names, ", ")+".", finding.fix)
		}
	}
	switch {
	case checks != nil:
		return checks
	case len(installed.Old) > 0:
		return report(health.OK, "All three are there. These old ones can be deleted: "+strings.Join(installed.Old, ", ")+".", "")
	}
	return report(health.OK, "All three are there.", "")
}
