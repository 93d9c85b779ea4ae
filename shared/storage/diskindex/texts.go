package diskindex

import (
	"database/sql"
	"slices"
	"strings"

	"kairos/shared/storage/database"
	"kairos/shared/text/fold"
)

// SaveTexts stores texts by their keys, in place of earlier ones.
func (x *Index) SaveTexts(texts map[string]string) bool {
	return x.do(func(tx *sql.Tx) error {
		for key, text := range texts {
			if err := deleteText(tx, key); err != nil {
				return err
			}
			if _, err := tx.Exec("INSERT INTO text_keys (key) VALUES (?)", key); err != nil {
				return err
			}
			// SQLite's tokenizer would stop at a NUL.
			folded := strings.ReplaceAll(fold.Text(text), "\x00", " ")
			if _, err := tx.Exec("INSERT INTO texts (rowid, folded) VALUES (last_insert_rowid(), ?)", folded); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteTexts leaves nothing of these texts in the file.
func (x *Index) DeleteTexts(keys ...string) bool {
	return x.do(func(tx *sql.Tx) error {
		for _, key := range keys {
			if err := deleteText(tx, key); err != nil {
				return err
			}
		}
		return nil
	})
}

func deleteText(tx *sql.Tx, key string) error {
	if _, err := tx.Exec("DELETE FROM texts WHERE rowid = (SELECT id FROM text_keys WHERE key = ?)", key); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM text_keys WHERE key = ?", key)
	return err
}

// TextKeys lists the keys of all texts.
func (x *Index) TextKeys() (keys []string) {
	x.do(func(tx *sql.Tx) (err error) {
		keys, err = database.Column[string](tx, "SELECT key FROM text_keys")
		return err
	})
	return keys
}

// Search calls visit for each text that may hold all of these folded words, and for some that
// do not: visit decides. It must not use the index. Search reports whether it saw them all.
func (x *Index) Search(words []string, visit func(key, folded string)) bool {
	statement := "SELECT key, folded FROM texts JOIN text_keys ON id = texts.rowid"
	var arguments []any
	if wanted := trigrams(words); wanted != nil {
		statement += " WHERE texts MATCH ?"
		arguments = append(arguments, strings.Join(wanted, " AND "))
	}
	return x.do(func(tx *sql.Tx) error {
		_, err := database.Rows(tx, func(rows *sql.Rows, _ *struct{}) error {
			var key, folded string
			if err := rows.Scan(&key, &folded); err != nil {
				return err
			}
			visit(key, folded)
			return nil
		}, statement, arguments...)
		return err
	})
}

// trigrams gives the words' runs of three letters as quoted strings of FTS5, so that none is an operator.
func trigrams(words []string) []string {
	const enough = 64
	var all []string
	for _, word := range words {
		letters := []rune(word)
		for i := 0; i+3 <= len(letters) && len(all) < enough; i++ {
			all = append(all, `"`+strings.ReplaceAll(string(letters[i:i+3]), `"`, `""`)+`"`)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
