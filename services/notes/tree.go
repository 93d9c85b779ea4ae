package notes

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"kairos/services/notes/index"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/worker"
)

// trashNames are the names of Recently Deleted, which nothing else tells from other folders.
var trashNames = []string{
	"Recently Deleted", "Zuletzt gelöscht", "Suppressions récentes", "Supprimés récemment", "Récemment supprimés",
	"Eliminados recientemente", "Eliminado recientemente", "Eliminati di recente", "Apagadas recentemente", "Apagados recentemente",
	"Recentemente eliminadas", "Recent verwijderd", "Onlangs verwijderd", "Nylig slettet", "Senast raderade", "Nyligen raderade",
	"Senest slettet", "Nyligt slettet", "Äskettäin poistetut", "Ostatnio usunięte", "Nedávno smazané", "Nedávno vymazané",
	"Nemrég töröltek", "Șterse recent", "Πρόσφατα διαγραμμένα", "Son Silinenler", "Недавно удаленные", "Нещодавно видалені",
	"最近删除", "最近刪除", "最近削除した項目", "최근 삭제된 항목", "เพิ่งลบ", "Đã xóa gần đây",
}

type listingRequest struct {
	Members bool `json:"members"`
	// Quick spares an event for each folder, but can leave in one that was deleted since Notes started.
	Quick bool `json:"quick"`
}

// listingScript reads the folders and, if asked, the ids of their notes.
var listingScript = reading[listingRequest, index.Survey]("listing")

// folder is kept in the journal. The zero folder holds the notes whose folder Notes does not show.
type folder struct {
	access.Collection
	Account   string `json:"account,omitempty"`
	AccountID string `json:"account_id,omitempty"`
	// Shared is inherited from the folders around it.
	Shared bool `json:"shared,omitempty"`
	Trash  bool `json:"trash,omitempty"`
	// Default is the default folder of its account.
	Default bool `json:"default,omitempty"`
}

// scope is what rights are checked on. A trashed note forgets its folder, so that is all of Notes.
func (f folder) scope() access.Collection {
	if f.Trash {
		return access.Collection{}
	}
	scope := f.Collection
	if f.AccountID != "" && f.ID != "" {
		scope.Within = append(slices.Clone(scope.Within), f.account())
	} else if f.AccountID != "" {
		scope = f.account()
	}
	return scope
}

// account is what a grant on the folder's whole account names.
func (f folder) account() access.Collection {
	return access.Collection{ID: f.AccountID, Name: f.Account, Path: f.Account}
}

// visible is the one place where the read scope is applied.
func (f folder) visible(rights access.Rights) bool { return rights.Sees(app, f.scope()) }

func (f folder) need(action access.Action) access.Need {
	return access.Need{Action: action, Collection: f.scope()}
}

func (f folder) within(outer folder) bool {
	return f.ID == outer.ID || slices.ContainsFunc(f.Within, func(c access.Collection) bool { return c.ID == outer.ID })
}

// isInMailAccount reports whether an id is from the store of a mail account and not from Notes' own.
func isInMailAccount(id string) bool {
	return !strings.Contains(id, "/ICNote/") && !strings.Contains(id, "/ICFolder/")
}

func (f folder) inICloud() bool { return f.Account == "iCloud" && !isInMailAccount(f.ID) }

var firstNumber = lazy.Regexp(`\d+`)

// majorVersion reads a text such as "Version 27.0.1 (Build 26A1)", in any language.
func majorVersion(system string) int {
	major, _ := strconv.Atoi(firstNumber().FindString(system))
	return major
}

type tree struct {
	macOS          int
	defaultAccount string
	folders        []folder
	byID           map[string]folder
	trashNames     map[string]bool
}

func (t tree) isTrashName(name string) bool { return t.trashNames[fold.Text(strings.TrimSpace(name))] }

func (s *service) readTree(ctx context.Context) (tree, error) {
	return s.readTreeAs(ctx, listingRequest{})
}

func (s *service) readTreeAs(ctx context.Context, request listingRequest) (tree, error) {
	read, err := worker.Once(ctx, request, func() (index.Survey, error) { return listingScript.Run(ctx, s.app, request) })
	if err != nil {
		return tree{}, err
	}
	t, err := s.treeOf(*read.Tree)
	return t.withComing(ctx), err
}

