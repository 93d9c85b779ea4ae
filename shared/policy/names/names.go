// Package names finds the calendar, list, folder, mailbox or account that a person means.
package names

import (
	"strings"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
)

const mostCandidates = 50

// Find picks one of items by id, path or name, never by substring. What is spelled exactly
// wins over what differs in case, accents or emoji. Pass only what the connection may see:
// errors list the candidates. kind is a noun such as "calendar".
func Find[T any](kind, wanted string, items []T, describe func(T) access.Collection) (T, error) {
	wanted = strings.TrimSpace(wanted)
	loose := foldPath(wanted)
	var none T
	for _, matches := range []func(access.Collection) bool{
		func(c access.Collection) bool { return c.ID != "" && c.ID == wanted },
		func(c access.Collection) bool { return c.Path == wanted },
		func(c access.Collection) bool { return c.Name == wanted },
		func(c access.Collection) bool { return foldPath(c.Path) == loose || foldPath(c.Name) == loose },
		func(c access.Collection) bool {
			return strings.HasSuffix(foldPath(c.Path), "/"+loose) && strings.Contains(loose, "/")
		},
	} {
		found := list.Keep(items, func(item T) bool { return matches(describe(item)) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return none, listing(fault.New(fault.Ambiguous, "More than one "+kind+" is called %s.", safetext.Quote(wanted)), found, describe)
		}
	}
	return none, listing(fault.New(fault.NotFound, "No "+kind+" is called %s.", safetext.Quote(wanted)), items, describe)
}

func foldPath(path string) string {
	parts := strings.Split(safetext.Visible(path), "/")
	for i, part := range parts {
		parts[i] = fold.Name(part)
	}
	return strings.Join(parts, "/")
}

// listing names each candidate by its path, or by its id where paths repeat.
func listing[T any](err *fault.Error, items []T, describe func(T) access.Collection) error {
	if len(items) == 0 {
		return err.WithFix("There is none that this connection can see.")
	}
	uses := map[string]int{}
	for _, item := range items {
		uses[describe(item).Path]++
	}
	var shown []string
	for _, item := range items[:min(len(items), mostCandidates)] {
		c := describe(item)
		accepted := c.Path
		label := c.Path
		if uses[c.Path] > 1 && c.ID != "" {
			accepted = c.ID
			label = c.ID + " (" + c.Path + ")"
		}
		err.Candidates = append(err.Candidates, accepted)
		shown = append(shown, label)
	}
	if len(items) > mostCandidates {
		shown = append(shown, "…")
	}
	return err.WithFix("Use one of: %s.", strings.Join(shown, ", "))
}
