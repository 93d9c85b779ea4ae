package notes

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type manageArgs struct {
	Action string `json:"action" is:"required" enum:"create_folder,rename_folder"`
	Name   string `json:"name" is:"required" help:"The new name; Parent/Child makes both"`
	Folder string `json:"folder" help:"The one to rename, or the folder or account to create in"`
	sharedArg
}

func (s *service) manageTool() worker.Tool {
	return worker.Write[result.FolderChanged](tool.Def{
		Name: "notes_manage", Title: "Create or rename a note folder", Effect: tool.Changes, Keyed: true, MayPreview: true,
		Actions:     []access.Action{access.Create, access.Edit},
		Description: "Create or rename a folder of Notes.", Example: `{"action":"create_folder","name":"Trips"}`,
	}, s.planManage)
}

func (s *service) planManage(ctx context.Context, call worker.Call, args manageArgs) (change.Intent, error) {
	name := strings.TrimSpace(args.Name)
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return change.Intent{}, fault.New(fault.InvalidInput, "name must be one line of text.")
	}
	t, err := s.readTree(ctx)
	if err != nil {
		return change.Intent{}, err
	}
	if args.Action == "create_folder" {
		return s.planNewFolder(t, call.Rights, args, name)
	}
	if args.Folder == "" {
		return change.Intent{}, fault.New(fault.InvalidInput, "rename_folder needs folder.").WithFix("notes_folders lists them.")
	}
	f, err := t.named(args.Folder, call.Rights)
	if err != nil {
		return change.Intent{}, err
	}
	return s.planRename(t, call.Rights, f, name, args.sharedArg)
}

// accountAsFolder is the top of an account, which has no id of a folder.
func accountAsFolder(f folder) folder {
	return folder{Collection: access.Collection{Name: f.Account, Path: f.Account}, Account: f.Account, AccountID: f.AccountID}
}

// parentNamed finds the folder or the account to create in. Without a name it is the default account.
func (t tree) parentNamed(name string, rights access.Rights) (folder, error) {
	places := t.where(func(f folder) bool { return f.visible(rights) && !f.Trash })
	for _, f := range t.folders {
		top := accountAsFolder(f)
		if !top.visible(rights) {
			continue
		}
		if name == "" && f.AccountID == t.defaultAccount {
			return top, nil
		}
		if !slices.ContainsFunc(places, func(other folder) bool { return other.ID == "" && other.AccountID == f.AccountID }) {
			places = append(places, top)
		}
	}
	if name == "" {
		return folder{}, fault.New(fault.InvalidInput, "This connection has no default account.").WithFix("Give the folder to create it in; notes_folders lists them.")
	}
	return names.Find("folder", name, places, func(f folder) access.Collection { return f.Collection })
}

func (f folder) parentID() string {
	if len(f.Within) == 0 {
		return ""
	}
	return f.Within[len(f.Within)-1].ID
}

// inside lists the folders directly in a folder or, without its id, at the top of the account.
func (t tree) inside(accountID, parentID string) []folder {
	return t.where(func(f folder) bool { return f.AccountID == accountID && f.parentID() == parentID })
}

// checkName goes by visible folders alone, so that it tells nothing of the others.
func (t tree) checkName(rights access.Rights, c folderChange) error {
	if c.Parent == "" && t.isTrashName(c.Name) {
		return fault.New(fault.InvalidInput, "A folder of this name could not be told from Recently Deleted.").WithFix("Choose another name.")
	}
	for _, other := range t.inside(c.Account, c.Parent) {
		if other.ID != c.ID && other.visible(rights) && fold.Text(other.Name) == fold.Text(c.Name) {
			return fault.New(fault.Conflict, "There is a folder %s already.", safetext.Quote(other.Path)).WithFix("Use that one, or another name.")
		}
	}
	return nil
}

