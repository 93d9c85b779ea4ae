package remote

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/api/front"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/remoteaccess"
	"kairos/shared/turn"
)

// caller is a connection that has shown a token.
type caller struct {
	server *mcp.Server
	calls  turn.Queue
}

// mcpEndpoint keeps no sessions and streams nothing: a restart of the agent then costs a client
// nothing, and tunnels that hold back streams work too.
func (s *service) mcpEndpoint() http.Handler {
	transport := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server { return s.callerOf(r).server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: mostCallBytes, PropagateRequestCancellation: true})
	admitted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls := s.callerOf(r).calls
		if r.ContentLength > mostCallBytes {
			refuse(w, http.StatusRequestEntityTooLarge, "A request can have 4 MB.")
			return
		}
		if !calls.TryTake() {
			refuse(w, http.StatusTooManyRequests, "This connection has too many calls running. Wait for their answers.")
			return
		}
		defer calls.Release()
		s.sockets.trust(r)
		w.Header().Del("Connection")
		ctx, cancel := context.WithTimeout(r.Context(), requestTime+front.CallTime)
		defer cancel()
		transport.ServeHTTP(w, r.WithContext(ctx))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// As refuse does, for the middleware's refusals.
		w.Header().Set("Connection", "close")
		// verify checks the expiry itself, on the Mac's clock.
		options := &auth.RequireBearerTokenOptions{ResourceMetadataURL: fileOf(r).URL + resourceMetadataPath + "/mcp", AllowMissingExpiration: true}
		auth.RequireBearerToken(s.verify, options)(admitted).ServeHTTP(w, r)
	})
}

var errCannotCheck = errors.New("the token cannot be checked now")

// verify gives the connection's public key as the user's id.
func (s *service) verify(_ context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
	opened := holderOf(fileOf(r), remoteaccess.HashOf(token))
	if opened == nil {
		return nil, auth.ErrInvalidToken
	}
	switch exists, err := s.exists(opened.PublicKey); {
	case err != nil:
		return nil, errCannotCheck
	case !exists:
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: opened.PublicKey}, nil
}

func holderOf(file *remoteaccess.File, token remoteaccess.Hash) *remoteaccess.Opened {
	isValid := func(signIn remoteaccess.SignIn) bool {
		return signIn.Admits(token) && signIn.Resource == file.Endpoint()
	}
	for i, opened := range file.Opened {
		if opened.Token.Is(token) || slices.ContainsFunc(opened.SignIns, isValid) {
			return &file.Opened[i]
		}
	}
	return nil
}

// exists is false for a connection that was removed.
func (s *service) exists(publicKey string) (bool, error) {
	file, err := connections.Load(s.home)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(file.Connections, func(c connections.Connection) bool { return c.PublicKey == publicKey }), nil
}

func (s *service) callerOf(r *http.Request) *caller {
	publicKey := auth.TokenInfoFromContext(r.Context()).UserID
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.callers[publicKey] == nil {
		s.callers[publicKey] = &caller{server: s.newServer(s.conn, fileOf(r).WithKey(publicKey).Name, publicKey), calls: turn.NewQueue(mostCalls)}
	}
	return s.callers[publicKey]
}
