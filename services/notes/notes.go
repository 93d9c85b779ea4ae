// Package notes is the Notes worker.
package notes

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"kairos/services/notes/index"
	"kairos/services/notes/shortcuts"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

const app = "notes"

type service struct {
	home      paths.Home
	app       *osa.App
	shortcuts shortcuts.Runner
	index     *index.Index
	titles    titles
	guesses   guesses
	// scripted holds, by id, the revision in which a script of Kairos left a note.
	scripted sync.Map
}

// New describes the worker.
func New() worker.Service {
	s := &service{app: osa.NewOpenableApp("Notes", "com.apple.Notes"), shortcuts: shortcuts.NewRunner()}
	s.index = s.newIndex()
	return worker.Service{
		Name: app, App: app,
		Limits: []string{
			"Locked notes are listed, but their text is never read or written.",
			"Replace and edit rebuild the note, so they refuse shared notes, notes with attachments, and notes whose ticks or link addresses cannot be read.",
			"Real headings, checklists and tables need macOS 26, an iCloud note and Kairos' shortcuts; otherwise the result says what was downgraded.",
			"Shared notes and notes of mail accounts are not trashed, since they might be gone for good. Notes do not move between accounts.",
			"Scripts cannot see pins, tags, smart folders, highlights or block quotes.",
		},
		Tools: []worker.Tool{
			s.foldersTool(), s.listTool(), s.searchTool(), s.readTool(), s.createTool(), s.appendTool(), s.replaceTool(), s.editTool(),
			s.moveTool(), s.manageTool(), s.trashTool(), s.addAttachmentTool(), s.saveAttachmentTool(), s.testFolderTool(),
		},
		Operations: []worker.AnyOperation{
			s.creating(), s.appending(), s.rewriting(), s.overwriting(), s.moving(), s.trashing(), s.attaching(), s.saving(), s.managing(), s.makingTestFolder(),
		},
		Across: worker.Across{
			Day: s.day, Search: s.searchAcross, Person: s.person, Changes: s.changes, Open: s.showInApp,
			IDs: catalog.IDs{Pattern: `^x-coredata://`},
		},
		WriteTime:   5 * time.Second,
		Keeper:      s.index.Keeper,
		Collections: s.collections, Check: s.check, Permit: s.permit,
		Start: func(ctx context.Context, host worker.Host) error {
			// The heap is nearly all text, which is cheap to collect and need not be allowed to double.
			debug.SetGCPercent(20)
			s.home = host.Home
			opFind.Handle(host.Server, s.probeFind)
			return probe.Serve(s.app, osa.From(&scripts, "probes"))(ctx, host)
		},
	}
}

func (s *service) collections(ctx context.Context) ([]access.Collection, error) {
	t, err := s.readTree(ctx)
	var all []access.Collection
	for _, f := range t.folders {
		if !f.Trash {
			all = append(all, f.Collection)
		}
		// A folder that has its account's name keeps it, and the account is then named with a slash after it.
		account := f.account()
		if len(t.where(func(other folder) bool { return fold.Name(other.Name) == fold.Name(f.Account) })) > 0 {
			account = access.Collection{ID: account.ID, Path: account.Path + "/"}
		}
		if !slices.ContainsFunc(all, func(c access.Collection) bool { return c.ID == account.ID }) {
			all = append(all, account)
		}
	}
	return all, err
}
