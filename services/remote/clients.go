package remote

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"kairos/shared/policy/remoteaccess"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

const (
	mostRedirects   = 5
	longestRedirect = 300
	longestName     = 60
)

// client is a registration. It travels in the client's id, signed, so that a flood of them
// takes no memory and pushes out none.
type client struct {
	Name      string   `json:"n"`
	Redirects []string `json:"r"`
	// Serial makes two equal registrations two clients.
	Serial string `json:"s"`
}

var unpadded = base64.RawURLEncoding

func signature(file *remoteaccess.File, text string) string {
	mac := hmac.New(sha256.New, []byte(file.SigningKey))
	mac.Write([]byte(text))
	return unpadded.EncodeToString(mac.Sum(nil)[:16])
}

func (c client) id(file *remoteaccess.File) string {
	text := unpadded.EncodeToString(rawjson.Of(c))
	return text + "." + signature(file, text)
}

func clientWithID(file *remoteaccess.File, id string) (found client, ok bool) {
	text, signed, _ := strings.Cut(id, ".")
	if !hmac.Equal([]byte(signed), []byte(signature(file, text))) {
		return found, false
	}
	data, err := unpadded.DecodeString(text)
	return found, err == nil && json.Unmarshal(data, &found) == nil
}

func (s *service) register(w http.ResponseWriter, r *http.Request) {
	if !s.registrations.Allow() {
		refuse(w, http.StatusTooManyRequests, "There are too many registrations. Try again in a minute.")
		return
	}
	var asked oauthex.ClientRegistrationMetadata
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		answer(w, http.StatusBadRequest, oauthError{"invalid_client_metadata", "The body must be a JSON object of up to 16 KB."})
		return
	}
	redirects := servedRedirects(asked.RedirectURIs)
	if len(redirects) == 0 {
		answer(w, http.StatusBadRequest, oauthError{"invalid_redirect_uri", "Give an address with https, or with http on localhost, of up to 300 characters and without a fragment."})
		return
	}
	made := client{Name: cmp.Or(safetext.Line(asked.ClientName, longestName), "A client without a name"), Redirects: redirects, Serial: rand.Text()[:8]}
	answer(w, http.StatusCreated, &oauthex.ClientRegistrationResponse{
		ClientID: made.id(fileOf(r)),
		ClientRegistrationMetadata: oauthex.ClientRegistrationMetadata{
			ClientName: made.Name, RedirectURIs: redirects, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{byCode, byRefresh}, ResponseTypes: []string{"code"},
		},
	})
}
