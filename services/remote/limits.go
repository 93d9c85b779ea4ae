package remote

import (
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"kairos/shared/tool"
)

// The limits that README.md states.
const (
	headerTime      = 5 * time.Second
	requestTime     = 20 * time.Second
	mostHeaderBytes = 16 << 10
	// mostCallBytes leaves room for the envelope around the largest arguments.
	mostCallBytes = tool.MaxRequest + 64<<10
	mostFormBytes = 16 << 10
	mostSockets   = 256
	mostCalls     = 16

	registrationsPerMinute = 30
	guessesPerMinute       = 30
)

func perMinute(count int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(count)), count)
}

// withSmallBody limits the body of a request that comes without a token.
func withSmallBody(handle http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > mostFormBytes {
			refuse(w, http.StatusRequestEntityTooLarge, "The request is too large.")
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, mostFormBytes)
		handle(w, r)
	})
}
