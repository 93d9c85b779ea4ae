package crossapp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"kairos/services/front/caller"
	"kairos/services/front/shape"
	"kairos/shared/api/across"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type changesArgs struct {
	Since string   `json:"since" is:"required" help:"A time, or next of an earlier answer"`
	Apps  []string `json:"apps" enum:"$apps"`
	From  string   `json:"from" help:"Only mail from them"`
	Bulk  *bool    `json:"bulk" help:"false: leave out lists and automatic mail"`
}

const (
	// mostChanges keeps an answer within what the bus and a client take.
	mostChanges = 2000
	// partsTime is how long an answer is kept for its further parts.
	partsTime = time.Hour
)

func changesTool() caller.Tool {
	var kept keptAnswers
	return caller.Tool{Def: tool.For[changesArgs, result.Changes](tool.Def{
		Name: "kairos_changes", Title: "What changed", Effect: tool.Reads, FromMemory: true, Example: `{"since":"yesterday"}`,
		Description: "Mail that came, and events, reminders and notes that changed, newest first, without this connection's own writes. For a routine, pass next as since.",
	}), Read: kept.changesInParts}
}

// keptAnswers holds a *keptAnswer by the connection's public key.
type keptAnswers struct{ sync.Map }

// keptAnswer is a connection's last answer of several parts.
type keptAnswer struct {
	// call is a hash of the arguments and the rights.
	call   string
	answer json.RawMessage
}

// changesInParts cuts every part from the same answer. Asked anew, it would gain rows on top,
// which its next would count as told.
func (k *keptAnswers) changesInParts(ctx context.Context, c *caller.Caller, args tool.Arguments) (json.RawMessage, error) {
	call := rawjson.Hash(args.JSON, c.Rights)
	if kept, found := k.Load(c.PublicKey); found && args.Cursor != "" && kept.(*keptAnswer).call == call {
		return kept.(*keptAnswer).answer, nil
	}
	var asked changesArgs
	if err := json.Unmarshal(args.JSON, &asked); err != nil {
		return nil, err
	}
	found, err := changes(ctx, c, asked)
	if err != nil {
		return nil, err
	}
	if args.Cursor != "" {
		found.Incomplete = append(found.Incomplete, tool.Gap{
			What: "changes that came between the parts",
			Why:  "Kairos no longer holds the answer that the first part was cut from, so rows may be repeated or missing. Ask again without cursor.",
		})
	}
	kept := &keptAnswer{call, rawjson.Of(found)}
	if shape.SizeOf(kept.answer) > c.MaxResultChars/2 {
		k.Store(c.PublicKey, kept)
		time.AfterFunc(partsTime, func() { k.CompareAndDelete(c.PublicKey, kept) })
	}
	return kept.answer, nil
}

func changes(ctx context.Context, c *caller.Caller, args changesArgs) (result.Changes, error) {
	now := clock.Now()
	marks, err := parseBookmarks(args.Since, now)
	if err != nil {
		return result.Changes{}, err
	}
	workers := newFanOut(ctx, c)
	var sent []*pending[across.ChangesAnswer]
	for _, app := range workers.appsOrAll(args.Apps) {
		tells := slices.ContainsFunc(catalog.Answering(string(worker.OpChanges)), func(agent catalog.Agent) bool { return agent.App == app })
		if !tells && len(args.Apps) > 0 {
			workers.addGap(tool.Gap{What: app, Why: "Kairos does not follow the changes of this app."})
		}
		question := marks.of(app).ChangesQuestion
		question.From = args.From
		question.Bulk = args.Bulk
		sent = append(sent, askApps(workers, []string{app}, worker.OpChanges, question)...)
	}
	var all []across.Change
	var people []result.PersonTaken
	for _, one := range sent {
		if _, err := one.wait(); fault.Is(err, fault.Ambiguous) {
			return result.Changes{}, err
		}
		answer := one.answerOrGap()
		mark := marks.of(one.app)
		news := slices.DeleteFunc(workers.withoutOwn(one.app, mark.Bookmark, answer), mark.wasTold)
		people = append(people, answer.People...)
		all = append(all, list.Drop(news, args.leavesOut)...)
		if mark.Told.After(clock.Now()) {
			workers.addGap(tool.Gap{What: one.app + ": changes since the last answer", Why: "The Mac's clock was set back. The app's own tools list them."})
		}
		// An app that did not answer keeps its bookmark, so that the next call makes up for it.
		if !answer.Next.Told.IsZero() && !answer.Closed {
			marks.byApp[one.app] = mark.movedTo(answer.Next, news)
		}
	}
	slices.SortFunc(all, func(a, b across.Change) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Row.App, b.Row.App), cmp.Compare(a.Row.ID, b.Row.ID))
	})
	all = withLastEdits(all)
	found := result.Changes{Clock: tool.ClockAt(now), Next: marks.String(), Total: len(all), Changes: []result.Change{}, People: people}
	if len(all) > mostChanges {
		workers.addGap(tool.Gap{What: "the changes before " + dates.Time(all[mostChanges-1].At.In(now.Location())), Why: "There are too many. Use the apps' own tools for that time."})
	}
	for _, one := range all[:min(len(all), mostChanges)] {
		one.Row.Time = dates.Time(one.At.In(now.Location()))
		found.Changes = append(found.Changes, one.Row)
	}
	found.Coverage = workers.coverage(now.Location())
	return found, nil
}

