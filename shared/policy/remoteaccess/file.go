// Package remoteaccess is the only reader and writer of remote.json: which connections are open
// for remote use, and the hashes of their tokens.
package remoteaccess

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
)

// Format is the version of the file that this Kairos writes.
const Format = 1

// File is the content of remote.json.
type File struct {
	Version int `json:"version"`
	// URL is the tunnel's address, without a path. It is empty while remote access is off.
	URL string `json:"url,omitempty"`
	// Until, if set, is when remote access ends by itself.
	Until time.Time `json:"until,omitzero"`
	// SigningKey signs the clients' ids, so that registering stores nothing. It opens nothing.
	SigningKey string   `json:"signing_key"`
	Opened     []Opened `json:"connections"`
	Pairing    *Pairing `json:"pairing,omitempty"`
}

// Opened is a connection that remote clients can act as.
type Opened struct {
	Name string `json:"name"`
	// PublicKey is the connection's. One that is removed and added again has another, and is not open.
	PublicKey string `json:"key"`
	MayWrite  bool   `json:"may_write,omitempty"`
	// Token is for clients that send a header.
	Token   Hash     `json:"token,omitempty"`
	SignIns []SignIn `json:"sign_ins,omitempty"`
}

// Pairing is the code that `kairos remote pair` printed last.
type Pairing struct {
	PublicKey string    `json:"key"`
	Code      Hash      `json:"code"`
	Began     time.Time `json:"began"`
	Misses    int       `json:"misses,omitempty"`
}

// SignIn is one OAuth grant: a client that the user allowed, with its current tokens.
type SignIn struct {
	Client     Hash      `json:"client"`
	ClientName string    `json:"client_name"`
	Resource   string    `json:"resource"`
	Allowed    time.Time `json:"allowed"`

	// Code stays after its use, so that a second use can end the sign-in.
	Code      Hash   `json:"code"`
	Challenge string `json:"challenge"`
	Redirect  string `json:"redirect"`

	// Family is the first half of all its refresh tokens, by which an old one is recognised.
	Family Hash `json:"family,omitempty"`
	// Tokens are the newest, and Earlier those that may still be good.
	Tokens
	Earlier []Tokens `json:"earlier,omitempty"`
}

// Load reads the file. Without one, remote access is off.
func Load(home paths.Home) (*File, error) {
	data, err := os.ReadFile(home.RemoteAccess())
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Version: Format}, nil
	}
	if err != nil {
		return nil, err
	}
	file := &File{}
	if err := json.Unmarshal(data, file); err != nil || file.Version != Format {
		return nil, fault.New(fault.NotAllowed, "The file %s is damaged, or from a newer Kairos.", home.RemoteAccess()).
			WithFix("Move it away, run `kairos remote on`, and pair the clients again. Until then every remote call is refused.")
	}
	if file.HasEnded() {
		file.URL = ""
	}
	return file, nil
}

// HasEnded reports that the time for which remote access was switched on is over.
func (f *File) HasEnded() bool { return !f.Until.IsZero() && !clock.Now().Before(f.Until) }

// Where is the address for people, with its end if it has one.
func (f *File) Where() string {
	if f.Until.IsZero() {
		return f.Endpoint()
	}
	return f.Endpoint() + " until " + dates.Time(f.Until.In(clock.Now().Location()))
}

// Update edits the file under a lock, and leaves it alone when edit fails or changes nothing.
func Update(home paths.Home, edit func(*File) error) error {
	lock := flock.New(home.Data("run", "remote.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := Load(home)
	if err != nil {
		return err
	}
	if file.SigningKey == "" {
		file.SigningKey = rand.Text()
	}
	if err := edit(file); err != nil {
		return err
	}
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	if existing, _ := os.ReadFile(home.RemoteAccess()); bytes.Equal(existing, data) {
		return nil
	}
	return renameio.WriteFile(home.RemoteAccess(), data, 0o600)
}

// Endpoint is the address that clients are given.
func (f *File) Endpoint() string { return f.URL + "/mcp" }

// WithKey is nil for a connection that is not open.
func (f *File) WithKey(publicKey string) *Opened {
	if at := slices.IndexFunc(f.Opened, func(o Opened) bool { return o.PublicKey == publicKey }); at >= 0 {
		return &f.Opened[at]
	}
	return nil
}

// Open opens a connection, read only, unless it is open.
func (f *File) Open(name, publicKey string) *Opened {
	if f.WithKey(publicKey) == nil {
		f.Close(name)
		f.Opened = append(f.Opened, Opened{Name: name, PublicKey: publicKey})
	}
	return f.WithKey(publicKey)
}

// Close forgets a connection with its tokens, its sign-ins and its pairing.
func (f *File) Close(name string) {
	f.Opened = slices.DeleteFunc(f.Opened, func(o Opened) bool { return o.Name == name })
	if f.Pairing != nil && f.WithKey(f.Pairing.PublicKey) == nil {
		f.Pairing = nil
	}
}
