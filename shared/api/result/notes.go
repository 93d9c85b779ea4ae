package result

import (
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// Note is a note as lists show it, without its text.
type Note struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Folder   string `json:"folder,omitempty"`
	FolderID string `json:"folder_id,omitempty"`
	Created  string `json:"created"`
	Modified string `json:"modified"`
	Locked   bool   `json:"locked"`
	Shared   bool   `json:"shared"`
	Deleted  bool   `json:"deleted"`
	Preview  string `json:"preview,omitempty"`
	rank.Place
	tool.Origin
}

// NoteList is the result of notes_list and notes_search.
type NoteList struct {
	tool.Clock
	AsOf       string     `json:"as_of"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
	tool.Selection
	Notes       []Note   `json:"notes"`
	Near        []Note   `json:"near,omitempty"`
	NotSearched []string `json:"not_searched,omitempty"`
}

// NoteDetails is the result of the tools that create, change or move a note.
type NoteDetails struct {
	tool.Clock
	Note
	// ModifiedExact has the seconds, so that expected_modified notices a change in the same minute.
	ModifiedExact string `json:"modified_exact"`
	// From is the folder that a moved note left.
	From       string   `json:"from,omitempty"`
	Backup     string   `json:"backup,omitempty"`
	Downgraded []string `json:"downgraded,omitempty"`
	Caution    string   `json:"caution,omitempty"`
}

// NoteRead is the result of notes_read.
type NoteRead struct {
	NoteDetails
	AttachmentRead
	// Removed and Remark are about the attachment.
	Removed  []string `json:"removed,omitempty"`
	Remark   string   `json:"note,omitempty"`
	Markdown *string  `json:"markdown,omitempty"`
	// Checklists is "unknown" when some of the list items may be checklist items.
	Checklists  string           `json:"checklists,omitempty"`
	TotalChars  int              `json:"total_chars,omitempty"`
	HasMore     bool             `json:"has_more,omitempty"`
	Attachments []NoteAttachment `json:"attachments,omitempty"`
	Incomplete  []tool.Gap       `json:"incomplete,omitempty"`
}

// NoteAttachment is a file in a note or, with a URL, a link.
type NoteAttachment struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// NoteTrashed is the result of notes_trash.
type NoteTrashed struct {
	tool.Clock
	Trashed         Note `json:"trashed"`
	RecoverableDays int  `json:"recoverable_days"`
}

// AttachmentAdded is the result of notes_add_attachment.
type AttachmentAdded struct {
	NoteAttachment
	NoteID string `json:"note_id"`
	// Added counts the new attachments: some Macs make two of one file.
	Added    int      `json:"added"`
	Adjusted []string `json:"adjusted,omitempty"`
}

// Folders is the result of notes_folders.
type Folders struct {
	Folders    []Folder   `json:"folders"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

// Folder is a folder of Notes.
type Folder struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Account   string `json:"account"`
	NoteCount int    `json:"note_count"`
	Shared    bool   `json:"shared"`
	IsDefault bool   `json:"is_default"`
	IsTrash   bool   `json:"is_trash,omitempty"`
	tool.Origin
}

// FolderCreated is the result of notes_create_test_folder, which has nothing to tell.
type FolderCreated struct{}

// FolderChanged is the result of notes_manage.
type FolderChanged struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Path   string `json:"path,omitempty"`
	Shared bool   `json:"shared,omitempty"`
	// Deleted is for the undo of a creation.
	Deleted bool `json:"deleted,omitempty"`
	tool.Origin
}
