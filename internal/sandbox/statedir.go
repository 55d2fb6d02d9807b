package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// The contents of a state folder.
const (
	lockFile       = "sandbox.lock"
	logFile        = "sandbox.log"
	kubeconfigFile = "kubeconfig"
	etcdDir        = "etcd"
	authorityFile  = "pki/authority.pem"
	caCertFile     = "pki/ca.crt"
	servingFile    = "pki/apiserver.pem"
	tokenKeyFile   = "pki/service-accounts.key"
)

// ErrDirInUse is returned by Start when another sandbox runs on the same Dir.
var ErrDirInUse = errors.New("another sandbox is running in this folder")

// stateDir is a state folder that this sandbox alone may use.
type stateDir struct {
	path      string
	temporary bool
	lock      *flock.Flock
}

func openStateDir(path string) (*stateDir, error) {
	dir := &stateDir{temporary: path == ""}
	var err error
	if dir.temporary {
		path, err = os.MkdirTemp("", "lateen-sandbox-")
	} else {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("create state folder: %w", err)
	}
	if dir.path, err = filepath.Abs(path); err != nil {
		return nil, fmt.Errorf("locate state folder: %w", err)
	}

	// The kernel drops the lock with the process, so a crash leaves none behind.
	dir.lock = flock.New(dir.file(lockFile))
	locked, err := dir.lock.TryLock()
	if err == nil && !locked {
		err = ErrDirInUse
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", dir.path, err), dir.close())
	}
	return dir, nil
}

func (d *stateDir) file(name string) string {
	return filepath.Join(d.path, name)
}

func (d *stateDir) close() error {
	err := d.lock.Close()
	if d.temporary {
		err = errors.Join(err, os.RemoveAll(d.path))
	}
	return err
}

// writePrivate replaces path with a file that only the user can read. A crash
// leaves the old content or the new, never a part.
func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), path)
}
