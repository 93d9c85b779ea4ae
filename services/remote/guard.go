package remote

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"kairos/shared/policy/remoteaccess"
)

type fileKey struct{}

// fileOf is remote.json as it was when the request came.
func fileOf(r *http.Request) *remoteaccess.File {
	return r.Context().Value(fileKey{}).(*remoteaccess.File)
}

// guard reads the file afresh, so that a revoke holds for the next request, and turns away
// what was not meant for the tunnel's address.
func (s *service) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		file, err := remoteaccess.Load(s.home)
		if err != nil || file.URL == "" {
			refuse(w, http.StatusServiceUnavailable, "Remote access is off.")
			return
		}
		scheme, _, _ := strings.Cut(file.URL, "://")
		if !strings.EqualFold(scheme+"://"+hostOf(r), file.URL) {
			refuse(w, http.StatusForbidden, "The Host header is not this server's.")
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, file.URL) && !isCloudClient(origin, r) {
			refuse(w, http.StatusForbidden, "Requests from other sites are refused.")
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), fileKey{}, file)))
	})
}

// isCloudClient admits the origins that Claude and ChatGPT may send. The sign-in form is posted only by its own page.
func isCloudClient(origin string, r *http.Request) bool {
	isForm := r.Method == http.MethodPost && r.URL.Path == signInPath
	return !isForm && slices.Contains([]string{"https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com"}, origin)
}

// hostOf allows for Tailscale, which calls every unix socket localhost and forwards the real name.
func hostOf(r *http.Request) string {
	host := r.Host
	if forwarded := r.Header.Get("X-Forwarded-Host"); host == "localhost" && forwarded != "" {
		host = forwarded
	}
	return strings.TrimSuffix(host, ":443")
}
