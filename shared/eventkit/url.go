package eventkit

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"kairos/shared/text/lazy"
)

const neverInURL = "\"<>\\^`{|}"

var (
	// urlParts are the scheme with the host, the path with the query, and the fragment after its sign.
	urlParts    = lazy.Regexp(`(?s)^([^/?#]*//[^/?#]*)?([^#]*)(#?)(.*)$`)
	percentSign = lazy.Regexp(`%(?:[0-9A-Fa-f]{2})?`)
)

func escape(text, illegal string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte(illegal, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// StoredURL leaves NSURL nothing to escape, since it would escape the percent signs a second time.
func StoredURL(address string) string {
	if address == "" {
		return ""
	}
	address = percentSign().ReplaceAllStringFunc(address, func(sign string) string {
		if sign == "%" {
			return "%25"
		}
		return sign
	})
	parts := urlParts().FindStringSubmatch(address)
	return escape(parts[1], neverInURL) + escape(parts[2], neverInURL+"[]") + parts[3] + escape(parts[4], neverInURL+"[]#")
}

// addressOf is the same for all spellings of a URL.
func addressOf(address string) string {
	parsed, err := url.Parse(StoredURL(address))
	if err != nil {
		return address
	}
	parsed.Host, _ = idna.ToUnicode(strings.ToLower(parsed.Host))
	if parsed.Path == "/" {
		parsed.Path = ""
	}
	decoded, _ := url.PathUnescape(parsed.String())
	return decoded
}
