package notes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// fewNotes are read one by one; for more, whole columns are quicker.
const fewNotes = 40

type listingRequest struct {
	Notes   bool `json:"notes"`
	Details bool `json:"details"`
	Members bool `json:"members"`
	Careful bool `json:"careful"`
}

// listing is the folders and, as requested, the notes without their text.
type listing struct {
	Tree  rawTree  `json:"tree"`
	Notes []header `json:"notes"`
	// Members lists the notes' ids by folder.
	Members map[string][]string `json:"members"`
	// Failed are the ids of the notes whose rows lack something; an id that failed itself is empty.
	Failed        []string `json:"failed"`
	UnreadFolders []string `json:"unread_folders"`
}

type textsRequest struct {
	Folders []string `json:"folders"`
	Careful bool     `json:"careful"`
}

type folderTexts struct {
	Folder string   `json:"folder"`
	IDs    []string `json:"ids"`
	// Texts holds nil for each that has to be read by itself.
	Texts  []*string `json:"texts"`
	Failed bool      `json:"failed"`
}

type withText struct {
	header
	Text string `json:"text"`
	// Lacks is what Notes failed to give: "text" or "all".
	Lacks string `json:"lacks"`
}

var (
	listingScript = reading[listingRequest, listing]("listing")
	textsScript   = reading[textsRequest, []folderTexts]("texts")
	someScript    = reading[[]string, []withText]("some")
)

// refresher builds the next snapshot.
type refresher struct {
	*service
	next  snapshot
	tree  tree
	known map[string]*entry
	// headers and places describe every note that exists now.
	headers map[string]header
	places  map[string]string
	// stale holds the notes whose text is still to be read.
	stale map[string]bool
	// failed holds those whose header is not to be trusted.
	failed map[string]bool
}

func (s *service) refresh(ctx context.Context, last *snapshot) (*snapshot, error) {
	r := refresher{service: s, next: snapshot{began: clock.Now(), writes: s.index.writes.Load()}, known: make(map[string]*entry, len(last.notes))}
	for i := range last.notes {
		r.known[last.notes[i].ID] = &last.notes[i]
	}
	err := r.update(ctx)
	if err != nil && (!fault.Is(err, fault.Timeout) || len(r.stale) == len(r.headers)) {
		return nil, err
	}
	r.next.notes = make([]entry, 0, len(r.headers))
	for id := range r.headers {
		if known, ok := r.known[id]; ok && !r.stale[id] {
			e := *known
			e.folder = r.places[id]
			r.next.notes = append(r.next.notes, e)
		}
	}
	slices.SortFunc(r.next.notes, func(a, b entry) int { return cmp.Or(cmp.Compare(b.Modified, a.Modified), cmp.Compare(a.ID, b.ID)) })
	next := r.next
	next.common = markCommonWords(next.notes, last.common)
	next.ended = clock.Now()
	next.stoppedBy = err
	return &next, nil
}

// update reads as little as it can. Rows that a sync shifted in the quick listing look changed,
// and are read again like the others.
func (r *refresher) update(ctx context.Context) error {
	cold := len(r.known) == 0
	if !cold {
		if err := r.readListing(ctx, listingRequest{Members: true}); err != nil {
			return err
		}
	}
	for _, careful := range []bool{false, true} {
		if !cold && len(r.stale) <= fewNotes {
			break
		}
		// The first time, every folder's text is read, and its members come with that.
		if err := r.readListing(ctx, listingRequest{Details: true, Members: !cold, Careful: careful}); err != nil {
			return err
		}
		if err := r.readFolders(ctx, cold, careful); err != nil {
			return err
		}
		cold = false
	}
	return r.readRest(ctx)
}

func (r *refresher) readListing(ctx context.Context, request listingRequest) error {
	request.Notes = true
	read, err := listingScript.Run(ctx, r.app, request)
	if err != nil {
		return err
	}
	if r.tree, err = r.treeOf(read.Tree); err != nil {
		return err
	}
	r.next.raw = read.Tree
	r.headers = map[string]header{}
	r.places = map[string]string{}
	r.stale = map[string]bool{}
	for folder, ids := range read.Members {
		r.place(folder, ids)
	}
	r.failed = map[string]bool{}
	r.next.unreadable = unreadable{folders: read.UnreadFolders}
	for _, id := range read.Failed {
		r.failed[id] = true
		if id == "" {
			r.next.unreadable.notes = append(r.next.unreadable.notes, "")
		}
	}
	for _, h := range read.Notes {
		if h.ID == "" {
			continue
		}
		r.headers[h.ID] = h
		e, isKnown := r.known[h.ID]
		isCurrent := isKnown && !e.needsReread && e.Modified == h.Modified && e.Locked == h.Locked
		if !isCurrent || request.Careful || r.failed[h.ID] {
			r.stale[h.ID] = true
		}
	}
	return nil
}

func (r *refresher) place(folder string, ids []string) {
	for _, id := range ids {
		r.places[id] = r.tree.deeper(r.places[id], folder)
	}
}

// readFolders reads text in bulk. Reading the ids twice would prove that the rows line up, but
// takes seconds; a text that starts with its note's name, the last column, proves it too.
func (r *refresher) readFolders(ctx context.Context, all, careful bool) error {
	wanted := map[string]bool{}
	for id := range r.stale {
		wanted[r.places[id]] = true
	}
	for folders := idsOf(r.tree.where(func(f folder) bool { return all || wanted[f.ID] })); len(folders) > 0; {
		batch, err := textsScript.Run(ctx, r.app, textsRequest{folders, careful})
		if err != nil {
			return err
		}
		now := clock.Now()
		for _, read := range batch {
			r.place(read.Folder, read.IDs)
			if read.Failed && all {
				r.next.unreadable.folders = append(r.next.unreadable.folders, read.Folder)
			}
			for i, id := range read.IDs {
				h := r.headers[id]
				text := read.Texts[i]
				if text == nil && h.Locked {
					text = new("")
				}
				if text != nil && r.stale[id] && !r.failed[id] && (careful || h.fits(*text)) {
					r.known[id] = new(newEntry(h, *text, r.next.began, now))
					delete(r.stale, id)
				}
			}
		}
		folders = folders[len(batch):]
	}
	return nil
}

// fits reports whether the text is by all signs this note's.
func (h header) fits(text string) bool {
	if h.Locked {
		return text == ""
	}
	return strings.HasPrefix(strings.TrimSpace(text), strings.TrimSuffix(h.Title, "…"))
}

func (r *refresher) readRest(ctx context.Context) error {
	for some := range slices.Chunk(slices.Collect(maps.Keys(r.stale)), fewNotes) {
		if osa.Remaining(ctx) < time.Duration(len(some))*200*time.Millisecond {
			return context.DeadlineExceeded
		}
		began := clock.Now()
		read, err := someScript.Run(ctx, r.app, some)
		if err != nil {
			return err
		}
		for _, n := range read {
			if n.Lacks != "" {
				r.next.unreadable.notes = append(r.next.unreadable.notes, r.places[n.ID])
			}
			if n.Lacks == "all" {
				continue
			}
			e := newEntry(n.header, n.Text, began, clock.Now())
			e.needsReread = e.needsReread || n.Lacks != ""
			r.known[n.ID] = &e
			delete(r.stale, n.ID)
		}
	}
	return nil
}
