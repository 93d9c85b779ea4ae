package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kairos/services/notes/document"
	"kairos/services/notes/index"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// attachment is stored in the journal, and is part of the hash that tells whether a note changed.
type attachment struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

type rawNote struct {
	index.Header
	// Folders are those that list it.
	Folders            []string     `json:"folders"`
	Body               string       `json:"body"`
	Attachments        []attachment `json:"attachments"`
	AttachmentsUnknown bool         `json:"attachments_unknown"`
}

type fetchRequest struct {
	ID string `json:"id"`
	// Stale is a body that a shortcut has just replaced, which scripts may see a while longer.
	Stale *string `json:"stale,omitempty"`
	// AllFolders asks for the whole tree. Without it, only the note's own folder and those around it are certain.
	AllFolders bool `json:"all_folders,omitempty"`
	// Defaults adds the default folders, which trashVia needs.
	Defaults bool `json:"defaults,omitempty"`
	// Expected are folders of the note's account where it was or may be. They are certain too, and are looked into first.
	Expected []string `json:"expected,omitempty"`
	// KnownFolders are those around which the tree need not be read.
	KnownFolders []string `json:"known_folders,omitempty"`
	knownTree    index.Tree
}

// knowing spares the script the folders, if the note is in one of this tree.
func (r fetchRequest) knowing(known index.Tree) fetchRequest {
	r.knownTree = known
	for _, f := range known.Folders {
		r.KnownFolders = append(r.KnownFolders, f.ID)
	}
	return r
}

type fetched struct {
	// Tree is nil for a note in a known folder.
	Tree *index.Tree `json:"tree"`
	Note *rawNote    `json:"note"`
}

var fetchScript = reading[fetchRequest, fetched]("fetch")

// note is one note as it is now, with the folders around it.
type note struct {
	rawNote
	in   folder
	tree tree
	// content lacks the ticks, and is empty for a locked note.
	content document.Document
	// asker is the call for which it was fetched. It is nil while Kairos checks or repairs its own work.
	asker *worker.Call
	// underlinesAreOwn says that all underlined text is a link that Kairos wrote and is taking back.
	underlinesAreOwn bool
}

var errNoNote = fault.New(fault.NotFound, "There is no note with this id.").WithFix("Find it with notes_search or notes_list, and use the id from there.")

// fetch ignores the read scope: tools use open.
func (s *service) fetch(ctx context.Context, request fetchRequest) (note, error) {
	if !strings.HasPrefix(request.ID, "x-coredata://") {
		return note{}, errNoNote
	}
	read, err := fetchScript.Run(ctx, s.app, request)
	if err != nil {
		return note{}, err
	}
	if read.Note == nil {
		return note{}, errNoNote
	}
	n := note{rawNote: *read.Note}
	if n.tree, err = s.treeOf(*cmp.Or(read.Tree, &request.knownTree)); err != nil {
		return note{}, err
	}
	for _, id := range n.Folders {
		n.in = n.tree.byID[n.tree.deeper(n.in.ID, id)]
	}
	s.index.Saw(n.Header, n.in.ID)
	n.Shared = n.Shared || n.in.Shared
	if n.content, err = document.FromHTML(n.html()); err != nil {
		return note{}, err
	}
	for i := range n.content {
		n.content[i].Guessed = n.content[i].Guessed && !isInMailAccount(n.ID) // mail accounts have no checklists
	}
	// Each table is listed as an attachment without a name.
	for range n.content.Count(document.Table) {
		if at := slices.IndexFunc(n.Attachments, func(a attachment) bool { return a.Name == "" && a.URL == "" }); at >= 0 {
			n.Attachments = slices.Delete(n.Attachments, at, at+1)
		}
	}
	return n, nil
}

func (s *service) get(ctx context.Context, id string) (note, error) {
	return s.fetch(ctx, fetchRequest{ID: id})
}

// open fetches a note that the connection can see.
func (s *service) open(ctx context.Context, call worker.Call, id string) (note, error) {
	return s.openAs(ctx, call, fetchRequest{ID: id})
}

func (s *service) openAs(ctx context.Context, call worker.Call, request fetchRequest) (note, error) {
	n, err := s.fetch(ctx, request)
	n.asker = &call
	if err == nil && !n.in.visible(call.Rights) {
		return note{}, errNoNote
	}
	return n, err
}

func (n note) html() string { return document.StandardHTML(n.Body, isInMailAccount(n.ID)) }

// revision changes with everything about the note that scripts can see.
func (n note) revision() string {
	return rawjson.Hash(n.Header, n.in.ID, n.Body, n.Attachments, n.AttachmentsUnknown)
}

// planned is what a write script checks last.
type planned struct {
	ID       string `json:"id"`
	Modified int64  `json:"modified"`
	Locked   bool   `json:"locked"`
}

func (n note) planned() planned { return planned{n.ID, n.Modified, n.Locked} }

func show(h index.Header, in folder, now time.Time) result.Note {
	at := func(seconds int64) string { return dates.Time(time.Unix(seconds, 0).In(now.Location())) }
	shared := h.Shared || in.Shared
	return result.Note{
		ID: h.ID, Title: h.Title, Folder: in.Path, FolderID: in.ID, Created: at(h.Created), Modified: at(h.Modified),
		Locked: h.Locked, Shared: shared, Deleted: in.Trash,
		Origin: tool.Others(shared, "title", "folder", "preview", "snippet", "markdown", "attachments"),
	}
}

func (n note) details(now time.Time) result.NoteDetails {
	exact := time.Unix(n.Modified, 0).In(now.Location()).Format(time.RFC3339)
	return result.NoteDetails{Clock: tool.ClockAt(now), Note: show(n.Header, n.in, now), ModifiedExact: exact}
}
