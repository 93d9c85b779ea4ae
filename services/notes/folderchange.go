package notes

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// folderChange creates a folder if it has no ID, and otherwise renames it. Without a Name it
// removes the folder, which only the undo of its creation does.
type folderChange struct {
	ID   string `json:"id,omitempty"`
	Was  string `json:"was,omitempty"`
	Name string `json:"name,omitempty"`
	// Inner names further folders, each within the one before. To a removal, Nested gives their ids.
	Inner  []string `json:"inner,omitempty"`
	Nested []string `json:"nested,omitempty"`
	// Parent is empty at the top of the account.
	Parent  string `json:"parent,omitempty"`
	Account string `json:"account"`
	// Started and Known, set just before creating, tell the new folder from those that were there.
	Started bool     `json:"started,omitempty"`
	Known   []string `json:"known,omitempty"`
}

type folderOutcome = worker.Outcome[folder]

var manageScript = writing[folderChange]("manage")

func (s *service) managing() worker.Operation[folderChange, folder] {
	return worker.Operation[folderChange, folder]{Name: "folder", Apply: s.manage, Settle: s.judgeManage, Undo: s.undoManage}
}

func (s *service) manage(ctx context.Context, run worker.Run[folderChange]) (folderOutcome, error) {
	defer s.index.Expire()
	c := &run.Data
	if c.ID == "" {
		t, err := s.readTree(ctx)
		if err != nil {
			return folderOutcome{}, err
		}
		if err := t.checkName(run.Rights, *c); err != nil {
			return folderOutcome{}, err
		}
		c.Started = true
		c.Known = idsOf(t.inside(c.Account, c.Parent))
		if err := run.Checkpoint(ctx, *c); err != nil {
			return folderOutcome{}, err
		}
	}
	if _, err := manageScript.Run(ctx, s.app, *c); err != nil {
		return folderOutcome{}, err
	}
	verdict, response, err := s.judgeManage(ctx, run)
	switch {
	case err != nil || verdict == change.Landed:
		return response, err
	case verdict == change.NotLanded:
		return response, errIgnored
	}
	return response, fault.New(fault.OutcomeUnknown, "Notes stored something else than was asked.").WithFix("Look at notes_folders before trying again.")
}

var errFoldersUnknown = fault.New(fault.OutcomeUnknown, "Notes failed to list the account's folders, so the change could not be read back.")

func (s *service) judgeManage(ctx context.Context, run worker.Run[folderChange]) (change.Verdict, folderOutcome, error) {
	defer s.index.Expire()
	c := run.Data
	t, err := s.readTree(ctx)
	if err != nil {
		return "", folderOutcome{}, err
	}
	// An account whose folders failed has none, not even its default one.
	if len(t.inside(c.Account, "")) == 0 {
		return "", folderOutcome{}, errFoldersUnknown
	}
	if c.ID == "" {
		verdict, response := judgeNewFolder(t, c, run.CreatedByOtherChanges)
		return verdict, response, nil
	}
	f, exists := t.byID[c.ID]
	switch {
	case !exists && c.Name == "":
		return change.Landed, folderOutcome{Result: result.FolderChanged{ID: c.ID, Name: c.Was, Deleted: true}}, nil
	case exists && f.Name == c.Was:
		return change.NotLanded, folderOutcome{}, nil
	case exists && fold.Text(f.Name) == fold.Text(c.Name):
		return change.Landed, folderOutcome{Result: folderChanged(f), After: f}, nil
	}
	return change.Unclear, folderOutcome{}, nil
}

func judgeNewFolder(t tree, c folderChange, taken []string) (change.Verdict, folderOutcome) {
	made := slices.DeleteFunc(t.inside(c.Account, c.Parent), func(f folder) bool {
		return slices.Contains(c.Known, f.ID) || slices.Contains(taken, f.ID) || fold.Text(f.Name) != fold.Text(c.Name)
	})
	switch {
	case !c.Started || len(made) == 0:
		return change.NotLanded, folderOutcome{}
	case len(made) > 1:
		return change.Unclear, folderOutcome{}
	}
	chain := append(made, t.chainIn(made[0], c.Inner)...)
	if len(chain) <= len(c.Inner) {
		return change.Unclear, folderOutcome{}
	}
	return change.Landed, folderOutcome{Result: folderChanged(chain[len(chain)-1]), After: made[0], Created: idsOf(chain)}
}

// chainIn finds the folders with these names, each within the one before, as far as they exist.
func (t tree) chainIn(outer folder, names []string) (chain []folder) {
	for _, name := range names {
		inside := t.inside(outer.AccountID, outer.ID)
		at := slices.IndexFunc(inside, func(f folder) bool { return fold.Text(f.Name) == fold.Text(name) })
		if at < 0 {
			break
		}
		outer = inside[at]
		chain = append(chain, outer)
	}
	return chain
}

func folderChanged(f folder) result.FolderChanged {
	return result.FolderChanged{ID: f.ID, Name: f.Name, Path: f.Path, Shared: f.Shared, Origin: tool.Others(f.Shared, "name", "path")}
}

func (s *service) undoManage(ctx context.Context, call worker.Call, done worker.Done[folderChange, folder]) (change.Intent, error) {
	read, err := listingScript.Run(ctx, s.app, listingRequest{Members: true})
	if err != nil {
		return change.Intent{}, err
	}
	t, err := s.treeOf(*read.Tree)
	if err != nil {
		return change.Intent{}, err
	}
	f, exists := t.byID[done.After.ID]
	if !exists || f.Name != done.After.Name {
		return change.Intent{}, fault.New(fault.Conflict, "The folder was renamed or deleted since.").WithFix("Look at notes_folders.")
	}
	if done.Data.ID != "" {
		return s.planRename(t, call.Rights, f, done.Data.Was, sharedArg{AllowShared: true})
	}
	nested := idsOf(t.chainIn(f, done.Data.Inner))
	isInUse := func(other folder) bool {
		notes, isListed := read.Members[other.ID]
		isOwn := other.ID == f.ID || slices.Contains(nested, other.ID)
		return other.within(f) && (!isOwn || !isListed || len(notes) > 0 || other.Shared)
	}
	if slices.ContainsFunc(t.folders, isInUse) {
		return change.Intent{}, fault.New(fault.Conflict, "The folder holds notes or folders, or is shared now, and Kairos removes only an empty one.").
			WithFix("Undo or move what was put there first.")
	}
	// Only Kairos' own empty creation goes, so it does not count as a removal.
	intent := f.plan("delete", access.Delete, "Remove the empty folder "+safetext.Quote(f.Path))
	intent.Changes = []change.Field{{Field: "name", From: strings.Join(append([]string{f.Name}, done.Data.Inner...), "/")}}
	return s.managing().Plan(intent, folderChange{ID: f.ID, Was: f.Name, Account: f.AccountID, Nested: nested}), nil
}
