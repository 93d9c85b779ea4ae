package files

import (
	"fmt"
	"io/fs"
	"net"
	"os"
)

// Listen makes a unix socket that only the user can reach. It replaces one that an agent left
// behind when it was killed, so the caller must be the only one to listen there.
func Listen(path string) (net.Listener, error) {
	if found, err := os.Lstat(path); err == nil {
		if found.Mode().Type() != fs.ModeSocket {
			return nil, fmt.Errorf("%s is not a socket; move it away", path)
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o600)
}
