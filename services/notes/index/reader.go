package index

import (
	"context"

	"kairos/shared/reader"
)

// Header is what bulk reads tell about a note. Times are Unix seconds.
type Header struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Created  int64  `json:"created"`
	Modified int64  `json:"modified"`
	Locked   bool   `json:"locked"`
	Shared   bool   `json:"shared"`
}

// Tree is the accounts and folders as a script reads them.
type Tree struct {
	System         string `json:"system"`
	DefaultAccount string `json:"default_account"`
	Accounts       []struct {
		ID            string `json:"id"`
		Name          string `json:"name"`
		DefaultFolder string `json:"default_folder"`
	} `json:"accounts"`
	Folders []Folder `json:"folders"`
	// UnreadAccounts names those whose folders Notes failed to list.
	UnreadAccounts []string `json:"unread_accounts"`
}

// Folder is one of a Tree. Inner are the ids of the folders that it lists.
type Folder struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Shared  bool     `json:"shared"`
	Account string   `json:"account"`
	Inner   []string `json:"inner"`
}

// FolderFacts is what the index needs to know of a folder.
type FolderFacts struct {
	Depth int
	Trash bool
}

// SurveyRequest asks what has changed. The dates are always read; the ids, which cost as much
// again, only if the dates or the locks differ from those given.
type SurveyRequest struct {
	Folders bool   `json:"folders"`
	Members bool   `json:"members"`
	Dates   string `json:"dates"`
	// Locks, unless nil, has the locks read too.
	Locks *string `json:"locks"`
	// First is for an empty index, to which the ids come with the texts.
	First bool `json:"first"`
	// Details asks for every column but the text. Careful proves that their rows line up.
	Details bool `json:"details"`
	Careful bool `json:"careful"`
}

// Survey answers a SurveyRequest.
type Survey struct {
	// Tree lacks the defaults, unless a listing gave it.
	Tree *Tree `json:"tree"`
	// Members lists the notes' ids by folder.
	Members       map[string][]string `json:"members"`
	UnreadFolders []string            `json:"unread_folders"`
	// Dates and Locks are whole columns, joined by commas.
	Dates string  `json:"dates"`
	Locks *string `json:"locks"`
	// Rows is nil if nothing has changed.
	Rows *Rows `json:"rows"`
}

// Rows are columns about all notes. Those that were not asked for are nil.
type Rows struct {
	IDs      []string `json:"id"`
	Modified []int64  `json:"modificationDate"`
	Locked   []bool   `json:"passwordProtected"`
	Created  []int64  `json:"creationDate"`
	Shared   []bool   `json:"shared"`
	Titles   []string `json:"name"`
	// Failed numbers the rows that lack something. An id that failed itself is empty.
	Failed []int `json:"failed"`
}

// Stretch is the notes of a folder from a row on. Count is known once From is above 0.
type Stretch struct {
	Folder string `json:"folder"`
	From   int    `json:"from"`
	Count  int    `json:"count"`
}

// TextsRequest asks for the stretches in order. The script starts no further one after MostMS.
type TextsRequest struct {
	Stretches []Stretch `json:"stretches"`
	Careful   bool      `json:"careful"`
	MostMS    int64     `json:"most_ms"`
}

// Texts answers for one stretch.
type Texts struct {
	Stretch Stretch  `json:"stretch"`
	IDs     []string `json:"ids"`
	// Texts holds nil for each that has to be read by itself. It can be shorter than IDs.
	Texts []*string `json:"texts"`
	// Rest is what is left of a large folder, and what the next Texts is about.
	Rest   *Stretch `json:"rest"`
	Failed bool     `json:"failed"`
	Gone   bool     `json:"gone"`
}

// Single is a note that was read by itself.
type Single struct {
	Header
	// Folder is empty if Notes does not show it.
	Folder string `json:"folder"`
	Text   string `json:"text"`
	// Tables is the HTML of its tables, whose words Text lacks.
	Tables string `json:"tables"`
	Files  []File `json:"files"`
	// TableText is those words, unless TablesUnread says that the HTML could not be parsed.
	TableText    string `json:"-"`
	TablesUnread bool   `json:"-"`
	// Lacks is what Notes failed to give: "tables", "text" or "all".
	Lacks string `json:"lacks"`
}

// Reader is how the index reaches Notes. Each function with a context runs one script.
type Reader struct {
	// Count counts the notes.
	Count  func(context.Context) (int, error)
	Survey func(context.Context, SurveyRequest) (Survey, error)
	// Texts hands over each stretch as soon as it is read.
	Texts func(context.Context, TextsRequest, func(Texts)) error
	// Singles leaves out the notes that are gone.
	Singles   func(context.Context, []string) ([]Single, error)
	Standings func(context.Context, StandingRequest) ([]*Standing, error)
	// File fails with the code unsupported for a file that can never be read.
	File func(ctx context.Context, noteID string, file File) (reader.Reading, error)
	// Folders describes each folder, by its id.
	Folders func(Tree) (map[string]FolderFacts, error)
}
