package remoteaccess_test

import (
	"testing"

	"kairos/shared/policy/remoteaccess"
)

func TestATunnelsAddressAsPeopleCopyIt(t *testing.T) {
	const clean = "https://mac.example.com"
	for given, want := range map[string]string{
		clean: clean, "mac.example.com": clean, " HTTPS://Mac.Example.com/ ": clean, clean + "/mcp": clean, clean + ":443": clean,
		clean + ":8443": clean + ":8443", "http://127.0.0.1:8080": "http://127.0.0.1:8080",
		"http://mac.example.com": "", clean + "/kairos": "", clean + "?a=b": "", "https://me@mac.example.com": "", "": "", "https://a;b": "",
	} {
		t.Run(given, func(t *testing.T) {
			if got, err := remoteaccess.ParseURL(given); got != want || (err == nil) != (want != "") {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}

func TestAPairingCodeAsPeopleTypeIt(t *testing.T) {
	want := remoteaccess.PairingHash("BOIL-K7QZ")
	for typed, fits := range map[string]bool{"boil k7qz": true, " 801L–K7QZ\n": true, "ＢＯＩＬＫ７ＱＺ": true, "BOIL-K7Q": false, "": false} {
		t.Run(typed, func(t *testing.T) {
			if remoteaccess.PairingHash(typed).Is(want) != fits {
				t.Errorf("it fits: %v", !fits)
			}
		})
	}
}
