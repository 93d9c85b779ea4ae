package notes

import "slices"

// ForgetGuesses drops the titles that a connection tried, since its name is given to a new one.
func ForgetGuesses(connection string) error {
	l, err := readLedger()
	isTheirs := func(old guess) bool { return old.Connection == connection }
	if err != nil || !slices.ContainsFunc(l.Guesses, isTheirs) {
		return nil // a damaged ledger allows no guess to anyone
	}
	l.Guesses = slices.DeleteFunc(l.Guesses, isTheirs)
	return l.save()
}
