// Package keys keeps the nkeys with which agents and connections prove who they are.
package keys

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/nats-io/nkeys"

	"kairos/shared/macos/paths"
)

// Kind tells agents from connections; it is the name of their folder.
type Kind string

// The two kinds of owner.
const (
	Agent      Kind = "agents"
	Connection Kind = "connections"
)

// Owner is whose key it is.
type Owner struct {
	Kind Kind
	Name string
}

const extension = ".nk"

// File is where the owner's secret key lies.
func (o Owner) File(home paths.Home) string {
	return home.Data("keys", string(o.Kind), o.Name+extension)
}

// Load returns the owner's key pair and its public half.
func (o Owner) Load(home paths.Home) (nkeys.KeyPair, string, error) {
	seed, err := os.ReadFile(o.File(home))
	if err != nil {
		return nil, "", err
	}
	pair, err := nkeys.ParseDecoratedUserNKey(seed)
	if err != nil {
		return nil, "", err
	}
	public, err := pair.PublicKey()
	return pair, public, err
}

// Ensure returns the public key, after making a key if there is no usable one.
func (o Owner) Ensure(home paths.Home) (string, error) {
	if _, public, err := o.Load(home); err == nil {
		return public, nil
	}
	pair, err := nkeys.CreateUser()
	if err != nil {
		return "", err
	}
	seed, err := pair.Seed()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(o.File(home)), 0o700); err != nil {
		return "", err
	}
	if err := renameio.WriteFile(o.File(home), seed, 0o600); err != nil {
		return "", err
	}
	return pair.PublicKey()
}

// Remove deletes the key, if there is one.
func (o Owner) Remove(home paths.Home) error {
	if err := os.Remove(o.File(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Find says whose public key this is, going by the files as they are now.
func Find(home paths.Home, public string) (Owner, bool) {
	for _, kind := range []Kind{Connection, Agent} {
		files, _ := os.ReadDir(home.Data("keys", string(kind)))
		for _, file := range files {
			owner := Owner{kind, strings.TrimSuffix(file.Name(), extension)}
			if _, theirs, err := owner.Load(home); err == nil && theirs == public {
				return owner, true
			}
		}
	}
	return Owner{}, false
}
