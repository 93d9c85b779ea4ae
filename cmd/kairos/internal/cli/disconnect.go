package cli

import (
	"slices"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/connect"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
)

type disconnectCmd struct {
	Client string `arg:"" help:"A client, as it was named for connect."`
	Config string `placeholder:"FILE" type:"path" help:"The client's configuration, if Kairos did not write its entry."`
	Yes    bool   `short:"y" help:"Do not ask."`
}

func (c disconnectCmd) Run(s session) error {
	target, _ := clientAt(s, c.Client, c.Config)
	files, err := entriesOf(s, target)
	if err != nil {
		return err
	}
	connection, absent := loadConnection(s, target.Name)
	hasConnection := absent == nil && connection.Name != connections.Terminal
	if files == nil && !hasConnection {
		return fault.New(fault.NotFound, "%s is not connected.", target.Title).WithFix("`kairos connection list` shows what is.")
	}
	if err := ask.Present(c.Yes).Proceed("Remove "+target.Title+"'s entry for Kairos, and its connection with its rights?", false); err != nil {
		return err
	}
	for _, file := range files {
		if _, err := file.Write(nil); err != nil {
			return err
		}
		screen.Printf("Removed the entry from %s, keeping a copy of the file.\n", file.Path)
	}
	if !hasConnection {
		return nil
	}
	if others := connect.Users(s.home, target.Name); len(others) > 0 {
		screen.Printf("The connection %s stays, since %s uses it too.\n", target.Name, others[0].Client.Title)
		return nil
	}
	if err := connections.Update(s.home, func(file *connections.File) error { return file.Remove(s.home, target.Name) }); err != nil {
		return err
	}
	screen.Printf("Removed the connection %s. %s is refused from its next call.\n", target.Name, target.Title)
	if target.Name == connections.Claude && clientconfig.ExtensionWasUsed(s.home) {
		screen.Println("If Claude still has the extension Kairos, remove it in Claude's settings.")
	}
	return nil
}

// entriesOf lists the client's files that start Kairos.
func entriesOf(s session, target clientconfig.Client) (files []*clientconfig.Config, err error) {
	places := slices.DeleteFunc(clientconfig.Everywhere(s.home), func(other clientconfig.Client) bool {
		return other.Name != target.Name || other.Path(s.home) == target.Path(s.home)
	})
	if target.File != "" {
		places = append(places, target)
	}
	for _, place := range places {
		file, err := place.Read(s.home)
		if err != nil {
			return nil, err
		}
		if file.Entry.Starts(s.home) {
			files = append(files, file)
		}
	}
	return files, nil
}
