package notes

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"kairos/shared/macos/clock"
	"kairos/shared/text/fold"
)

type titlesRequest struct {
	// WithIDs also leaves out the notes in the Trash folders.
	WithIDs bool     `json:"with_ids"`
	Trash   []string `json:"trash"`
}

type titleColumns struct {
	Titles []string `json:"titles"`
	IDs    []string `json:"ids"`
}

var titlesScript = reading[titlesRequest, titleColumns]("titles")

// titles holds the last reading of all titles, so that a preview and its confirmation share one.
// Every write forgets it first, and so looks at Notes itself.
type titles struct {
	mu     sync.Mutex
	readAt time.Time
	folded []string
}

const (
	titlesLife = time.Minute
	// fewTitles are read as quickly as a script starts, and are not kept.
	fewTitles = 2000
)

func (t *titles) forget() { t.keep(nil, time.Time{}) }

func (t *titles) keep(folded []string, readAt time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.folded = folded
	t.readAt = readAt
}

// allTitles gives them folded. A kept reading serves only if it has the note's own title.
func (s *service) allTitles(ctx context.Context, own string) ([]string, error) {
	s.titles.mu.Lock()
	kept := s.titles.folded
	isYoung := clock.Recent(s.titles.readAt, titlesLife)
	s.titles.mu.Unlock()
	if isYoung && slices.Contains(kept, own) {
		return kept, nil
	}
	began := clock.Now()
	read, err := titlesScript.Run(ctx, s.app, titlesRequest{})
	for i, title := range read.Titles {
		read.Titles[i] = fold.Text(title)
	}
	if len(read.Titles) > fewTitles {
		s.titles.keep(read.Titles, began)
	}
	return read.Titles, err
}

// findMatcher is how Shortcuts' Find may match at its loosest: every word, anywhere, in any
// case. Both texts are folded.
func findMatcher(wanted string) func(text string) bool {
	words := fold.Query(strings.FieldsFunc(wanted, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	if len(words) == 0 {
		words = fold.Query{wanted}
	}
	return func(text string) bool { return words.MatchesFolded(text) }
}

// namesakes are the other notes that Find may give for a name.
type namesakes struct {
	ids []string
	// hidden counts those that the note's asker may not see.
	hidden int
}

// namesakesOf looks at hidden notes too. Only confusableNotes may let them decide an answer.
func (s *service) namesakesOf(ctx context.Context, n note, name string) (namesakes, error) {
	matches := findMatcher(fold.Text(name))
	own := fold.Text(n.Title)
	all, err := s.allTitles(ctx, own)
	if err != nil {
		return namesakes{}, err
	}
	ownRow := slices.Index(all, own)
	if !slices.ContainsFunc(all[:max(ownRow, 0)], matches) && !slices.ContainsFunc(all[ownRow+1:], matches) {
		return namesakes{}, nil
	}
	folders, err := listingScript.Run(ctx, s.app, listingRequest{Members: n.askerIsLimited()})
	if err != nil {
		return namesakes{}, err
	}
	t, err := s.treeOf(*folders.Tree)
	if err != nil {
		return namesakes{}, err
	}
	read, err := titlesScript.Run(ctx, s.app, titlesRequest{WithIDs: true, Trash: t.trashIDs()})
	var found namesakes
	for row, id := range read.IDs {
		if id != n.ID && matches(fold.Text(read.Titles[row])) {
			found.ids = append(found.ids, id)
		}
	}
	slices.Sort(found.ids)
	found.ids = slices.Compact(found.ids)
	if n.askerIsLimited() {
		places := t.placesOf(folders.Members)
		unread := unreadable{folders: folders.UnreadFolders}
		for _, id := range found.ids {
			if in := t.byID[places[id]]; !in.visible(n.asker.Rights) || unread.mayHide(in, t, n.asker.Rights) {
				found.hidden++
			}
		}
	}
	return found, err
}

func (n note) askerIsLimited() bool { return n.asker != nil && !n.asker.Rights.SeesAll(app) }

// confusableNotes lists the other notes that Find may give for the name, hidden ones too.
func (s *service) confusableNotes(ctx context.Context, n note, name string) ([]string, error) {
	isGuess := n.askerIsLimited() && (name != n.Title || s.guesses.isMarked(n.ID))
	if !isGuess {
		found, err := s.namesakesOf(ctx, n, name)
		return found.ids, err
	}
	var found namesakes
	err := s.guesses.try(n.asker.Connection, name, func() (hit bool, err error) {
		found, err = s.namesakesOf(ctx, n, name)
		return found.hidden > 0, err
	})
	return found.ids, err
}
