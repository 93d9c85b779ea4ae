package bus

import (
	"encoding/base64"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
)

// authenticator admits clients to the bus. It reads the key files at each connect, so a new
// or removed key counts at once.
type authenticator struct{ home paths.Home }

// Check admits a client that signed the nonce with a known key.
func (a authenticator) Check(client server.ClientAuthentication) bool {
	public := client.GetOpts().Nkey
	pair, err := nkeys.FromPublicKey(public)
	if err != nil {
		return false
	}
	signature, err := base64.RawURLEncoding.DecodeString(client.GetOpts().Sig)
	if err != nil || len(client.GetNonce()) == 0 || pair.Verify(client.GetNonce(), signature) != nil {
		return false
	}
	owner, known := keys.Find(a.home, public)
	if known {
		client.RegisterUser(&server.User{Username: public, Permissions: permissions(owner, public)})
	}
	return known
}

// permissions lists the subjects that the owner of a key may use. A connection reaches only the front.
func permissions(owner keys.Owner, public string) *server.Permissions {
	allow := func(publish, subscribe []string) *server.Permissions {
		return &server.Permissions{Publish: &server.SubjectPermission{Allow: publish}, Subscribe: &server.SubjectPermission{Allow: subscribe}}
	}
	if owner.Kind == keys.Connection {
		return allow([]string{wire.Requests(public, wire.Front)}, []string{wire.Inbox(public)})
	}
	// An agent may always publish to its callers' inboxes. NATS can allow one reply for each request
	// instead, but forgets that when the bus restarts.
	var publish []string
	asks, answers := peers(owner.Name)
	for _, agent := range asks {
		publish = append(publish, wire.Requests(owner.Name, agent))
	}
	publish = append(publish, wire.Request(owner.Name, wire.Front, wire.Wanted))
	if owner.Name == "mail" {
		publish = append(publish, wire.Request(owner.Name, wire.Front, wire.Identify))
	}
	for _, caller := range answers {
		publish = append(publish, wire.Inbox(caller))
	}
	return allow(publish, []string{wire.Requests(wire.Any, owner.Name), wire.Inbox(owner.Name)})
}

// peers says whom an agent may ask, and whom it may answer.
func peers(agent string) (asks, answers []string) {
	switch agent {
	case wire.Front, wire.Journal:
		return []string{wire.Any}, []string{wire.Any}
	case wire.Bus, wire.Menu:
		return nil, []string{wire.Front}
	case wire.Remote:
		return []string{wire.Front}, []string{wire.Front}
	case "music":
		return []string{wire.Journal}, []string{wire.Front, wire.Journal, "music-log"}
	case "music-log":
		return []string{"music"}, []string{wire.Front}
	}
	return []string{wire.Journal}, []string{wire.Front, wire.Journal}
}
