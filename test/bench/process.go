package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

// process is the controller under test. A nil one has used nothing.
type process struct {
	cmd   *exec.Cmd
	proc  procfs.Proc
	log   string
	ended chan struct{}
}

func start(cmd *exec.Cmd) (*process, error) {
	log, err := os.CreateTemp("", "bench-controller-*.log")
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return nil, errors.Join(fmt.Errorf("-controller: %w", err), os.Remove(log.Name()))
	}
	p := &process{cmd: cmd, log: log.Name(), ended: make(chan struct{})}
	p.proc, err = procfs.NewProc(cmd.Process.Pid)
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // it is killed, or its end is reported with its log
	}()
	return p, err
}

func (p *process) kill() {
	if p != nil {
		_ = p.cmd.Process.Kill() // it may have ended
		<-p.ended
		_ = os.Remove(p.log)
	}
}

// cpu and peakMiB are zero for a process that has ended, which whoever waits for it reports.
func (p *process) cpu() time.Duration {
	if p == nil {
		return 0
	}
	stat, _ := p.proc.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second))
}

func (p *process) peakMiB() float64 {
	status, _ := p.proc.NewStatus()
	return float64(status.VmHWM) / (1 << 20)
}

func (p *process) lastWords() []byte {
	text, _ := os.ReadFile(p.log)
	return text[max(len(text)-2000, 0):]
}
