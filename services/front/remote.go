package front

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"kairos/services/front/caller"
	"kairos/services/front/dialog"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
)

// remoteKey holds, in a context, the public key of the connection that the remote agent acts for.
type remoteKey struct{}

func (f *service) handleRemote(server *wire.Server) {
	handleRemotely(server, front.RemoteCall, f.serveCall)
	handleRemotely(server, front.RemoteStatus, f.status)
	handleRemotely(server, front.RemotePair, f.askToPair)
}

func handleRemotely[In, Out any](server *wire.Server, op wire.Op[front.Remotely[In], Out], serve func(context.Context, In) (Out, error)) {
	op.Handle(server, func(ctx context.Context, request front.Remotely[In]) (Out, error) {
		if wire.Caller(ctx) != wire.Remote {
			var none Out
			return none, fault.New(fault.NotAllowed, "Only the remote agent may ask this.")
		}
		return serve(context.WithValue(ctx, remoteKey{}, request.PublicKey), request.Body)
	})
}

// actingKey is the public key of the connection that a request is made for.
func actingKey(ctx context.Context) (publicKey string, isRemote bool) {
	if publicKey, isRemote := ctx.Value(remoteKey{}).(string); isRemote {
		return publicKey, true
	}
	return wire.Caller(ctx), false
}

func (f *service) askToPair(ctx context.Context, pairing front.Pairing) (none wire.Nothing, err error) {
	c, err := f.identify(ctx, connections.Environment{})
	if err != nil {
		return none, err
	}
	clicked, err := f.dialogs.Ask(ctx, pairingText(c, pairing), "A remote client was not paired, because nobody answered.", dialog.LongestTime)
	switch {
	case err != nil:
	case clicked == "":
		err = fault.New(fault.Timeout, "Nobody answered the dialog.")
	case clicked != dialog.Allow:
		err = fault.New(fault.NotAllowed, "The user did not allow the pairing.")
	}
	return none, err
}

// pairingText names the host by itself, since a long address can hide it.
func pairingText(c *caller.Caller, pairing front.Pairing) string {
	host := "an unknown site"
	if address, err := url.Parse(pairing.Redirect); err == nil {
		host = address.Host
	}
	var readable []string
	for _, app := range c.Rights.Apps {
		if c.Rights.Any(app, access.Read) {
			readable = append(readable, access.Title(app))
		}
	}
	changes := "It can change nothing."
	if slices.ContainsFunc(c.Rights.Write, func(app string) bool { return c.Rights.Any(app, access.Read) }) {
		changes = "It can make the changes that the connection is granted."
	}
	return strings.Join([]string{
		"A remote client wants to use the connection “" + c.Name + "”.",
		"",
		"It calls itself: " + safetext.Quote(pairing.Client),
		"Access goes to: " + safetext.Line(host, 300),
		"Its address: " + safetext.Line(pairing.Redirect, 300),
		"",
		"It can read: " + cmp.Or(strings.Join(readable, ", "), "nothing yet") + ". " + changes,
		"Allow this only if you typed the pairing code just now, and know that site.",
	}, "\n")
}
