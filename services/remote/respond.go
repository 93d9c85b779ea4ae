package remote

import (
	"log/slog"
	"net/http"
	"strconv"

	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

func answer(w http.ResponseWriter, status int, value any) {
	body := rawjson.Of(value)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone asks again
}

// oauthError is a refusal in OAuth's own terms.
type oauthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

// refuse closes the socket, since Go would otherwise wait for the rest of the body before it answers.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Connection", "close")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "5")
	}
	http.Error(w, why, status)
}

// failed tells a stranger nothing of the cause.
func failed(w http.ResponseWriter, err error) {
	slog.Warn("a remote request failed", "code", fault.From(err).Code)
	refuse(w, http.StatusServiceUnavailable, "Kairos cannot answer now.")
}
