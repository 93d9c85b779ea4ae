package index

import (
	"context"
	"fmt"
	"time"

	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/search"
)

// bodies is what the index on disk holds of the messages' texts.
type bodies struct {
	// stored is nil while there is no index on disk.
	stored map[bodyKey]bool
	// withheld holds when Mail last did not give a text.
	withheld map[bodyKey]time.Time
}

// bodyKey is the same under each Gmail label. The date guards against an id that is used again.
type bodyKey struct {
	id   int
	date int64
}

func keyOf(r *Row) bodyKey { return bodyKey{r.ID, r.Date} }

func (k bodyKey) String() string { return fmt.Sprintf("%d@%d", k.id, k.date) }

func parseKey(text string) (k bodyKey) {
	_, _ = fmt.Sscanf(text, "%d@%d", &k.id, &k.date) // any other key is no row's, and is deleted
	return k
}

// record holds the text as it was written, for snippets.
func (k bodyKey) record() string { return "text " + k.String() }

// eachBody visits the messages whose texts are wanted.
func (p planner) eachBody(visit func(*box, *Row)) {
	if p.Bodies.IsZero() || p.bodies.stored == nil {
		return
	}
	since := p.Bodies.Unix()
	for _, need := range p.Needs {
		b := p.box(need.BoxID)
		if p.obstacle(b) != nil {
			continue
		}
		for _, r := range b.rows {
			if r.Known&Date != 0 && r.Date >= since && !r.Deleted {
				visit(b, r)
			}
		}
	}
}

func (p planner) isWithheld(r *Row) bool {
	const retry = 4 * refresh.Long
	return p.now.Sub(p.bodies.withheld[keyOf(r)]).Abs() < retry
}

// textTasks goes on in the mailbox that has the newest message without a text.
func (p planner) textTasks() []task {
	lacking := map[*box][]*Row{}
	var next *box
	p.eachBody(func(b *box, r *Row) {
		if p.bodies.stored[keyOf(r)] || p.isWithheld(r) {
			return
		}
		lacking[b] = append(lacking[b], r)
		if next == nil || r.Date > lacking[next][0].Date {
			next = b
		}
	})
	if next == nil {
		return nil
	}
	return []task{{kind: textsKind, box: next, rows: lacking[next], cost: shortRead, due: true}}
}

func (x *Index) textsScript(t task) script {
	refs := x.fewBodies(t)
	return func(ctx context.Context) (func(int, time.Time) bool, error) {
		texts, err := x.ReadTexts(ctx, refs)
		return func(int, time.Time) bool { return len(texts) > 0 }, err
	}
}

// ReadTexts asks Mail for the texts of the first few messages, with nil for one that it does not
// give. They are kept only if there is an index on disk.
func (x *Index) ReadTexts(ctx context.Context, refs []Ref) ([]*string, error) {
	had := osa.Remaining(ctx)
	texts, err := x.mail.Texts(ctx, refs)
	if err != nil {
		return nil, err
	}
	x.body.Learn(len(texts), had-osa.Remaining(ctx))
	x.storeTexts(refs, texts)
	return texts, nil
}

// TextSearch is the outcome of a search in the index on disk.
type TextSearch struct{ searched, found map[bodyKey]bool }

// Covers reports whether the message's text was searched.
func (s TextSearch) Covers(r *Row) bool { return s.searched[keyOf(r)] }

// Found reports whether the message's text matches.
func (s TextSearch) Found(r *Row) bool { return s.found[keyOf(r)] }

// SearchTexts covers nothing without an index on disk.
func (x *Index) SearchTexts(query search.Query) TextSearch {
	x.disk.mu.Lock()
	defer x.disk.mu.Unlock()
	s := TextSearch{searched: map[bodyKey]bool{}, found: map[bodyKey]bool{}}
	x.mu.Lock()
	for key := range x.bodies.stored {
		s.searched[key] = true
	}
	x.mu.Unlock()
	if len(s.searched) == 0 {
		return s
	}
	file := x.disk.file()
	sawAll := file.Search(query.Required(), func(key, folded string) {
		if query.MatchesFolded(folded) {
			s.found[parseKey(key)] = true
		}
	})
	if !sawAll || file.Generation() != x.disk.generation {
		return TextSearch{}
	}
	return s
}

// StoredText is a message's text from the index on disk, or empty.
func (x *Index) StoredText(r *Row) string { return string(x.disk.file().Load(keyOf(r).record())) }
