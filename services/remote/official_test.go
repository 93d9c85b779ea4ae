package remote_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kairos/shared/simtest"
)

// proxy stands on the loopback interface in the tunnel's place.
func proxy(t *testing.T, transport http.RoundTripper) (address string) {
	var losesAnswer atomic.Bool
	tunnel := &httputil.ReverseProxy{Transport: transport, ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme = "http"
		r.Out.URL.Host = r.In.Host
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/lose-the-next-tokens":
			losesAnswer.Store(true)
		case r.URL.Path == "/token" && losesAnswer.Swap(false):
			tunnel.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/token":
			// As over a real tunnel. The older client fails a call whose 401 comes after another's refresh.
			time.Sleep(time.Second)
			tunnel.ServeHTTP(w, r)
		default:
			tunnel.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheOfficialTools(t *testing.T) {
	mac := start(t)
	ci := filepath.Join(simtest.Root(), ".ci")

	t.Run("the TypeScript clients sign in through Chromium, stay signed in, and are revoked", func(t *testing.T) {
		node, chromium := simtest.Node(t, 20), simtest.Chromium(t)
		tunnel := proxy(t, mac.Tunnel())
		back := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Signed in") }))
		defer back.Close()
		mac.Kairos("remote", "on", "--url", tunnel)
		out, err := mac.Command(node, filepath.Join(ci, "remote-client.mjs"), tunnel+"/mcp", back.URL+"/back", chromium, mac.Home.Binary("kairos"), "phone",
			filepath.Join(mac.Bin, "kairos-sim"), mac.Dir, os.Getenv("KAIROS_SCREENSHOTS")).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "done") {
			t.Errorf("%v: %s", err, out)
		}
	})

	// README.md says why the other scenarios do not apply.
	t.Run("the conformance suite", func(t *testing.T) {
		node := simtest.Node(t, 22)
		tunnel := proxy(t, simtest.Bearer{Next: mac.Tunnel(), Token: mac.RemoteToken("office")})
		mac.Kairos("remote", "on", "--url", tunnel)
		suite := exec.Command(node, filepath.Join(ci, "node_modules/.bin/conformance"), "server", "--url", tunnel+"/mcp")
		suite.Dir = t.TempDir()
		out, _ := suite.CombinedOutput() // it fails for the scenarios that need its own test tools
		for _, scenario := range []string{"server-initialize", "ping", "tools-list", "prompts-list", "resources-list", "dns-rebinding-protection"} {
			if !strings.Contains(string(out), "✓ "+scenario+": ") {
				t.Errorf("%s did not pass:\n%s", scenario, out)
			}
		}
		t.Log(string(out[strings.LastIndex(string(out), "SUMMARY"):]))
	})
}
