package remoteaccess

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strings"
	"time"
	"unicode"

	"kairos/shared/text/fold"
)

// How long each secret is good, on the wall clock.
const (
	PairingLife = 5 * time.Minute
	CodeLife    = 2 * time.Minute
	// AccessLife is long, since some clients never refresh. A revoke counts at the next request anyway.
	AccessLife = 24 * time.Hour
	// ReplacedLife lets an honest client send a refresh token again: calls at once do, and so does one whose answer was lost.
	ReplacedLife = 10 * time.Minute
	// RefreshLife counts from the last refresh.
	RefreshLife = 90 * 24 * time.Hour
)

// MostMisses end a pairing.
const MostMisses = 5

// Hash stands for a secret in the file. Secrets are random and long, so it needs no salt.
type Hash string

// HashOf hashes a secret.
func HashOf(secret string) Hash {
	sum := sha256.Sum256([]byte(secret))
	return Hash(hex.EncodeToString(sum[:]))
}

// Is compares in constant time. The empty Hash is no secret's.
func (h Hash) Is(other Hash) bool {
	return h != "" && subtle.ConstantTimeCompare([]byte(h), []byte(other)) == 1
}

// NewToken has 260 random bits, and a prefix by which a leaked one is recognised.
func NewToken() string { return "kairos_" + rand.Text() + rand.Text() }

// NewPairingCode is such as ABCD-EFGH: 40 bits, of which five guesses are allowed.
func NewPairingCode() string {
	letters := rand.Text()
	return letters[:4] + "-" + letters[4:8]
}

// PairingHash takes a code as people type it: in any case and width, with any separators, and
// with 0, 1 and 8 for O, I and B, which codes never hold.
func PairingHash(typed string) Hash {
	kept := strings.FieldsFunc(fold.Text(typed), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return HashOf(strings.NewReplacer("0", "o", "1", "i", "8", "b").Replace(strings.Join(kept, "")))
}
