package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
)

// choice is a setting as its flag spells it.
type choice struct{ flag, value string }

func choicesOf(settings config.Settings, menu bool) []choice {
	list := func(apps []string) string { return cmp.Or(strings.Join(apps, ", "), "none") }
	onOff := map[bool]string{true: "on", false: "off"}
	return []choice{
		{"apps", list(settings.Apps)},
		{"write", list(settings.Write)},
		{"confirm", string(settings.Confirm)},
		{"music-log", onOff[settings.MusicLog]},
		{"background", onOff[settings.Background]},
		{"index", string(settings.Index)},
		{"menu", onOff[menu]},
	}
}

// printChangedSettings shows old and new, since a list that is given replaces the earlier one.
func (in *installer) printChangedSettings() {
	var rows [][]string
	for i, now := range choicesOf(in.settings, in.withMenu) {
		if !in.first && now != in.before[i] {
			rows = append(rows, []string{"", now.flag + ":", in.before[i].value + " → " + now.value})
		}
	}
	if rows != nil {
		fmt.Println("Settings that change:")
		screen.PrintTable(rows)
	}
	for _, app := range in.settings.Write {
		if in.Write != "" && !strings.Contains(strings.ToLower(in.Write), access.All) && !slices.Contains(in.settings.Apps, app) {
			screen.Printf("Note: %s is switched off, and cannot be changed until --apps holds it.\n", access.Title(app))
		}
	}
}

// printLastLines says what is left to do, and ends with what Kairos may do now.
func (in *installer) printLastLines(w work) {
	concernsClients := w.rebuild || w.entry || w.files[in.home.Settings()] != nil
	if w.link {
		screen.Printf("\nThe command is %s; `kairos --help` shows what it does.\n", in.home.Link())
	}
	if w.link && !slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(in.home.Link())) {
		screen.Println("To type just kairos, run this and open a new Terminal window:")
		fmt.Println(`  echo 'export PATH="$HOME/.local/bin:$PATH"' >> ~/.zprofile`)
	}
	if concernsClients && in.withClaude {
		screen.Println("\nNow quit Claude and reopen it.")
	}
	if w.entry {
		screen.Println("If Claude was running, it may write its old copy of the configuration back. Should Kairos be missing then, quit Claude and run `kairos connect claude`.")
	}
	for _, setup := range in.clients {
		screen.Printf("Quit %s and reopen it.\n", setup.Client.Title)
	}
	if concernsClients && !in.first {
		screen.Println("Reopen any other client too, so that it has the present tools and settings.")
	}
	if in.first && !in.person.Here() {
		for _, file := range in.unconnected() {
			screen.Printf("%s is on this Mac too: `kairos connect %s` sets it up.\n", file.Client.Title, file.Client.Name)
		}
	}
	fmt.Println()
	checkup.AllowanceOf(in.settings).Print()
}
