package remote_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

// proxy stands on the loopback interface in the tunnel's place.
func proxy(t *testing.T, transport http.RoundTripper) (address string) {
	server := httptest.NewServer(&httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme = "http"
		r.Out.URL.Host = r.In.Host
	}})
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheOfficialTools(t *testing.T) {
	mac := start(t)
	ci := filepath.Join(simtest.Root(), ".ci")

	t.Run("the TypeScript client signs in through Chromium, reads, refreshes and is revoked", func(t *testing.T) {
		node, chromium := simtest.Node(t, 20), simtest.Chromium(t)
		tunnel := proxy(t, mac.Tunnel())
		back := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Signed in") }))
		defer back.Close()
		mac.Kairos("remote", "on", "--url", tunnel)
		out, err := mac.Command(node, filepath.Join(ci, "remote-client.mjs"), tunnel+"/mcp", back.URL+"/back", chromium, mac.Home.Binary("kairos"), "phone").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "done") {
			t.Errorf("%v: %s", err, out)
		}
	})

	// docs/remote.md says why the other scenarios do not apply.
	t.Run("the conformance suite", func(t *testing.T) {
		node := simtest.Node(t, 22)
		tunnel := proxy(t, simtest.Bearer{Next: mac.Tunnel(), Token: mac.RemoteToken("office")})
		mac.Kairos("remote", "on", "--url", tunnel)
		suite := exec.Command(node, filepath.Join(ci, "node_modules/.bin/conformance"), "server", "--url", tunnel+"/mcp")
		suite.Dir = t.TempDir()
		out, _ := suite.CombinedOutput() // it fails for the scenarios that need its own test tools
		for _, scenario := range []string{"server-initialize", "ping", "tools-list", "prompts-list", "dns-rebinding-protection"} {
			if !strings.Contains(string(out), "✓ "+scenario+": ") {
				t.Errorf("%s did not pass:\n%s", scenario, out)
			}
		}
		t.Log(string(out[strings.LastIndex(string(out), "SUMMARY"):]))
	})
}
