// Package remote is the optional agent that serves MCP over HTTP on a unix socket, to which the
// user points a tunnel. It checks tokens and holds no rights: the front decides on each call.
//
// The authorization server is written here. The go-sdk has none, and the libraries that have
// one are built for an outside identity provider and a database of users, where Kairos has one
// user who agrees by a click.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
	"kairos/shared/policy/remoteaccess"
	"kairos/shared/storage/files"
)

// NewServer makes the MCP server of one connection, which calls the front through conn.
type NewServer func(conn *wire.Conn, name, publicKey string) *mcp.Server

type service struct {
	home      paths.Home
	conn      *wire.Conn
	newServer NewServer
	sockets   *sockets

	registrations, guesses *rate.Limiter

	// pairing guards attempt.
	pairing sync.Mutex
	attempt attempt

	mu sync.Mutex
	// callers are by the connections' public keys.
	callers map[string]*caller
}

// Serve runs the agent until ctx ends. It calls switchOff when the time for remote access is over.
func Serve(ctx context.Context, home paths.Home, newServer NewServer, switchOff func(context.Context, paths.Home) error) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Remote})
	if err != nil {
		return err
	}
	defer conn.Close()
	conn.Revive = launchd.Reviver(home)
	listener, err := files.Listen(home.RemoteSocket())
	if err != nil {
		return fmt.Errorf("remote access has no socket: %w", err)
	}
	s := &service{
		home: home, conn: conn, newServer: newServer, sockets: newSockets(), callers: map[string]*caller{},
		registrations: perMinute(registrationsPerMinute), guesses: perMinute(guessesPerMinute),
	}
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, WriteTimeout: requestTime + front.CallTime + headerTime,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: mostHeaderBytes,
		ConnContext: s.sockets.admit, ConnState: s.sockets.follow,
		// Its lines can quote a request.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	go awaitEnd(ctx, home, switchOff)
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return server.Serve(listener) })
	both.Go(func() error {
		err := wire.NewServer(conn).Serve(ctx)
		// Calls in hand get their answers, within the time that launchd waits.
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
		defer cancel()
		return errors.Join(err, server.Shutdown(ending))
	})
	if err := both.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// awaitEnd only tidies up: requests are refused from that moment anyway.
func awaitEnd(ctx context.Context, home paths.Home, switchOff func(context.Context, paths.Home) error) {
	var alarm clock.Alarm
	for ctx.Err() == nil {
		file, err := remoteaccess.Load(home)
		if err != nil || file.Until.IsZero() {
			alarm.Wait(ctx, time.Time{}, nil)
			continue
		}
		if file.HasEnded() {
			slog.Info("remote access has ended by itself")
			_ = switchOff(ctx, home) // it stops this agent, which cuts it short
			return
		}
		alarm.Wait(ctx, file.Until, nil)
	}
}

const (
	signInPath           = "/authorize"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
)

func (s *service) routes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/mcp", s.mcpEndpoint())
	routes.HandleFunc("GET "+resourceMetadataPath, serveResourceMetadata)
	routes.HandleFunc("GET "+resourceMetadataPath+"/mcp", serveResourceMetadata)
	routes.HandleFunc("GET "+serverMetadataPath, serveServerMetadata)
	routes.Handle("POST /register", withSmallBody(s.register))
	routes.HandleFunc("GET "+signInPath, s.showSignIn)
	routes.Handle("POST "+signInPath, withSmallBody(s.signIn))
	routes.Handle("POST /token", withSmallBody(s.issueTokens))
	return routes
}
