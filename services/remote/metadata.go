package remote

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const (
	byCode    = "authorization_code"
	byRefresh = "refresh_token"
)

func serveResourceMetadata(w http.ResponseWriter, r *http.Request) {
	file := fileOf(r)
	auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: file.Endpoint(), ResourceName: "Kairos", AuthorizationServers: []string{file.URL}, BearerMethodsSupported: []string{"header"},
	}).ServeHTTP(w, r)
}

// serverMetadata is RFC 8414's document. The SDK's type would add an empty jwks_uri.
type serverMetadata struct {
	Issuer               string   `json:"issuer"`
	Authorization        string   `json:"authorization_endpoint"`
	Token                string   `json:"token_endpoint"`
	Registration         string   `json:"registration_endpoint"`
	ResponseTypes        []string `json:"response_types_supported"`
	GrantTypes           []string `json:"grant_types_supported"`
	ClientAuthentication []string `json:"token_endpoint_auth_methods_supported"`
	ChallengeMethods     []string `json:"code_challenge_methods_supported"`
	AnswersWithIssuer    bool     `json:"authorization_response_iss_parameter_supported"`
}

// serveServerMetadata does not offer client id documents, which Kairos would have to fetch.
func serveServerMetadata(w http.ResponseWriter, r *http.Request) {
	base := fileOf(r).URL
	answer(w, http.StatusOK, serverMetadata{
		Issuer: base, Authorization: base + signInPath, Token: base + "/token", Registration: base + "/register",
		ResponseTypes: []string{"code"}, GrantTypes: []string{byCode, byRefresh}, ClientAuthentication: []string{"none"},
		ChallengeMethods: []string{"S256"}, AnswersWithIssuer: true,
	})
}
