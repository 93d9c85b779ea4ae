package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

type logsCmd struct {
	Agent  string `arg:"" optional:"" help:"One agent, such as mail. Default: all."`
	Lines  int    `short:"n" default:"20" help:"How many of the last lines of each log."`
	Follow bool   `short:"f" help:"Go on showing new lines. With --json, one object on each line."`
	asJSON
}

type logLines struct {
	File  string   `json:"file"`
	Lines []string `json:"lines"`
}

func (c logsCmd) Run(s session) error {
	agents, err := chosenAgents(s, c.Agent)
	if err != nil {
		return err
	}
	var tails []*tail
	for _, agent := range agents {
		tails = append(tails, &tail{path: s.home.Logs(string(agent) + ".log")}, &tail{path: s.home.Logs(string(agent) + ".crash.log")})
	}
	logs := []logLines{}
	for _, log := range tails {
		if lines := log.newLines(); lines != nil {
			logs = append(logs, logLines{log.path, lines[max(0, len(lines)-max(0, c.Lines)):]})
		}
	}
	if c.Follow {
		c.follow(logs, tails)
	}
	c.print(struct {
		Logs []logLines `json:"logs"`
	}{logs}, func() {
		for _, one := range logs {
			fmt.Printf("== %s\n%s\n", one.File, strings.Join(one.Lines, "\n"))
		}
	})
	return nil
}

// follow runs until the process is interrupted.
func (c logsCmd) follow(first []logLines, tails []*tail) {
	show := func(log logLines) {
		if c.JSON {
			fmt.Printf("%s\n", rawjson.Of(log))
			return
		}
		for _, line := range log.Lines {
			fmt.Printf("%s: %s\n", strings.TrimSuffix(filepath.Base(log.File), ".log"), line)
		}
	}
	for _, log := range first {
		show(log)
	}
	for range time.Tick(300 * time.Millisecond) {
		for _, log := range tails {
			if lines := log.newLines(); lines != nil {
				show(logLines{log.path, lines})
			}
		}
	}
}

// tail reads a log as it grows, and from the start once it is rotated.
type tail struct {
	path   string
	known  os.FileInfo
	offset int64
}

func (t *tail) newLines() []string {
	file, err := os.Open(t.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	isFirstLook := t.known == nil
	if isFirstLook || !os.SameFile(t.known, info) || info.Size() < t.offset {
		t.offset = 0
	}
	t.known = info
	text, _ := io.ReadAll(io.NewSectionReader(file, t.offset, info.Size()-t.offset))
	if !isFirstLook {
		text = text[:bytes.LastIndexByte(text, '\n')+1] // the rest is still being written
	}
	t.offset += int64(len(text))
	if len(text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSpace(safetext.Visible(string(text))), "\n")
}
