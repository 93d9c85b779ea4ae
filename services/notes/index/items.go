package index

import (
	"context"
	"time"

	"kairos/shared/text/rank"
)

// Describe gives what a search looks at in a note.
func (s *Snapshot) Describe(n *Note, item *rank.Item) {
	item.Add(rank.Title, "title", n.Title)
	item.Add(rank.Text, "text", n.text)
	for _, file := range n.files {
		item.Add(rank.Detail, "attachment", file.Name)
		if document := s.documents[file.key()]; document != nil && len(document.Texts) > 0 {
			item.Parts = append(item.Parts, rank.Part{Kind: rank.File, In: "attachment", Label: file.Name, Stored: document.Texts[0]})
		}
	}
	item.When = time.Unix(n.Modified, 0)
}

// learnWords spares the first search the second that this takes in a large library.
func (x *Index) learnWords(context.Context) error {
	library, err := x.snapshot(nil)
	if err != nil {
		return err
	}
	x.Words.Learn(rank.Items{Count: len(library.Notes), Describe: func(number int, item *rank.Item) { library.Describe(&library.Notes[number], item) }})
	x.mu.Lock()
	defer x.mu.Unlock()
	x.learnt = true
	return nil
}
