package watchdog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// A crash file is a row of slots, each a state, a digest or zeros, and a subject that a zero ends.
const (
	slotCount    = 1024
	slotSize     = 1024
	digestOffset = 1
	// subjectOffset leaves room for a digest in hexadecimal.
	subjectOffset  = digestOffset + 2*digestSize
	longestSubject = slotSize - subjectOffset - 1
)

// The states of a slot.
const (
	slotFree byte = iota
	// slotAtWork names an evaluation. It has a digest if its subject was suspected already.
	slotAtWork
	// slotSuspected names a subject that was at work in an earlier crash, and has not finished since.
	slotSuspected
)

const causeCrash = "the process died twice in the middle of it, most likely for want of memory"

// crashFile tells the next process what was at work if this one dies, as it does when one
// allocation is more than it can have. The file is mapped, so that a note costs no system call.
//
// Hashing every input would cost more than most evaluations. So a first crash only casts suspicion
// on subjects. Those then run one at a time with their digests noted, and a second crash convicts.
type crashFile struct {
	file   *os.File
	mapped []byte
	free   []slot
	// suspects holds the slot that carries each suspicion on to the next process.
	suspects map[string]slot
}

type slot []byte

// OpenCrashFile has the watchdog note in a file what is at work, until CloseCrashFile. Call it
// before any evaluation. It returns verdicts on what the last process with that file died of.
func (w *Watchdog) OpenCrashFile(path string) (verdicts Verdicts, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	crashes := &crashFile{file: file, suspects: map[string]slot{}}
	last, err := crashes.take()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	for ; len(last) >= slotSize; last = last[slotSize:] {
		state, digest, subject := slot(last[:slotSize]).read()
		switch {
		case state == slotFree:
		case digest != "":
			verdicts = append(verdicts, newVerdict(subject, digest, causeCrash, false))
		case crashes.suspects[subject] == nil && len(crashes.suspects) < slotCount/2:
			crashes.suspects[subject] = crashes.note(slotSuspected, "", subject)
		}
	}
	w.crashes = crashes
	return verdicts, nil
}

// CloseCrashFile says that the process is ending in good order, so that nothing is suspected.
func (w *Watchdog) CloseCrashFile() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	crashes := w.crashes
	if crashes == nil {
		return nil
	}
	w.crashes = nil
	clear(crashes.mapped)
	return errors.Join(unix.Munmap(crashes.mapped), crashes.file.Close())
}

// take maps the file with all its slots free, and returns what it held.
func (c *crashFile) take() (last []byte, err error) {
	descriptor := int(c.file.Fd())
	if err := unix.Flock(descriptor, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, fmt.Errorf("lock it against other processes: %w", err)
	}
	if last, err = io.ReadAll(io.LimitReader(c.file, slotCount*slotSize+1)); err != nil {
		return nil, err
	}
	if len(last) != 0 && len(last) != slotCount*slotSize {
		return nil, errors.New("it is some other file; name a new one")
	}
	// On a full disk this fails, where a write to a hole in the mapping would end the process.
	if _, err := c.file.WriteAt(make([]byte, slotCount*slotSize), 0); err != nil {
		return nil, errors.Join(err, c.file.Truncate(0))
	}
	if c.mapped, err = unix.Mmap(descriptor, 0, slotCount*slotSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED); err != nil {
		return nil, err
	}
	for rest := c.mapped; len(rest) > 0; rest = rest[slotSize:] {
		c.free = append(c.free, rest[:slotSize])
	}
	return last, nil
}

// note returns nil if there is no file, or no slot is free.
func (c *crashFile) note(state byte, digest, subject string) slot {
	if c == nil || len(c.free) == 0 {
		return nil
	}
	s := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	clear(s[digestOffset:subjectOffset])
	copy(s[digestOffset:], digest)
	s[subjectOffset+copy(s[subjectOffset:], subject)] = 0
	s[0] = state // last, so that half a note is none
	return s
}

func (c *crashFile) erase(s slot) {
	if c != nil && s != nil {
		s[0] = slotFree
		c.free = append(c.free, s)
	}
}

func (s slot) read() (state byte, digest, subject string) {
	text := func(field []byte) string {
		field, _, _ = bytes.Cut(field, []byte{0})
		return string(field)
	}
	return s[0], text(s[digestOffset:subjectOffset]), text(s[subjectOffset : subjectOffset+longestSubject])
}

// crashedBefore reports whether a subject was at work in a crash.
func (w *Watchdog) crashedBefore(subject string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.crashes != nil && w.crashes.suspects[subject] != nil
}

// acquit keeps a suspicion from the next process, so that crashes with other causes do not add up to
// a verdict. This process goes on suspecting the subject, whose next input may be the fatal one.
func (w *Watchdog) acquit(subject string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.crashes != nil {
		w.crashes.suspects[subject][0] = slotFree
	}
}
