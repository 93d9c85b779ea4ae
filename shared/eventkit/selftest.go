package eventkit

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

// OpFailingSave is the self-test's question whether the bridge survives a save that fails.
// No tool can ask it, since Kairos validates first. The answer is the error's domain and code.
const OpFailingSave wire.Op[wire.Nothing, string] = "command-failing-save"

// Probes is the script of the self-test's probes.
var Probes = osa.From(&scripts, "probes")

// ServeSelfTest is for worker.Service.Start.
func (s Store) ServeSelfTest(ctx context.Context, host worker.Host) error {
	script := osa.Read[wire.Nothing, string]("failing save", Library, osa.From(&scripts, "failingsave"))
	OpFailingSave.Handle(host.Server, func(ctx context.Context, none wire.Nothing) (string, error) { return script.Run(ctx, s.App, none) })
	return probe.Serve(s.App, Probes)(ctx, host)
}

// TestDay lies far enough ahead that no alert goes off.
func TestDay(offset int) string { return dates.Day(dates.DayStart(clock.Now(), 400+offset)) }

// TestCollection makes the test's calendar or list, unless an earlier run left it, and gives its id.
// Without one, the checks that need it are skipped. It goes into the preferred account, if there is such a one.
func TestCollection(t *probe.Test, list, manage, preferred string) (id string) {
	var existing []result.ListedCalendar
	find := func() {
		raw := t.Call(list, `{}`)
		existing = append(probe.As[result.Calendars](raw).Calendars, probe.As[result.ReminderLists](raw).Lists...)
		at := slices.IndexFunc(existing, func(c result.ListedCalendar) bool { return c.Name == access.TestName })
		if at >= 0 {
			id = existing[at].ID
		}
	}
	permitted := t.SetUp("the agent has the permission", func() string {
		find()
		return ""
	})
	created := permitted && t.SetUp("create “"+access.TestName+"”", func() string {
		if id != "" {
			t.Leave("The " + t.App + " collection “" + access.TestName + "”, which was there before")
			return "It was there already."
		}
		defer find()
		return createTestCollection(t, manage, preferred, existing)
	})
	if !created {
		t.Skip("the checks in “"+access.TestName+"”", "It could not be made.")
		return ""
	}
	return id
}

// createTestCollection goes on to the other accounts if EventKit refuses the default one.
func createTestCollection(t *probe.Test, manage, preferred string, existing []result.ListedCalendar) string {
	refused := func(err error) bool {
		return fault.Is(err, fault.NotApplied) && strings.Contains(err.Error(), "ErrorDomain")
	}
	if !slices.ContainsFunc(existing, func(c result.ListedCalendar) bool { return c.Account == preferred }) {
		preferred = ""
	}
	made, err := t.Try(manage, `{"action":"create","name":%q,"account":%q}`, access.TestName, preferred)
	detail := ""
	tried := map[string]bool{}
	for _, other := range existing {
		if refused(err) && other.Writable && !tried[other.Account] {
			detail = "The default account forbids it, so another is used."
			tried[other.Account] = true
			made, err = t.Try(manage, `{"action":"create","name":%q,"account":%q}`, access.TestName, other.Account)
		}
	}
	t.Record(manage, made, err)
	return detail
}
