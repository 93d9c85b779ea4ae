package remote

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kairos/shared/policy/remoteaccess"
)

// cursorsRedirect is the one address with an app's own scheme that is served. Some versions of Cursor have no other.
const cursorsRedirect = "cursor://anysphere.cursor-mcp/oauth/callback"

// isUsableRedirect wants plain ASCII, so that the dialog shows the address that is really used.
func isUsableRedirect(text string) bool {
	address, err := url.Parse(text)
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }
	return text == cursorsRedirect || err == nil && remoteaccess.IsProtected(address) && len(text) <= longestRedirect && !strings.ContainsFunc(text, isOdd)
}

// servedRedirects leaves out what is not served, since a client may name more addresses than it uses.
func servedRedirects(asked []string) []string {
	served := slices.DeleteFunc(asked, func(one string) bool { return !isUsableRedirect(one) })
	return served[:min(len(served), mostRedirects)]
}

var loopbackPort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(http://(?:localhost|127\.0\.0\.1|\[::1\])):\d{1,5}($|[/?])`)
})

// returnsTo compares exactly, but for the port of a loopback address: a client takes whichever is free.
func (c client) returnsTo(redirect string) bool {
	withoutPort := func(address string) string { return loopbackPort().ReplaceAllString(address, "$1$2") }
	return slices.ContainsFunc(c.Redirects, func(registered string) bool { return withoutPort(registered) == withoutPort(redirect) })
}
