package journal

import (
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/policy/access"
)

// ofSelfTest goes by the items too, since a user can give a connection of their own the same name.
func ofSelfTest(e change.Entry) bool {
	outside := func(need access.Need) bool { return need.Collection.Name != access.TestName }
	inside := len(e.Outline.Needs) > 0 && !slices.ContainsFunc(e.Outline.Needs, outside)
	return e.Connection == access.TestConnection && (inside || strings.Contains(e.Outline.Summary, access.TestName))
}
