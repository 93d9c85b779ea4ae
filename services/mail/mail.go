// Package mail is the Mail worker. It searches header columns that it keeps in memory, since
// Mail's own filters freeze it and its index needs Full Disk Access.
package mail

import (
	"context"
	"sync"

	"kairos/services/mail/index"
	"kairos/shared/api/health"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/refresh"
	"kairos/shared/turn"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

const app = "mail"

type service struct {
	app *osa.App
	// turn is held while a call's own script runs.
	turn   turn.Queue
	index  *index.Index
	keeper *refresh.Keeper

	// mu guards the rest. Every request holds it, except while it waits for Mail or the index.
	mu     sync.Mutex
	layout layout
	scans  []*bodyScan
}

// New describes the worker.
func New() worker.Service {
	s := &service{app: osa.NewApp("Mail", "com.apple.mail"), turn: turn.NewQueue(1)}
	s.index = s.newIndex()
	s.keeper = refresh.NewKeeper(refresh.Source{Pieces: s.pieces, Describe: s.index.Describe})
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
			s.mailboxesTool(), s.unreadTool(), s.searchTool(), s.readTool(), s.saveAttachmentTool(), s.settingsTool(),
			s.draftTool(), s.trashTool(), s.archiveTool(), s.moveTool(), s.markTool(), s.manageTool(), trials.Tool(),
		},
		Operations:  []worker.AnyOperation{s.filingOperation(), s.draftOperation(), s.saveOperation(), s.signatureOperation(), s.mailboxOperation(), trials.Operation()},
		Across:      worker.Across{Day: locked(s, s.day), Search: locked(s, s.searchAcross), Person: locked(s, s.person), Changes: locked(s, s.changes), Open: locked(s, s.showInApp)},
		Keeper:      s.keeper,
		Collections: s.collections, Check: s.check, Permit: s.permit,
		Start: func(ctx context.Context, host worker.Host) error {
			OpIndex.Handle(host.Server, s.indexNow)
			return probe.Serve("mail", s.app)(ctx, host)
		},
	}
}

// locked makes a handler hold the lock.
func locked[C, A, R any](s *service, handle func(context.Context, C, A) (R, error)) func(context.Context, C, A) (R, error) {
	return func(ctx context.Context, call C, args A) (R, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return handle(ctx, call, args)
	}
}

func (s *service) collections(ctx context.Context) (all []access.Collection, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.loadLayout(ctx); err != nil {
		return nil, err
	}
	for _, a := range s.layout.accounts {
		if !a.isLocal() {
			all = append(all, a.collection())
		}
	}
	return all, nil
}

func (s *service) permit(ctx context.Context) error {
	_, err := s.collections(ctx)
	return err
}

func (s *service) check(ctx context.Context) []health.Check {
	accounts, err := s.collections(ctx)
	checks := []health.Check{health.Of(app, "permission", "Kairos may control Mail.", err)}
	if err == nil && accounts == nil {
		checks = append(checks, health.Check{App: app, Check: "accounts", Status: health.Warning, Detail: "Mail has no account.", Fix: "Add one in Mail > Settings > Accounts."})
	}
	return checks
}
