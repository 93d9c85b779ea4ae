package diskindex

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"maps"
	"strings"

	"kairos/shared/storage/database"
)

// Document is the texts of one message or file. It is never changed.
type Document struct {
	// Facts are whatever the worker wants at hand without loading a text. They stay in memory.
	Facts []byte
	Texts []*Text
}

// Text is a text that stays in SQLite until it is loaded. It is a rank.Stored.
type Text struct {
	Name string

	index  *Index
	pool   *sql.DB
	id     int64
	digest uint64
}

// Digest is the same for equal texts.
func (t *Text) Digest() uint64 { return t.digest }

// Load reports false once the text was replaced or deleted.
func (t *Text) Load() (text string, ok bool) {
	t.index.mu.Lock()
	defer t.index.mu.Unlock()
	err := t.pool.QueryRow("SELECT text FROM parts WHERE id = ?", t.id).Scan(&text)
	return text, err == nil
}

// Draft is a Document that is to be stored.
type Draft struct {
	Key   string
	Facts []byte
	Texts []NamedText
}

// NamedText is a text of a Draft. The name can be empty.
type NamedText struct{ Name, Text string }

// mostTextBytes of a text are kept and searched, which is some 100 pages.
const mostTextBytes = 256 << 10

// Add appends a text, or the start of a very long one. It gives how many bytes it took.
func (d *Draft) Add(name, text string) (taken int) {
	if len(text) > mostTextBytes {
		text = strings.ToValidUTF8(text[:mostTextBytes], "")
	}
	d.Texts = append(d.Texts, NamedText{Name: name, Text: text})
	return len(text)
}

// Documents opens the index where the settings say, and gives its documents by their keys.
// Later changes do not show in the map, and the caller must make none.
func (x *Index) Documents() map[string]*Document {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.readyWithDocuments()
	x.isHandedOut = true
	return x.documents
}

// Put stores the documents, in place of earlier ones with their keys. It reports whether it could.
func (x *Index) Put(drafts ...Draft) bool {
	return x.change(func(tx *sql.Tx) error {
		for _, draft := range drafts {
			if err := x.put(tx, draft); err != nil {
				return err
			}
		}
		return nil
	})
}

// Delete leaves nothing of these documents.
func (x *Index) Delete(keys ...string) bool {
	return len(keys) == 0 || x.change(func(tx *sql.Tx) error {
		for _, key := range keys {
			if err := x.delete(tx, key); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *Index) change(work func(*sql.Tx) error) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.readyWithDocuments() {
		return false
	}
	if x.isHandedOut {
		x.documents = maps.Clone(x.documents)
		x.isHandedOut = false
	}
	return x.transact(work)
}

func (x *Index) put(tx *sql.Tx, draft Draft) error {
	if err := x.delete(tx, draft.Key); err != nil {
		return err
	}
	if _, err := tx.Exec("INSERT INTO documents (key, facts) VALUES (?, ?)", draft.Key, draft.Facts); err != nil {
		return err
	}
	document := &Document{Facts: draft.Facts}
	for _, named := range draft.Texts {
		bytes := []byte(named.Text)
		sum := sha256.Sum256(bytes)
		text := &Text{Name: named.Name, index: x, pool: x.pool, digest: binary.BigEndian.Uint64(sum[:]) >> 1}
		const insert = "INSERT INTO parts (key, name, digest, text) VALUES (?, ?, ?, coalesce(?, '')) RETURNING id"
		if err := tx.QueryRow(insert, draft.Key, named.Name, text.digest, bytes).Scan(&text.id); err != nil {
			return err
		}
		document.Texts = append(document.Texts, text)
	}
	x.documents[draft.Key] = document
	return nil
}

func (x *Index) delete(tx *sql.Tx, key string) error {
	if x.documents[key] == nil {
		return nil
	}
	delete(x.documents, key)
	if _, err := tx.Exec("DELETE FROM parts WHERE key = ?", key); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM documents WHERE key = ?", key)
	return err
}

func (x *Index) readyWithDocuments() bool {
	return x.ready() && (x.documents != nil || x.transact(x.listDocuments))
}

func (x *Index) listDocuments(tx *sql.Tx) error {
	x.documents = map[string]*Document{}
	const list = `SELECT documents.key, facts, coalesce(id, 0), coalesce(name, ''), coalesce(digest, 0)
		FROM documents LEFT JOIN parts USING (key) ORDER BY documents.key, id`
	_, err := database.Rows(tx, func(rows *sql.Rows, _ *struct{}) error {
		var key string
		var facts []byte
		text := &Text{index: x, pool: x.pool}
		err := rows.Scan(&key, &facts, &text.id, &text.Name, &text.digest)
		if x.documents[key] == nil {
			x.documents[key] = &Document{Facts: facts}
		}
		if text.id != 0 {
			x.documents[key].Texts = append(x.documents[key].Texts, text)
		}
		return err
	}, list)
	return err
}
