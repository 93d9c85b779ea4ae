package remote_test

import (
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/policy/connections"
	"kairos/shared/simtest"
)

var record = flag.Bool("record", false, "at a release: add what is new to testdata/released")

// heldByClients is what the clients had when the files were recorded. It opens nothing but those.
type heldByClients struct {
	HeaderToken  string `json:"header_token"`
	ClientID     string `json:"client_id"`
	RefreshToken string `json:"refresh_token"`
}

func TestRemoteAccessOfFormat1OpensWhole(t *testing.T) {
	folder := filepath.Join(simtest.Root(), "testdata/released/remote1")
	names := []string{"remote.json", "connections.json"}
	clients := filepath.Join(folder, "held-by-clients.json")
	mac := start(t)
	mac.Set("clock", "2027-03-02T12:00:00Z")
	mac.Kairos("remote", "on", "--url", base)
	v := visit(t, mac)
	if _, missing := os.Stat(folder); missing != nil && *record {
		held := heldByClients{HeaderToken: mac.RemoteToken("office"), ClientID: v.register()}
		held.RefreshToken = v.signIn(held.ClientID).text("refresh_token")
		mac.Kairos("remote", "allow-writes", "phone")
		text, _ := json.MarshalIndent(held, "", "  ")
		mac.WriteFile(clients, string(text)+"\n")
		for _, name := range names {
			mac.WriteFile(filepath.Join(folder, name), mac.ReadFile(mac.Home.Data(name)))
		}
	}

	var held heldByClients
	if err := json.Unmarshal([]byte(mac.ReadFile(clients)), &held); err != nil {
		t.Fatal(err)
	}
	withOwnKeys := keyReplacer(t, mac.ReadFile(filepath.Join(folder, "connections.json")), mac.ReadFile(mac.Home.Connections()))
	for _, name := range names {
		mac.WriteFile(mac.Home.Data(name), withOwnKeys.Replace(mac.ReadFile(filepath.Join(folder, name))))
	}
	mac.Kairos("install")
	mac.Set("clock", "+2d")
	const create = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"calendar_create","arguments":{"title":"Swim","start":"2027-03-10"}}}`
	v.call(held.HeaderToken, readCall).want(http.StatusOK, "Review")
	v.call(held.HeaderToken, create).want(http.StatusOK, "not_allowed")
	refresh := url.Values{"grant_type": {"refresh_token"}, "client_id": {held.ClientID}, "refresh_token": {held.RefreshToken}}
	signedIn := v.post("/token", refresh).want(http.StatusOK).text("access_token")
	v.call(signedIn, readCall).want(http.StatusOK, "Choir")
	v.call(signedIn, create).want(http.StatusOK, "activity_id")
}

// keyReplacer gives the recorded connections this Mac's public keys. Their private keys were not
// recorded, and the installer would take them for lost.
func keyReplacer(t *testing.T, recorded, present string) *strings.Replacer {
	var before, now connections.File
	if err := errors.Join(json.Unmarshal([]byte(recorded), &before), json.Unmarshal([]byte(present), &now)); err != nil {
		t.Fatal(err)
	}
	var pairs []string
	for _, old := range before.Connections {
		own, err := now.Named(old.Name)
		if err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, old.PublicKey, own.PublicKey)
	}
	return strings.NewReplacer(pairs...)
}
