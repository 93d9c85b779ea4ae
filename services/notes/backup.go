package notes

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"kairos/services/notes/document"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/storage/files"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

const backupFix = "Look at the note in Notes. The backup is Markdown, with the HTML beside it. kairos_open shows the note."

// backUp keeps the note as Markdown and as HTML, both synced to disk, and returns the former's path.
func (s *service) backUp(n note, content document.Document) (string, error) {
	return s.backUpAs(files.CleanName(safetext.Shorten(n.Title, 40)), n, content) // a file's name holds 255 bytes
}

// backUpDisplaced keeps a text that a restore will replace, and returns a sentence that says where.
// The path holds no title, so the journal may keep it.
func (s *service) backUpDisplaced(n note) (fault.Term, error) {
	path, err := s.backUpAs("displaced", n, n.content)
	return fault.Term(" What the note held in its place is in " + path + "."), err
}

func (s *service) backUpAs(title string, n note, content document.Document) (string, error) {
	dir := s.home.Data("backups", "notes")
	stem := filepath.Join(dir, clock.Now().Format("2006-01-02 150405 ")+rawjson.Hash(n.revision(), content.Ticks())[:6]+" "+title)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = renameio.WriteFile(stem+".html", []byte(`<meta charset="utf-8">`+"\n"+n.html()), 0o600)
	}
	if err == nil {
		err = renameio.WriteFile(stem+".md", []byte(content.Markdown()+"\n"), 0o600)
	}
	if err != nil {
		return "", fault.New(fault.NotApplied, "The backup could not be written, so the note was left alone: %v.", err).
			WithFix("Check that the disk has room, and that %s can be written to.", dir)
	}
	return stem + ".md", nil
}
