// Package mail is the Mail worker. It only puts together the packages below it, one for each job.
package mail

import (
	"context"
	"runtime/debug"
	"time"

	"kairos/services/mail/draft"
	"kairos/services/mail/filing"
	"kairos/services/mail/finding"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/manage"
	"kairos/services/mail/reading"
	"kairos/services/mail/store"
	"kairos/services/mail/texts"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

// New describes the worker.
func New() worker.Service {
	s := store.New()
	library := texts.New(s)
	finder := finding.New(s, library)
	read := reading.Reader{Store: s}
	file := filing.Filer{Store: s}
	manager := manage.Manager{Store: s}
	drafter := draft.Drafter{Store: s, Finder: finder}
	trials := probe.Trials{App: mailbox.App, Probes: osa.From(&scripts, "probes"), Trials: osa.From(&scripts, "trials"), Queue: s.App}
	return worker.Service{
		Name: mailbox.App, App: mailbox.App,
		Limits: []string{
			"Kairos never sends or deletes mail: it saves drafts, and moves messages to the Trash.",
			"Mail must be running; Kairos does not open it.",
			"The first search of a large mailbox can take most of a minute. If the result has incomplete, ask again.",
			"The text of mail is indexed in the background, and not_searched says how much is left. A body search reads the rest one by one, so narrow it with other filters.",
			"Drafts are plain text, and Mail marks a scripted body as a quotation.",
			"A move can be undone after a minute. Creating a mailbox cannot be undone, and rules are read only.",
		},
		Tools: []worker.Tool{
			manager.MailboxesTool(), manager.UnreadTool(), finder.SearchTool(), read.ReadTool(), read.SaveAttachmentTool(), manager.SettingsTool(),
			drafter.DraftTool(), file.TrashTool(), file.ArchiveTool(), file.MoveTool(), file.MarkTool(), manager.ManageTool(), trials.Tool(),
		},
		Operations: []worker.AnyOperation{
			file.FilingOperation(), drafter.DraftOperation(), drafter.UnsavedOperation(),
			read.SaveOperation(), manager.SignatureOperation(), manager.MailboxOperation(), trials.Operation(),
		},
		Across: worker.Across{
			Day: finder.Day, Search: finder.SearchAcross, Person: finder.Person, Changes: finder.Changes, Open: read.ShowInApp,
			IDs: catalog.IDs{Pattern: `^(m\d+-[\w-]{8}-[\w-]{8}$|(?i:message):)`},
		},
		WriteTime:   4 * time.Second,
		Keeper:      s.Keeper,
		Collections: manager.Collections, Check: manager.Check,
		Permit: func(ctx context.Context) error {
			_, err := manager.Collections(ctx)
			return err
		},
		Start: func(ctx context.Context, host worker.Host) error {
			// The heap is nearly all the indexes, which stay, and need not be allowed to double.
			debug.SetGCPercent(25)
			OpIndex.Handle(host.Server, library.IndexNow)
			return probe.Serve(s.App, trials.Probes)(ctx, host)
		},
	}
}

// OpIndex is one round of `kairos index`. Its input is how far back bodies are to be indexed.
const OpIndex wire.Op[time.Time, texts.Progress] = "command-index"