func (s *service) planNewFolder(t tree, rights access.Rights, args manageArgs, name string) (change.Intent, error) {
	parent, err := t.parentNamed(args.Folder, rights)
	if err != nil {
		return change.Intent{}, err
	}
	parent, missing, err := t.walk(parent, name, rights)
	if err != nil {
		return change.Intent{}, err
	}
	name = strings.Join(missing, "/")
	c := folderChange{Name: missing[0], Inner: missing[1:], Parent: parent.ID, Account: parent.AccountID}
	coming := parent
	for _, part := range missing {
		coming = coming.comingChild(part)
	}
	if err := t.checkName(rights, c); err != nil {
		return change.Intent{}, err
	}
	need := parent.need(access.Create)
	intent := change.Intent{
		Outline: change.Outline{
			Action: "create", Summary: "Create the folder " + safetext.Quote(name) + " in " + safetext.Line(parent.Path, 80), Needs: []access.Need{need},
		},
		Changes:       []change.Field{{Field: "name", To: name}},
		NewCollection: rawjson.Of(coming),
	}
	if parent.Shared || isInMailAccount(t.defaultOf(parent.AccountID).ID) {
		intent.NoUndo = "A note could arrive in a shared folder or one of a mail account at any moment, and be lost with it. Delete it in Notes."
	}
	if err := args.checkShared(&intent, parent.Shared); err != nil {
		return intent, err
	}
	return s.managing().Plan(intent, c), nil
}

// walk follows a path such as Tax/2026 through the folders that exist, and gives the names that are left to make.
func (t tree) walk(from folder, path string, rights access.Rights) (parent folder, missing []string, err error) {
	for part := range strings.SplitSeq(path, "/") {
		missing = append(missing, strings.TrimSpace(part))
	}
	if slices.Contains(missing, "") {
		return from, nil, fault.New(fault.InvalidInput, "name has nothing on one side of a slash.").WithFix("Write it as Parent/Child.")
	}
	if len(missing) > 1 && from.ID == "" && fold.Text(missing[0]) == fold.Text(from.Account) {
		missing = missing[1:]
	}
	for parent = from; len(missing) > 1; missing = missing[1:] {
		inside := t.inside(parent.AccountID, parent.ID)
		at := slices.IndexFunc(inside, func(f folder) bool {
			return f.visible(rights) && !f.Trash && fold.Text(f.Name) == fold.Text(missing[0])
		})
		if at < 0 {
			break
		}
		parent = inside[at]
	}
	return parent, missing, nil
}

// comingChild is a folder as it will be once it is created in this one.
func (f folder) comingChild(name string) folder {
	child := folder{Account: f.Account, AccountID: f.AccountID, Shared: f.Shared}
	child.Name = name
	child.Path = f.Path + "/" + name
	child.ID = change.ComingID(child.Path)
	if f.ID != "" {
		child.Within = append(slices.Clone(f.Within), access.Collection{ID: f.ID, Name: f.Name, Path: f.Path})
	}
	return child
}

// plan starts the intent of a change to this folder.
func (f folder) plan(action string, right access.Action, summary string) change.Intent {
	return change.Intent{
		Outline: change.Outline{Action: action, Summary: summary, FromOthers: f.Shared, Needs: []access.Need{f.need(right)}},
		Items:   []string{f.ID}, State: rawjson.Hash(f),
	}
}

func (s *service) planRename(t tree, rights access.Rights, f folder, name string, allow sharedArg) (change.Intent, error) {
	if f.Trash || f.Default {
		return change.Intent{}, fault.New(fault.NotAllowed, "Notes' own folders keep their names.").WithFix("Create another folder, and move the notes there.")
	}
	c := folderChange{ID: f.ID, Was: f.Name, Name: name, Parent: f.parentID(), Account: f.AccountID}
	intent := f.plan("update", access.Edit, "Rename the folder "+safetext.Quote(f.Path)+" to "+safetext.Quote(name))
	intent.Changes = []change.Field{{Field: "name", From: f.Name, To: name}}
	if name == f.Name {
		intent.Unchanged = rawjson.Of(folderChanged(f))
		return s.managing().Plan(intent, c), nil
	}
	if err := t.checkName(rights, c); err != nil {
		return intent, err
	}
	if t.checkName(rights, folderChange{ID: c.ID, Name: c.Was, Parent: c.Parent, Account: c.Account}) != nil {
		intent.NoUndo = "Another folder has its old name."
	}
	if err := allow.checkShared(&intent, f.Shared); err != nil {
		return intent, err
	}
	return s.managing().Plan(intent, c), nil
}
