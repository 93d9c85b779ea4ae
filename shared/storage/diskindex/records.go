package diskindex

import (
	"database/sql"

	"kairos/shared/storage/database"
)

// Save stores the records together. A nil value deletes its record.
func (x *Index) Save(records map[string][]byte) bool {
	return x.do(func(tx *sql.Tx) error {
		for key, value := range records {
			var err error
			if value == nil {
				_, err = tx.Exec("DELETE FROM records WHERE key = ?", key)
			} else {
				_, err = tx.Exec("REPLACE INTO records (key, value) VALUES (?, ?)", key, value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Load gives a record, or nil.
func (x *Index) Load(key string) []byte {
	var values [][]byte
	x.do(func(tx *sql.Tx) (err error) {
		values, err = database.Column[[]byte](tx, "SELECT value FROM records WHERE key = ?", key)
		return err
	})
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

// Keys lists the records' keys, in order.
func (x *Index) Keys() (keys []string) {
	x.do(func(tx *sql.Tx) (err error) {
		keys, err = database.Column[string](tx, "SELECT key FROM records ORDER BY key")
		return err
	})
	return keys
}
