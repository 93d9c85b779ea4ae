package tools

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kairos/cmd/kairos-sim/internal/mac"
)

// Signer is the program codesign.
type Signer struct {
	// signed holds single files by identity: a copy is unsigned, a renamed file is not.
	signed []os.FileInfo
	summed []summedFile
	// identities says who signed each seal.
	identities map[string]string
	// holder is the signature that has the Mac's permissions now; held, those of earlier ones.
	holder string
	held   map[string][]string
}

// NewSigner makes a codesign that knows no signature yet.
func NewSigner(m *mac.Mac) *Signer {
	m.Define("codesign.fail", "false", "true")
	return &Signer{identities: map[string]string{}, held: map[string][]string{}}
}

const sealFile = "Contents/_CodeSignature/CodeResources"

// Codesign is the program.
func (s *Signer) Codesign(p *mac.Process) int {
	if len(p.Args) < 2 {
		return p.Fail(2, "Usage: codesign -s identity [-fv*] [-o flags] [-r reqs] [-i ident] path ...")
	}
	p.Mac.Lock()
	defer p.Mac.Unlock()
	path := p.Abs(p.Args[len(p.Args)-1])
	option := func(names ...string) string {
		return p.Args[1+slices.IndexFunc(p.Args[:len(p.Args)-1], func(arg string) bool { return slices.Contains(names, arg) })]
	}
	file, err := os.Stat(path)
	switch {
	case err != nil:
		err = errors.New("No such file or directory") //nolint:staticcheck // Apple's words
	case slices.Contains(p.Args, "--verify") || slices.Contains(p.Args, "-v"):
		err = s.verify(path, file)
	case !slices.Contains(p.Args, "--sign") && !slices.Contains(p.Args, "-s"):
		return p.Fail(2, "codesign: only signing and verifying are simulated")
	case p.Mac.On("codesign.fail"):
		err = errors.New("errSecInternalComponent")
	case file.IsDir():
		if slices.Contains(p.Args, "--entitlements") {
			_, err = os.Stat(option("--entitlements"))
		}
		if err == nil {
			err = s.signBundle(path, option("--sign", "-s"))
		}
	default:
		s.signed = append(s.signed, file)
	}
	if err != nil {
		return p.Fail(1, "%s: %v", path, err)
	}
	return 0
}

var errUnsigned = errors.New("code object is not signed at all")

func (s *Signer) isSigned(file os.FileInfo) bool {
	return slices.ContainsFunc(s.signed, func(known os.FileInfo) bool { return isUnchanged(known, file) })
}

func (s *Signer) signBundle(bundle, identity string) error {
	id := mac.BundleInfo(bundle, "CFBundleIdentifier")
	main := mac.BundleInfo(bundle, "CFBundleExecutable")
	programs, err := os.ReadDir(filepath.Join(bundle, "Contents/MacOS"))
	if err != nil || id == "" || !slices.ContainsFunc(programs, func(p fs.DirEntry) bool { return p.Name() == main && p.Type().IsRegular() }) {
		return errors.New("bundle format unrecognized, invalid, or unsuitable")
	}
	for _, program := range programs {
		if file, _ := program.Info(); program.Name() != main && !s.isSigned(file) {
			return fmt.Errorf("%w\nIn subcomponent: %s", errUnsigned, program.Name())
		}
	}
	seal, err := s.sealOf(bundle)
	if err != nil {
		return err
	}
	s.identities[seal] = identity
	return errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(bundle, sealFile)), 0o700), os.WriteFile(filepath.Join(bundle, sealFile), []byte(seal), 0o600))
}

func (s *Signer) verify(path string, file os.FileInfo) error {
	if !file.IsDir() && s.isSigned(file) {
		return nil
	}
	sealed, err := os.ReadFile(filepath.Join(path, sealFile))
	if err != nil {
		return errUnsigned
	}
	if seal, err := s.sealOf(path); err != nil || seal != string(sealed) {
		return errors.New("a sealed resource is missing or invalid")
	}
	return nil
}

func (s *Signer) sealOf(bundle string) (string, error) {
	var seal strings.Builder
	err := fs.WalkDir(os.DirFS(bundle), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == sealFile {
			return err
		}
		sum, err := s.checksum(filepath.Join(bundle, path))
		fmt.Fprintf(&seal, "%08x %s\n", sum, path)
		return err
	})
	return seal.String(), err
}

type summedFile struct {
	os.FileInfo
	sum uint32
}

// checksum reads a large file again only once it has changed.
func (s *Signer) checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	if at := slices.IndexFunc(s.summed, func(known summedFile) bool { return isUnchanged(known.FileInfo, info) }); at >= 0 {
		return s.summed[at].sum, nil
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	const large = 1 << 20
	if err == nil && info.Size() > large {
		s.summed = append(s.summed, summedFile{info, sum.Sum32()})
	}
	return sum.Sum32(), err
}

func isUnchanged(known, file os.FileInfo) bool {
	return os.SameFile(known, file) && known.ModTime().Equal(file.ModTime()) && known.Size() == file.Size()
}

// Judge gives the Mac the permissions of the bundle that is about to use them. They are tied
// to the code of an ad hoc signature, and else to the certificate. The Mac must be locked.
func (s *Signer) Judge(m *mac.Mac, bundle string) {
	seal, err := os.ReadFile(filepath.Join(bundle, sealFile))
	signature := s.identities[string(seal)]
	if signature == "-" {
		signature = string(seal)
	}
	if err != nil || signature == s.holder {
		return
	}
	if s.holder != "" {
		restored := s.held[signature]
		s.held[s.holder] = nil
		for i, app := range mac.Apps {
			s.held[s.holder] = append(s.held[s.holder], m.Switch("permission."+app))
			m.Put("permission."+app, "unasked")
			if restored != nil {
				m.Put("permission."+app, restored[i])
			}
		}
	}
	s.holder = signature
}
