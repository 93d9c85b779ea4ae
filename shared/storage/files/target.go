package files

import (
	"os"
	"path/filepath"
)

// Target is the file to write so that the links on the way to path stay links, also those whose
// target does not exist yet.
func Target(path string) string {
	const mostLinks = 8
	return follow(path, mostLinks)
}

func follow(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	folder := follow(filepath.Dir(path), linksLeft)
	path = filepath.Join(folder, filepath.Base(path))
	link, err := os.Readlink(path)
	if err != nil || linksLeft == 0 {
		return path
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(folder, link)
	}
	return follow(link, linksLeft-1)
}
