package front

import (
	"encoding/json"

	"kairos/shared/api/wire"
)

// The operations of the remote agent. The front takes them from no one else, and only for a
// connection that is open for remote use.
const (
	RemoteCall   wire.Op[Remotely[Request], json.RawMessage]     = "remote-call"
	RemoteStatus wire.Op[Remotely[StatusRequest], []AgentStatus] = "remote-status"
	// RemotePair shows a dialog, and fails with not_allowed after a Deny, and with timeout without an answer.
	RemotePair wire.Op[Remotely[Pairing], wire.Nothing] = "remote-pair"
)

// Remotely is a request with the connection that it is made for.
type Remotely[T any] struct {
	PublicKey string `json:"key"`
	Body      T      `json:"body"`
}

// Pairing is a client that has shown the pairing code. It chose both texts itself.
type Pairing struct {
	Client   string `json:"client"`
	Redirect string `json:"redirect"`
}