// leavesOut is for changes that have no sender, where only a sender's or only bulk mail is asked
// for. They stay if the call names its apps. The worker that has senders applies the filters itself.
func (args changesArgs) leavesOut(one across.Change) bool {
	asksOnlyForMail := args.From != "" || (args.Bulk != nil && *args.Bulk)
	return asksOnlyForMail && len(args.Apps) == 0 && one.Row.Kind != result.Received
}

// withLastEdits keeps one row for an item that was edited several times. The newest comes first.
func withLastEdits(changes []across.Change) []across.Change {
	seen := map[string]bool{}
	return slices.DeleteFunc(changes, func(one across.Change) bool {
		isEarlier := one.Row.Kind == result.Edited && seen[one.Item]
		seen[one.Item] = true
		return isEarlier
	})
}

// longestUnseen is how long before a bookmark a write can have ended whose change shows after it.
const longestUnseen = 10 * time.Minute

// withoutOwn drops this connection's own writes, and names the app in each row. If the journal cannot tell, every change is kept.
func (f *fanOut) withoutOwn(app string, mark across.Bookmark, answer across.ChangesAnswer) (others []across.Change) {
	var writtenItems []change.WrittenItem
	mayBeCovered := answer.KnowsWritesSince.After(mark.Since)
	if mayBeCovered || slices.ContainsFunc(answer.Changes, func(one across.Change) bool { return !one.IsByOthers() }) {
		var err error
		writtenItems, err = change.ListWritten.Ask(f.ctx, f.Conn, wire.Journal, change.Filter{App: app, Since: mark.Since.Add(-longestUnseen)})
		if err != nil {
			f.addGap(tool.GapOf("which changes are this connection's own", err))
		}
	}
	byItem := map[string][]change.WrittenItem{}
	covered := map[string]bool{}
	for _, written := range writtenItems {
		byItem[written.Item] = append(byItem[written.Item], written)
		isUnknown := written.Ended.After(mark.Since) && written.Started.Before(answer.KnowsWritesSince)
		if isUnknown && written.Connection == f.Name && !written.Created {
			covered[written.Item] = true
		}
	}
	if len(covered) > 0 {
		f.addGap(tool.Gap{
			What: fmt.Sprintf("%s: what others changed in items that this connection then wrote to (%d)", app, len(covered)),
			Why:  "Kairos has restarted since, and the app keeps only the last change. kairos_activity lists the writes.",
		})
	}
	for _, one := range answer.Changes {
		one.Row.App = app
		if one.Row.By = authorOf(one, byItem[one.Item]); one.Row.By != f.Name {
			others = append(others, one)
		}
	}
	return others
}

// authorOf is the connection whose write a change is, or empty. An item's date has whole seconds
// and can fit two writes: the later one left the item as it is.
func authorOf(one across.Change, writtenItems []change.WrittenItem) (connection string) {
	for _, written := range writtenItems {
		// The journal confirms a worker's word, since the name may be that of a removed connection.
		isNamed := one.Author != nil && *one.Author == written.Connection
		if isNamed || (one.Author == nil && explains(written, one)) {
			connection = written.Connection
		}
	}
	return connection
}

// explains reports whether a write of Kairos' is the change. A removal has no time of its own.
func explains(written change.WrittenItem, one across.Change) bool {
	wasThereBefore := !one.Present.IsZero() && one.Present.Before(written.Started)
	switch {
	case wasThereBefore || written.Ended.Before(one.Absent):
		return false
	case one.Row.Kind == result.Removed && written.MayBeRemoved:
		return true
	}
	return !one.At.Before(written.Started.Truncate(time.Second)) && !one.At.After(written.Ended)
}
