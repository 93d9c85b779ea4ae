package remote

import (
	"crypto/sha256"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kairos/shared/macos/clock"
	"kairos/shared/policy/remoteaccess"
	"kairos/shared/text/safetext"
)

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
	case !asked.client.returnsTo(asked.redirect):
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

// is holds for the same request of the same client.
func (a authorization) is(other authorization) bool {
	return a.clientID == other.clientID && a.redirect == other.redirect && a.challenge == other.challenge && a.state == other.state
}

// wayBack is the client's address with the answer.
func (a authorization) wayBack(file *remoteaccess.File, answer url.Values) string {
	answer.Set("iss", file.URL)
	if a.state != "" {
		answer.Set("state", a.state)
	}
	if strings.Contains(a.redirect, "?") {
		return a.redirect + "&" + answer.Encode()
	}
	return a.redirect + "?" + answer.Encode()
}

const (
	// outcomeParameter tells the page of a code that was not taken, so that a stranger's try takes no memory.
	outcomeParameter = "kairos_outcome"
	// typedCookie keeps a code out of the address, and so out of the browser's history.
	typedCookie = "kairos_typed"
)

// showSignIn tells how the request stands, at each of its pages in a browser's history.
func (s *service) showSignIn(w http.ResponseWriter, r *http.Request) {
	asked, problem := parseAuthorization(fileOf(r), r.URL.Query())
	if problem != "" {
		showProblem(w, http.StatusBadRequest, problem)
		return
	}
	attempt := s.attemptOf(asked)
	// An attempt that has just ended wrote the file after this request read it.
	file, err := remoteaccess.Load(s.home)
	if err != nil {
		failed(w, err)
		return
	}
	returnsTo, _ := url.Parse(asked.redirect) // it parsed when it was registered
	shown := page{Outcome: attempt.outcome, Client: asked.client.Name, Host: returnsTo.Host}
	switch signIn, refused := signInOf(file, asked), outcome(r.URL.Query().Get(outcomeParameter)); {
	case attempt.outcome == waiting:
	case signIn != nil && !signIn.Issued.IsZero():
		shown.Outcome = paired
	case signIn != nil && attempt.outcome == allowed && clock.Recent(signIn.Allowed, remoteaccess.CodeLife):
		http.Redirect(w, r, asked.wayBack(file, url.Values{"code": {attempt.code}}), http.StatusSeeOther)
		return
	case refused == wrongCode || refused == busy:
		shown.Outcome = refused
	case attempt.outcome == allowed:
		shown.Outcome = ranOut
	case attempt.outcome == denied:
		refusal := url.Values{"error": {"access_denied"}, "error_description": {"It was not allowed on the Mac."}}
		shown.GiveUp = template.URL(asked.wayBack(file, refusal)) //nolint:gosec // The address was checked when it was registered.
	}
	if typed, err := r.Cookie(typedCookie); err == nil && shown.Outcome != "" && shown.Outcome != denied && shown.Outcome != ranOut {
		shown.Typed, _ = url.QueryUnescape(typed.Value)
	}
	show(w, http.StatusOK, shown)
}

// signIn takes the form, and always leads back to its page: a browser can show that again, and a form's answer not.
func (s *service) signIn(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	asked, problem := parseAuthorization(fileOf(r), query)
	if problem != "" {
		showProblem(w, http.StatusBadRequest, problem)
		return
	}
	if !s.guesses.Allow() {
		refuse(w, http.StatusTooManyRequests, "There are too many tries. Try again in a minute.")
		return
	}
	typed := safetext.Line(r.PostFormValue("code"), 40)
	result, err := s.tryCode(asked, typed)
	if err != nil {
		failed(w, err)
		return
	}
	query.Del(outcomeParameter)
	if result != waiting {
		query.Set(outcomeParameter, string(result))
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Only a loopback address is without https.
		Name: typedCookie, Value: url.QueryEscape(typed), Path: signInPath, MaxAge: int(remoteaccess.PairingLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(fileOf(r).URL, "https:"),
	})
	http.Redirect(w, r, signInPath+"?"+query.Encode(), http.StatusSeeOther)
}
