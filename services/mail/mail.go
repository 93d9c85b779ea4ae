// Package mail is the Mail worker. It searches header columns that it keeps in memory, since
// Mail's own filters freeze it and its index needs Full Disk Access.
package mail

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/wire"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

// New describes the worker.
func New() worker.Service {
	s := newStore()
	finder := newFinder(s)
	read := Reader{store: s}
	file := Filer{store: s}
	manager := Manager{store: s}
	drafter := Drafter{store: s, Finder: finder}
	trials := probe.Trials{App: app, Script: "mail", Queue: s.app}
	return worker.Service{
		Name: app, App: app,
		Limits: []string{
			"Kairos never sends or deletes mail: it saves drafts, and moves messages to the Trash.",
			"Mail must be running; Kairos does not open it.",
			"The first search of a large mailbox can take most of a minute. If the result has incomplete, ask again.",
			"A body search reads the messages that are not in the index on disk one by one, so narrow it with other filters.",
			"Drafts are plain text, and Mail marks a scripted body as a quotation.",
			"A move can be undone after a minute. Creating a mailbox cannot be undone, and rules are read only.",
		},
		Tools: []worker.Tool{
			manager.mailboxesTool(), manager.unreadTool(), finder.searchTool(), read.readTool(), read.saveAttachmentTool(), manager.settingsTool(),
			drafter.draftTool(), file.trashTool(), file.archiveTool(), file.moveTool(), file.markTool(), manager.manageTool(), trials.Tool(),
		},
		Operations: []worker.AnyOperation{
			file.filingOperation(), drafter.draftOperation(), read.saveOperation(), manager.signatureOperation(), manager.mailboxOperation(), trials.Operation(),
		},
		Across:      worker.Across{Day: finder.day, Search: finder.searchAcross, Person: finder.person, Changes: finder.changes, Open: read.showInApp},
		Keeper:      s.keeper,
		Collections: manager.collections, Check: manager.check, Permit: manager.permit,
		Start: func(ctx context.Context, host worker.Host) error {
			OpIndex.Handle(host.Server, s.indexNow)
			return probe.Serve("mail", s.app)(ctx, host)
		},
	}
}

// OpIndex is one round of `kairos index`. Its input is how far back bodies are to be indexed.
const OpIndex wire.Op[time.Time, index.Progress] = "command-index"
