package simtest

import (
	"context"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RemoteURL is the address of the tests' tunnel. It is never looked up.
const RemoteURL = "https://kairos.test"

// Tunnel sends every request to the remote agent's socket, whatever its address, as a tunnel
// does once it has taken off the encryption.
func (m *Mac) Tunnel() *http.Transport {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", m.Home.RemoteSocket())
	}
	transport := &http.Transport{DialContext: dial, DialTLSContext: dial}
	m.Cleanup(transport.CloseIdleConnections)
	return transport
}

// RemoteToken switches remote access on if it is off, and opens the connection.
func (m *Mac) RemoteToken(connection string) string {
	m.Helper()
	if Parse(m, m.Kairos("remote", "status", "--json")).Text("on") != "true" {
		m.Kairos("remote", "on", "--url", RemoteURL)
	}
	return Parse(m, m.Kairos("remote", "token", connection, "--json")).Text("token")
}

// Remote connects through the tunnel, with a new token.
func (m *Mac) Remote(connection string) *Client {
	m.Helper()
	transport := &mcp.StreamableClientTransport{
		Endpoint: RemoteURL + "/mcp", HTTPClient: &http.Client{Transport: Bearer{m.Tunnel(), m.RemoteToken(connection)}}, DisableStandaloneSSE: true,
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = session.Close() })
	return &Client{TB: m.TB, Session: session}
}

// Bearer adds a token to each request.
type Bearer struct {
	Next  http.RoundTripper
	Token string
}

// RoundTrip implements http.RoundTripper.
func (b Bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.Token)
	return b.Next.RoundTrip(request)
}
