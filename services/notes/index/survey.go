package index

import (
	"context"
	"strings"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// survey finds out which notes have changed.
func (x *Index) survey(ctx context.Context, request SurveyRequest) error {
	x.restore()
	x.mu.Lock()
	serial := x.serial
	request.Dates = x.dates
	request.Careful = request.Details && x.detailsDue && x.careful
	if !x.started && len(x.notes) == 0 {
		request = SurveyRequest{Folders: true, First: true}
	} else if request.Folders {
		request.Locks = new(x.locks)
	}
	x.mu.Unlock()

	began := clock.Now()
	had := osa.Remaining(ctx)
	found, err := x.read.Survey(ctx, request)
	if err != nil {
		return err
	}
	if !request.Folders && found.Rows == nil {
		const scriptStart = 140 * time.Millisecond
		x.column.Learn(rowsIn(found.Dates), had-osa.Remaining(ctx)-scriptStart)
	}
	var folders map[string]FolderFacts
	if found.Tree != nil {
		if folders, err = x.read.Folders(*found.Tree); err != nil {
			return err
		}
	}
	x.takeSurvey(request, found, folders, began, serial)
	x.store()
	return nil
}

func rowsIn(column string) int {
	if column == "" {
		return 0
	}
	return strings.Count(column, ",") + 1
}

func (x *Index) takeSurvey(request SurveyRequest, found Survey, folders map[string]FolderFacts, began time.Time, serial int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.started = true
	x.datedAt = began
	x.dates = found.Dates
	x.count = rowsIn(found.Dates)
	if found.Locks != nil {
		x.locks = *found.Locks
	}
	if found.Tree != nil {
		x.takeFolders(*found.Tree, folders)
		x.unreadFolders = found.UnreadFolders
		if x.foldersToldAt <= serial {
			x.surveyedAt = began
		}
	}
	for id := range x.again {
		x.want(id).insisted = true
	}
	clear(x.again)
	if found.Rows != nil {
		x.takeRows(found.Rows, serial)
	}
	if request.Members {
		x.takeMembers(found.Members, serial)
	}
	switch {
	case request.First:
		x.detailsDue = true
		x.readInBulk(func(string) bool { return true })
	case request.Details && len(x.stretches) == 0:
		x.planTexts(request.Careful)
	}
	x.planNext()
}

func (x *Index) takeFolders(tree Tree, folders map[string]FolderFacts) {
	for id, folder := range x.places {
		if x.folders[folder].Trash != folders[folder].Trash {
			x.touch(id)
		}
	}
	x.tree = tree
	x.folders = folders
}

// deeper picks a note's own folder from two that list it, in case a folder lists all below it.
func (x *Index) deeper(known, other string) string {
	if known != "" && x.folders[known].Depth >= x.folders[other].Depth {
		return known
	}
	return other
}

func (x *Index) takeMembers(members map[string][]string, serial int) {
	listed := make(map[string]string, len(x.places))
	for folder, ids := range members {
		for _, id := range ids {
			listed[id] = x.deeper(listed[id], folder)
		}
	}
	for id := range x.places {
		if _, isListed := listed[id]; !isListed {
			listed[id] = ""
		}
	}
	for id, folder := range listed {
		if x.toldAt[id] <= serial {
			x.place(id, folder)
		}
		if folder != "" && x.loaded && x.notes[id] == nil && x.wanted[id] == nil {
			x.dates = "" // it came without changing the dates, so the next survey reads the ids
		}
	}
}

// takeRows wants the notes that differ. Rows that a sync shifted look changed, and are read like the others.
func (x *Index) takeRows(rows *Rows, serial int) {
	x.nameless = 0
	failed := map[int]bool{}
	for _, row := range rows.Failed {
		failed[row] = true
	}
	exists := make(map[string]bool, len(rows.IDs))
	for row, id := range rows.IDs {
		switch {
		case id == "":
			x.nameless++
		case exists[id] || x.toldAt[id] > serial:
		case failed[row]:
			x.want(id).rounds = bulkRounds
		default:
			x.takeRow(rows, row)
		}
		exists[id] = true
	}
	if rows.Titles != nil {
		x.detailsDue = false
	}
	removeIfGone := func(id string) {
		if !exists[id] && x.toldAt[id] <= serial {
			x.remove(id)
		}
	}
	for id := range x.places {
		removeIfGone(id)
	}
	for id := range x.notes {
		removeIfGone(id)
	}
	for id := range x.wanted {
		removeIfGone(id)
	}
}

func (x *Index) takeRow(rows *Rows, row int) {
	id := rows.IDs[row]
	n := x.notes[id]
	sameLock := n != nil && (rows.Locked == nil || rows.Locked[row] == n.Locked)
	isCurrent := sameLock && n.Modified == rows.Modified[row]
	if n != nil && !sameLock && !n.Locked {
		x.lock(n)
		x.want(id).insisted = true
	}
	if rows.Titles == nil {
		if !isCurrent {
			x.wantAsOf(id, rows.Modified[row])
		}
		return
	}
	h := Header{
		ID: id, Title: rows.Titles[row], Created: rows.Created[row], Modified: rows.Modified[row],
		Locked: rows.Locked[row], Shared: rows.Shared[row],
	}
	w := x.wanted[id]
	isInsistedOn := w != nil && w.insisted
	if n != nil && n.Header == h && !isInsistedOn {
		delete(x.wanted, id)
		return
	}
	x.want(id).header = &h
}

// wantAsOf forgets a header that is older than the note.
func (x *Index) wantAsOf(id string, modified int64) {
	if w := x.want(id); w.header != nil && w.header.Modified != modified {
		w.header = nil
	}
}
