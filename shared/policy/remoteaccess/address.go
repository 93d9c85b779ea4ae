package remoteaccess

import (
	"net/url"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

// IsProtected reports whether what is sent to an address is encrypted, or stays on its machine.
func IsProtected(address *url.URL) bool {
	isLoopback := slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, address.Hostname())
	isWeb := address.Scheme == "https" || (address.Scheme == "http" && isLoopback)
	return isWeb && address.Hostname() != "" && address.User == nil
}

// ParseURL takes a tunnel's address as people copy it: also without https://, or with /mcp.
func ParseURL(text string) (string, error) {
	given := strings.ToLower(strings.TrimSpace(text))
	if !strings.Contains(given, "://") {
		given = "https://" + given
	}
	given = strings.TrimSuffix(strings.TrimRight(given, "/"), "/mcp")
	address, err := url.Parse(given)
	const hostLetters = "abcdefghijklmnopqrstuvwxyz0123456789.-:[]"
	if err != nil || !IsProtected(address) || given != address.Scheme+"://"+address.Host || strings.Trim(address.Host, hostLetters) != "" {
		return "", fault.New(fault.InvalidInput, "%s is not the address of a tunnel.", safetext.Quote(text)).
			WithFix("Give https:// and its name, without a path, as in https://kairos.example.com. A name with accents goes in its xn-- form.")
	}
	if address.Scheme == "https" {
		given = strings.TrimSuffix(given, ":443")
	}
	return given, nil
}
