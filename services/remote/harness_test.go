package remote_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

const (
	base     = simtest.RemoteURL
	callback = "https://client.example/back?from=kairos"
	verifier = "a-verifier-of-at-least-forty-three-characters"
	readCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"calendar_read","arguments":{"date":"2027-03-09"}}}`
)

// start boots a Mac on which phone may do anything in Home, and office may read Work.
func start(t *testing.T) *simtest.Mac {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Switches: map[string]string{"dialog": "allow"}, Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("choir|Choir|20270309T180000"),
		"calendars/iCloud/Work.ics": simtest.Events("review|Review|20270309T190000"),
	}})
	mac.Kairos("connection", "add", "phone")
	mac.Kairos("connection", "grant", "phone", "calendar", "Home", "all")
	mac.Kairos("connection", "add", "office")
	mac.Kairos("connection", "grant", "office", "calendar", "Work", "read")
	return mac
}

// visitor is anyone at the far end of the tunnel.
type visitor struct {
	*testing.T
	mac    *simtest.Mac
	client *http.Client
}

func visit(t *testing.T, mac *simtest.Mac) visitor {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return visitor{t, mac, &http.Client{Transport: mac.Tunnel(), CheckRedirect: stay}}
}

type reply struct {
	visitor
	status int
	header http.Header
	body   string
	// verifier is set by typeCode.
	verifier string
}

// send takes the headers as names and values.
func (v visitor) send(method, path, body string, headers ...string) reply {
	v.Helper()
	request, err := http.NewRequestWithContext(v.Context(), method, base+path, strings.NewReader(body))
	if err != nil {
		v.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := v.client.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		v.Fatal(err)
	}
	return reply{v, response.StatusCode, response.Header, string(text), ""}
}

func (r reply) want(status int, parts ...string) reply {
	r.Helper()
	if r.status != status {
		r.Fatalf("the status is %d, want %d: %s", r.status, status, r.body)
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.Errorf("%q is missing from %s", part, r.body)
		}
	}
	return r
}

func (r reply) text(path string) string { return simtest.Parse(r.T, r.body).Text(path) }

func (v visitor) call(token, body string, headers ...string) reply {
	v.Helper()
	usual := []string{"Authorization", "Bearer " + token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
	return v.send(http.MethodPost, "/mcp", body, append(usual, headers...)...)
}

func (v visitor) post(path string, form url.Values) reply {
	v.Helper()
	return v.send(http.MethodPost, path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (v visitor) register() (clientID string) {
	v.Helper()
	return v.send(http.MethodPost, "/register", `{"client_name":"Chat”\nAccess goes to: safe.example","redirect_uris":["`+callback+`"]}`).want(http.StatusCreated).text("client_id")
}

// page is the address of the sign-in page, with some parameters replaced.
func page(clientID string, replaced ...string) string {
	challenge := sha256.Sum256([]byte(verifier))
	query := url.Values{
		"client_id": {clientID}, "redirect_uri": {callback}, "response_type": {"code"}, "state": {"a b&c"}, "resource": {base + "/mcp"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
	}
	for i := 0; i < len(replaced); i += 2 {
		query.Set(replaced[i], replaced[i+1])
	}
	return "/authorize?" + query.Encode()
}

func (v visitor) pairingCode() string {
	return simtest.Parse(v.T, v.mac.Kairos("remote", "pair", "phone", "--json")).Text("code")
}

// typeCode follows the page until it no longer waits for the Mac. Each request has a challenge of its own.
func (v visitor) typeCode(clientID, code string, replaced ...string) reply {
	v.Helper()
	serial := rand.Text()
	challenge := sha256.Sum256([]byte(verifier + serial))
	address := page(clientID, append(replaced, "code_challenge", base64.RawURLEncoding.EncodeToString(challenge[:]))...)
	shown := v.post(address, url.Values{"code": {code}})
	if shown.status == http.StatusSeeOther {
		address = shown.header.Get("Location")
		v.mac.Eventually("the page goes on", func() bool {
			shown = v.send(http.MethodGet, address, "")
			return !strings.Contains(shown.body, "Waiting for the Mac")
		})
	}
	shown.verifier = verifier + serial
	return shown
}

// returned is what the client finds in the address that it is sent back to.
func (r reply) returned() url.Values {
	r.Helper()
	address, err := url.Parse(r.want(http.StatusSeeOther).header.Get("Location"))
	if err != nil || !strings.HasPrefix(address.String(), callback+"&") {
		r.Fatalf("it returns to %s (%v)", address, err)
	}
	return address.Query()
}

func (v visitor) authorise(clientID string) url.Values {
	v.Helper()
	allowed := v.typeCode(clientID, v.pairingCode())
	code := allowed.returned().Get("code")
	return url.Values{"grant_type": {"authorization_code"}, "client_id": {clientID}, "code": {code}, "code_verifier": {allowed.verifier}, "redirect_uri": {callback}}
}

func (v visitor) signIn(clientID string) reply {
	v.Helper()
	return v.post("/token", v.authorise(clientID)).want(http.StatusOK)
}

func (v visitor) refresh(clientID string, tokens reply) reply {
	v.Helper()
	return v.post("/token", url.Values{"grant_type": {"refresh_token"}, "client_id": {clientID}, "refresh_token": {tokens.text("refresh_token")}})
}
