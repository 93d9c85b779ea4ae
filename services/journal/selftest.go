package journal

import (
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/policy/access"
)

// isSelfTest reports whether the self-test made the change. The connection's name is not enough,
// since a user can give a connection of their own the same one.
func isSelfTest(e change.Entry) bool {
	outside := func(need access.Need) bool { return need.Collection.Name != access.TestName }
	inside := len(e.Outline.Needs) > 0 && !slices.ContainsFunc(e.Outline.Needs, outside)
	onTestItem := inside || strings.Contains(e.Outline.Summary, access.TestName)
	return e.Connection == access.TestConnection && onTestItem
}
