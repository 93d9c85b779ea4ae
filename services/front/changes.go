package front

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type changesArgs struct {
	Since string   `json:"since" is:"required" help:"A time, or next of an earlier answer"`
	Apps  []string `json:"apps" enum:"$apps"`
}

// mostChanges keeps an answer within what the bus and a client take.
const mostChanges = 2000

func changesTool() ownTool {
	return ownReadTool(tool.Def{
		Name: "kairos_changes", Title: "What changed", FromMemory: true, Example: `{"since":"yesterday"}`,
		Description: "Mail that came, and events, reminders and notes that changed, newest first, without this connection's own writes. For a routine, pass next as since.",
	}, (*caller).changes)
}

func (c *caller) changes(ctx context.Context, args changesArgs) (result.Changes, error) {
	now := clock.Now()
	marks, err := parseBookmarks(args.Since, now)
	if err != nil {
		return result.Changes{}, err
	}
	workers := c.newFanOut(ctx)
	apps := workers.appsOrAll(args.Apps)
	var sent []*pending[across.ChangesAnswer]
	for _, app := range apps {
		tells := slices.ContainsFunc(catalog.Answering(string(worker.OpChanges)), func(agent catalog.Agent) bool { return agent.App == app })
		if !tells && len(args.Apps) > 0 {
			workers.addGap(tool.Gap{What: app, Why: "Kairos does not follow the changes of this app."})
		}
		sent = append(sent, askApps(workers, []string{app}, worker.OpChanges, marks.of(app))...)
	}
	var all []across.Change
	for _, one := range sent {
		answer := one.answerOrGap()
		all = append(all, workers.withoutOwn(one.app, marks.of(one.app).Since, answer.Changes)...)
		// An app that did not answer keeps its place, so that the next call makes up for it.
		if !answer.ReadUntil.IsZero() && !answer.Closed {
			marks.byApp[one.app] = across.ChangesQuestion{Since: answer.ReadUntil, Told: answer.NoticedUntil}
		}
	}
	slices.SortFunc(all, func(a, b across.Change) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Row.App, b.Row.App), cmp.Compare(a.Row.ID, b.Row.ID))
	})
	found := result.Changes{Clock: tool.ClockAt(now), Next: marks.String(), Total: len(all), Changes: []result.Change{}}
	if len(all) > mostChanges {
		workers.addGap(tool.Gap{What: "the changes before " + dates.Time(all[mostChanges-1].At.In(now.Location())), Why: "There are too many. Use the apps' own tools for that time."})
	}
	for _, one := range all[:min(len(all), mostChanges)] {
		one.Row.Time = dates.Time(one.At.In(now.Location()))
		found.Changes = append(found.Changes, one.Row)
	}
	found.Coverage = workers.coverage()
	return found, nil
}

// withoutOwn drops this connection's own writes, and names the app in each row. If the journal cannot tell, every change is kept.
func (f *fanOut) withoutOwn(app string, since time.Time, changes []across.Change) (others []across.Change) {
	if len(changes) == 0 {
		return nil
	}
	filter := change.Filter{App: app, Since: since.Add(-changeBeforeEnd)}
	writtenItems, err := change.ListWritten.Ask(f.ctx, f.conn, wire.Journal, filter)
	if err != nil {
		f.addGap(tool.GapOf("which changes are this connection's own", err))
	}
	byItem := map[string][]change.WrittenItem{}
	for _, written := range writtenItems {
		byItem[written.Item] = append(byItem[written.Item], written)
	}
	for _, one := range changes {
		one.Row.App = app
		if authorOf(one, byItem[one.Item]) != f.Name {
			others = append(others, one)
		}
	}
	return others
}

// authorOf is the connection whose write a change is, or empty. An item's date has whole seconds
// and can fit two writes: the later one left the item as it is.
func authorOf(one across.Change, writtenItems []change.WrittenItem) (connection string) {
	for _, written := range writtenItems {
		if explains(written, one) {
			connection = written.Connection
		}
	}
	return connection
}

// changeBeforeEnd is how long before its end a write can have changed its item.
const changeBeforeEnd = time.Minute

// explains reports whether a write of Kairos' is the change. A removal has no time of its own.
func explains(written change.WrittenItem, one across.Change) bool {
	if one.Row.Kind == result.Removed && written.MayBeRemoved {
		return true
	}
	return one.At.After(written.Ended.Add(-changeBeforeEnd)) && !one.At.After(written.Ended)
}
