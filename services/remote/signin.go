package remote

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/remoteaccess"
)

// mostSignIns of one connection are kept. One more ends the oldest.
const mostSignIns = 10

// authorization is a client's request to be signed in, as the query of /authorize gives it.
type authorization struct {
	client                               client
	clientID, redirect, challenge, state string
}

// parseAuthorization gives a problem for the page. It is never sent to the redirect address: anyone
// can register one, and could then bounce visitors off the user's own name.
func parseAuthorization(file *remoteaccess.File, query url.Values) (asked authorization, problem string) {
	asked = authorization{clientID: query.Get("client_id"), redirect: query.Get("redirect_uri"), challenge: query.Get("code_challenge"), state: query.Get("state")}
	var isKnown bool
	asked.client, isKnown = clientWithID(file, asked.clientID)
	challenge, err := unpadded.DecodeString(asked.challenge)
	switch {
	case !isKnown:
		return asked, "This client is not registered here. Remove the connector, and add it again."
	case !slices.Contains(asked.client.Redirects, asked.redirect):
		return asked, "redirect_uri is not exactly one of the addresses that the client registered."
	case query.Get("response_type") != "code":
		return asked, "response_type must be code."
	case query.Get("code_challenge_method") != "S256" || err != nil || len(challenge) != sha256.Size:
		return asked, "The client must use PKCE with S256."
	case !isOwnResource(file, query["resource"]):
		return asked, "resource must be " + file.Endpoint() + "."
	}
	return asked, ""
}

// isOwnResource also holds for none, as clients of 2025-03-26 send. There is only one to mean.
func isOwnResource(file *remoteaccess.File, resources []string) bool {
	return !slices.ContainsFunc(resources, func(resource string) bool {
		resource = strings.TrimSuffix(resource, "/")
		return !strings.EqualFold(resource, file.Endpoint()) && !strings.EqualFold(resource, file.URL)
	})
}

func (s *service) showSignIn(w http.ResponseWriter, r *http.Request) {
	asked, problem := parseAuthorization(fileOf(r), r.URL.Query())
	if problem != "" {
		showProblem(w, http.StatusBadRequest, problem)
		return
	}
	showForm(w, http.StatusOK, asked, "")
}

// signIn takes the form, which is posted to the page's own address.
func (s *service) signIn(w http.ResponseWriter, r *http.Request) {
	asked, problem := parseAuthorization(fileOf(r), r.URL.Query())
	if problem != "" {
		showProblem(w, http.StatusBadRequest, problem)
		return
	}
	if !s.guesses.Allow() {
		refuse(w, http.StatusTooManyRequests, "There are too many tries. Try again in a minute.")
		return
	}
	publicKey, err := s.redeem(r.PostFormValue("code"))
	if err != nil {
		failed(w, err)
		return
	}
	// A stranger does not learn whether a pairing is under way.
	if publicKey == "" {
		showForm(w, http.StatusForbidden, asked, "This code is wrong or no longer good. A code lasts five minutes, one use and five misses.")
		return
	}
	s.sockets.trust(r)
	back := url.Values{"iss": {fileOf(r).URL}}
	if asked.state != "" {
		back.Set("state", asked.state)
	}
	code, err := s.askUser(r.Context(), publicKey, asked)
	slog.Info("pairing ended", "allowed", err == nil)
	switch {
	case err == nil:
		back.Set("code", code)
	case fault.Is(err, fault.NotAllowed):
		back.Set("error", "access_denied")
		back.Set("error_description", "It was not allowed on the Mac.")
	default:
		showProblem(w, http.StatusServiceUnavailable, "Kairos could not ask on the Mac. Run kairos health there, and pair again.")
		return
	}
	separator := "?"
	if strings.Contains(asked.redirect, "?") {
		separator = "&"
	}
	http.Redirect(w, r, asked.redirect+separator+back.Encode(), http.StatusSeeOther)
}

// redeem uses up the pairing, and gives its connection's key. That is empty for a miss.
func (s *service) redeem(typed string) (publicKey string, err error) {
	err = remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		pairing := file.Pairing
		switch {
		case pairing == nil:
		case !clock.Recent(pairing.Began, remoteaccess.PairingLife):
			file.Pairing = nil
		case pairing.Code.Is(remoteaccess.PairingHash(typed)):
			publicKey = pairing.PublicKey
			file.Pairing = nil
		case pairing.Misses+1 >= remoteaccess.MostMisses:
			file.Pairing = nil
		default:
			pairing.Misses++
		}
		return nil
	})
	return publicKey, err
}

// askUser gives an authorization code, after a click on the Mac.
func (s *service) askUser(ctx context.Context, publicKey string, asked authorization) (code string, err error) {
	ctx, cancel := context.WithTimeout(ctx, front.CallTime)
	defer cancel()
	pairing := front.Remotely[front.Pairing]{PublicKey: publicKey, Body: front.Pairing{Client: asked.client.Name, Redirect: asked.redirect}}
	if _, err := front.RemotePair.Ask(ctx, s.conn, wire.Front, pairing); err != nil {
		return "", err
	}
	code = remoteaccess.NewToken()
	return code, remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		opened := file.WithKey(publicKey)
		if opened == nil {
			return fault.New(fault.NotAllowed, "The connection was revoked meanwhile.")
		}
		opened.SignIns = append(opened.SignIns[max(0, len(opened.SignIns)+1-mostSignIns):], remoteaccess.SignIn{
			Client: remoteaccess.HashOf(asked.clientID), ClientName: asked.client.Name, Resource: file.Endpoint(), Allowed: clock.Now(),
			Code: remoteaccess.HashOf(code), Challenge: asked.challenge, Redirect: asked.redirect,
		})
		return nil
	})
}
