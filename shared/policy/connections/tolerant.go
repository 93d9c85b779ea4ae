package connections

import (
	"encoding/json"
	"os"

	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
)

// TolerantPolicy is the policy of the connection with that name, from files in which a newer
// Kairos may have written what this one does not know. It is for showing what is on offer.
// It decides nothing: the front reads the files strictly, so a misspelt setting stops calls.
func TolerantPolicy(home paths.Home, name string, env Environment) (Policy, error) {
	settings, err := config.LoadTolerantly(home)
	if err != nil {
		return Policy{}, err
	}
	file, err := Load(home)
	if err != nil {
		file = &File{}
		data, _ := os.ReadFile(home.Connections())
		if json.Unmarshal(data, file) != nil {
			return Policy{}, err
		}
	}
	return file.policyNamed(home, settings, name, env)
}
