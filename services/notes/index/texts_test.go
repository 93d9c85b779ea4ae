package index

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kairos/shared/storage/diskindex"
	"kairos/shared/text/search"
)

// skimOf searches a library that passes for large, and whose one folder is answered by these parts.
func skimOf(t *testing.T, query string, texts map[string]string, parts ...Texts) []Note {
	t.Helper()
	x := New(Reader{
		Survey: func(context.Context, SurveyRequest) (Survey, error) {
			return Survey{Tree: &Tree{}, Dates: strings.Repeat("1,", 5000) + "1"}, nil
		},
		Places: func(Tree) (map[string]Place, error) { return map[string]Place{"f": {}}, nil },
		Texts: func(_ context.Context, _ TextsRequest, take func(Texts)) error {
			for _, part := range parts {
				take(part)
			}
			return nil
		},
		Singles: func(_ context.Context, ids []string) (singles []Single, _ error) {
			for _, id := range ids {
				singles = append(singles, Single{Header: Header{ID: id, Title: texts[id], Modified: 1}, Folder: "f", Text: texts[id]})
			}
			return singles, nil
		},
	}, diskindex.New(filepath.Join(t.TempDir(), "notes.db"), DiskVersion, func() bool { return false }))
	library, err := x.ForSearch(t.Context(), search.Parse(query))
	if err != nil || library.Behind != nil {
		t.Fatalf("got %+v, %v", library, err)
	}
	return library.Notes
}

func TestTheFirstSearchOfAFolderInParts(t *testing.T) {
	texts := map[string]string{"a": "apple", "b": "pear"}
	rest := Stretch{Folder: "f", Count: 2}
	listing := Texts{Stretch: Stretch{Folder: "f"}, IDs: []string{"a", "b"}, Rest: &rest}
	whole := Texts{Stretch: rest, IDs: []string{"a", "b"}, Texts: []*string{new("apple"), new("pear")}}
	short := Texts{Stretch: rest, IDs: []string{"a"}, Texts: []*string{new("apple")}}
	for name, parts := range map[string][]Texts{
		"a script starts over":                  {listing, listing, whole},
		"a note is pushed out of the last part": {listing, short},
	} {
		t.Run(name, func(t *testing.T) {
			notes := skimOf(t, "pear", texts, parts...)
			if !slices.ContainsFunc(notes, func(n Note) bool { return n.ID == "b" && n.Title == "pear" }) {
				t.Errorf("got %+v", notes)
			}
		})
	}
}