// withComing adds the folders that earlier steps of a batch create, while a later one is planned.
func (t tree) withComing(ctx context.Context) tree {
	for _, f := range worker.Coming[folder](ctx) {
		t.folders = append(t.folders, f)
		t.byID[f.ID] = f
	}
	return t
}

func (s *service) treeOf(raw index.Tree) (tree, error) {
	settings, err := config.Load(paths.Current())
	if err != nil {
		return tree{}, err
	}
	// Whether a folder lists its children or all below it, a parent lists more than its child.
	// So going from the smallest, the first to list a folder is its parent.
	raw.Folders = slices.Clone(raw.Folders) // the index shares them
	slices.SortStableFunc(raw.Folders, func(a, b index.Folder) int { return len(a.Inner) - len(b.Inner) })
	parents := map[string]*index.Folder{}
	for i, outer := range raw.Folders {
		for _, id := range outer.Inner {
			parents[id] = cmp.Or(parents[id], &raw.Folders[i])
		}
	}
	t := tree{macOS: majorVersion(raw.System), defaultAccount: raw.DefaultAccount, byID: map[string]folder{}, trashNames: map[string]bool{}}
	for _, name := range slices.Concat(trashNames, settings.NotesTrashNames) {
		t.trashNames[fold.Text(strings.TrimSpace(name))] = true
	}
	for _, account := range raw.Accounts {
		for _, own := range raw.Folders {
			if _, known := t.byID[own.ID]; known || own.Account != account.ID {
				continue
			}
			chain := []index.Folder{own}
			for outer := parents[own.ID]; outer != nil && len(chain) <= len(raw.Folders); outer = parents[outer.ID] {
				chain = append(chain, *outer)
			}
			f := folder{Collection: access.Collection{Path: account.Name}, Account: account.Name, AccountID: account.ID, Default: own.ID == account.DefaultFolder}
			for _, step := range slices.Backward(chain) {
				if f.ID != "" {
					f.Within = append(f.Within, access.Collection{ID: f.ID, Name: f.Name, Path: f.Path})
				}
				f.ID = step.ID
				f.Name = step.Name
				f.Path = f.Path + "/" + step.Name
				f.Shared = f.Shared || step.Shared
			}
			f.Trash = len(chain) == 1 && t.isTrashName(f.Name)
			t.folders = append(t.folders, f)
			t.byID[f.ID] = f
		}
	}
	slices.SortFunc(t.folders, func(a, b folder) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID)) })
	return t, nil
}

func (t tree) where(keep func(folder) bool) []folder {
	return list.Keep(t.folders, keep)
}

func (t tree) visible(rights access.Rights) []folder {
	return t.where(func(f folder) bool { return f.visible(rights) })
}

func (t tree) named(name string, rights access.Rights) (folder, error) {
	return names.Find("folder", name, t.visible(rights), func(f folder) access.Collection { return f.Collection })
}

// defaultOf is the zero folder if the account has none.
func (t tree) defaultOf(accountID string) folder {
	for _, f := range t.folders {
		if f.Default && f.AccountID == accountID {
			return f
		}
	}
	return folder{}
}

// namedOrDefault does not reveal a default folder that is hidden.
func (t tree) namedOrDefault(name string, rights access.Rights) (folder, error) {
	if name != "" {
		return t.named(name, rights)
	}
	if f := t.defaultOf(t.defaultAccount); f.ID != "" && f.visible(rights) {
		return f, nil
	}
	return folder{}, fault.New(fault.InvalidInput, "This connection has no default folder.").WithFix("Give folder; notes_folders lists them.")
}

// deeper picks a note's own folder from two that list it, in case a folder lists all below it.
func (t tree) deeper(a, b string) string {
	if a != "" && len(t.byID[a].Within) >= len(t.byID[b].Within) {
		return a
	}
	return b
}

// placesOf gives each note's folder, from the ids that each folder lists.
func (t tree) placesOf(members map[string][]string) map[string]string {
	places := map[string]string{}
	for folder, ids := range members {
		for _, id := range ids {
			places[id] = t.deeper(places[id], folder)
		}
	}
	return places
}

func idsOf(folders []folder) []string {
	ids := []string{}
	for _, f := range folders {
		ids = append(ids, f.ID)
	}
	return ids
}

func (t tree) trashIDs() []string { return idsOf(t.where(func(f folder) bool { return f.Trash })) }
