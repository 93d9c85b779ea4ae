package install

import (
	"slices"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/connect"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
)

// hasClaude is false once the user has disconnected Claude, which an upgrade must not take back.
func (in *installer) hasClaude() bool {
	file, err := connections.Load(in.home)
	if err != nil || len(file.Connections) == 0 {
		return true
	}
	_, err = file.Named(connections.Claude)
	return err == nil
}

// unconnected lists the clients on this Mac that have no entry for this Kairos.
func (in *installer) unconnected() []*clientconfig.Config {
	var files []*clientconfig.Config
	for _, client := range clientconfig.Found(in.home) {
		if client.Name == connections.Claude && (in.withClaude || in.first) {
			continue
		}
		// `kairos connect` says what is wrong with a file that cannot be read.
		if file, err := client.Read(in.home); err == nil && !file.Entry.Starts(in.home) {
			files = append(files, file)
		}
	}
	return files
}

// offerClients asks about each client. One that was left out before is not suggested again.
func (in *installer) offerClients() (err error) {
	if in.first {
		isHere := slices.ContainsFunc(clientconfig.Found(in.home), func(c clientconfig.Client) bool { return c.Name == connections.Claude })
		question := "\nConnect Claude Desktop? It may do all that you allowed above."
		if !isHere {
			question = "\nClaude Desktop was not found. Connect it all the same, for when it is installed?"
		}
		if in.withClaude, err = in.person.YesNo(question, true); err != nil {
			return err
		}
	}
	for _, file := range in.unconnected() {
		if err := in.offerClient(file); err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) offerClient(file *clientconfig.Config) error {
	setup, err := connect.For(in.home, file.Client, file.Entry)
	if err != nil {
		return err
	}
	found := file.Client.Title + " is on this Mac."
	if file.Entry != nil {
		found = file.Client.Title + " has a kairos entry that starts another program."
	}
	question := "Connect it, to read only?"
	if !setup.IsNew {
		question = "Connect it, with the rights that the connection " + setup.Connection + " has now?"
	}
	wanted, err := in.person.YesNo("\n"+found+" "+question, in.first)
	if err != nil || !wanted {
		return err
	}
	if setup.IsNew {
		err = setup.AskWhatItMayRead(in.person, in.settings.Apps)
	}
	in.clients = append(in.clients, setup)
	return err
}

// connectClients only warns of a failure, since Kairos is installed by now.
func (in *installer) connectClients() {
	for _, setup := range in.clients {
		file, err := setup.Client.Read(in.home)
		if err == nil {
			_, err = setup.Apply(in.home, file)
		}
		if err != nil {
			screen.Printf("Warning: %s is not connected. %s Try `kairos connect %s`.\n", setup.Client.Title, fault.From(err).Message, setup.Client.Name)
		} else {
			screen.Printf("Connected %s, in %s\n", setup.Client.Title, file.Path)
		}
	}
}
