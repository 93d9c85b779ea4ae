// Package music is how the play log gets Music's library from the Music worker.
package music

import "kairos/shared/api/wire"

// Read never opens Music: while that is closed it fails with app_not_running.
const Read wire.Op[Request, Library] = "library"

// Request is that of Read.
type Request struct {
	// GivesWay leaves Music alone while the user is working in it, or the Mac is in Low Power Mode.
	GivesWay bool `json:"gives_way,omitempty"`
}

// Library is the answer of Read. It has no tracks if it GaveWay.
type Library struct {
	Tracks  []Track `json:"tracks"`
	GaveWay bool    `json:"gave_way,omitempty"`
}

// Track is one track of the library. Times are Unix seconds, and 0 for none.
type Track struct {
	// ID is the persistent ID.
	ID         string  `json:"id"`
	Name       string  `json:"name"`
	Artist     string  `json:"artist,omitempty"`
	Album      string  `json:"album,omitempty"`
	Genre      string  `json:"genre,omitempty"`
	Year       int     `json:"year,omitempty"`
	Seconds    float64 `json:"seconds,omitempty"`
	Plays      int     `json:"plays,omitempty"`
	LastPlayed int64   `json:"last_played,omitempty"`
	Added      int64   `json:"added,omitempty"`
}
