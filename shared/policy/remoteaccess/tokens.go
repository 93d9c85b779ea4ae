package remoteaccess

import (
	"slices"
	"time"

	"kairos/shared/macos/clock"
)

// Tokens are an access token and a refresh token that were issued together.
type Tokens struct {
	Refresh Hash      `json:"refresh,omitempty"`
	Access  Hash      `json:"access,omitempty"`
	Issued  time.Time `json:"issued,omitzero"`
	// Replaced is when this refresh token, or one that was good beside it, was first used.
	Replaced time.Time `json:"replaced,omitzero"`
}

// mostEarlier leaves room for each of a client's calls at once to refresh by itself.
const mostEarlier = 40

func (s *SignIn) all() []Tokens { return append(slices.Clone(s.Earlier), s.Tokens) }

// Admits reports whether this is an access token of the sign-in, and has not run out.
func (s *SignIn) Admits(access Hash) bool {
	return slices.ContainsFunc(s.all(), func(t Tokens) bool { return t.Access.Is(access) && clock.Recent(t.Issued, AccessLife) })
}

// UseRefresh reports whether a refresh token is good. Its first use replaces it, with all that
// were good beside it. A clock that was set back ends no sign-in.
func (s *SignIn) UseRefresh(refresh Hash) bool {
	all := s.all()
	at := slices.IndexFunc(all, func(t Tokens) bool { return t.Refresh.Is(refresh) })
	now := clock.Now()
	switch {
	case at < 0:
		return false
	case !all[at].Replaced.IsZero():
		return now.Sub(all[at].Replaced) < ReplacedLife
	case now.Sub(all[at].Issued) >= RefreshLife:
		return false
	}
	for i := range all {
		if all[i].Replaced.IsZero() {
			all[i].Replaced = now
		}
	}
	s.Earlier, s.Tokens = all[:len(all)-1], all[len(all)-1]
	return true
}

// Add makes these the newest tokens, and forgets those that are of no more use.
func (s *SignIn) Add(access, refresh Hash) {
	now := clock.Now()
	kept := slices.DeleteFunc(s.all(), func(t Tokens) bool {
		isSpent := !t.Replaced.IsZero() && now.Sub(t.Replaced) >= ReplacedLife && now.Sub(t.Issued) >= AccessLife
		return t.Issued.IsZero() || isSpent
	})
	s.Earlier = kept[max(0, len(kept)-mostEarlier):]
	s.Tokens = Tokens{Access: access, Refresh: refresh, Issued: now}
}
