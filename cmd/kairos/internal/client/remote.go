package client

import (
	"context"
	"encoding/json"
	"os"

	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
)

// NewRemote is the client of a connection inside the remote agent. It uses that agent's link,
// and never the connection's own key. Do not close it.
func NewRemote(home paths.Home, conn *wire.Conn, name, publicKey string) *Client {
	return &Client{Home: home, Name: name, TakesPictures: true, conn: conn, remoteKey: publicKey}
}

func (c *Client) environment() (connections.Environment, error) {
	if c.remoteKey != "" {
		return connections.Environment{Remote: true}, nil
	}
	return connections.ReadEnvironment(os.LookupEnv)
}

func (c *Client) call(ctx context.Context, request front.Request) (json.RawMessage, error) {
	if c.remoteKey != "" {
		return Ask(ctx, c, front.RemoteCall, front.Remotely[front.Request]{PublicKey: c.remoteKey, Body: request})
	}
	return Ask(ctx, c, front.Call, request)
}

// Status has the front ping the agents.
func (c *Client) Status(ctx context.Context, request front.StatusRequest) ([]front.AgentStatus, error) {
	if c.remoteKey != "" {
		return Ask(ctx, c, front.RemoteStatus, front.Remotely[front.StatusRequest]{PublicKey: c.remoteKey, Body: request})
	}
	return Ask(ctx, c, front.Status, request)
}
