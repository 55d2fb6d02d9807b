package faults_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/controller"
)

// The sandbox's memory and goroutines would drown the controller's. So to be measured, it runs in
// a second copy of the test binary, which finds its proxy's address in this variable.
const childVariable = "LATEEN_FAULTS_CHILD"

// The child answers each order with a usage.
const (
	orderMeasure = "measure"
	orderStart   = "start"
	orderStop    = "stop"
)

type usage struct {
	Heap       uint64
	Goroutines int
	Stacks     string
}

func runChild(*testing.M) error {
	var server address
	if err := json.Unmarshal([]byte(os.Getenv(childVariable)), &server); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ended := make(chan error)
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		switch orders.Text() {
		case orderStart:
			go func() { ended <- controller.Run(ctx, server.config(), controller.Options{AllowLoopback: true}) }()
		case orderStop:
			cancel()
			if err := <-ended; err != nil {
				return err
			}
		}
		if err := json.NewEncoder(os.Stdout).Encode(measure()); err != nil {
			return err
		}
	}
	return nil
}

func measure() usage {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1) // a Builder never fails
	return usage{Heap: memory.HeapAlloc, Goroutines: runtime.NumGoroutine(), Stacks: stacks.String()}
}

// child is a controller in a process of its own, which waits for orderStart.
type child struct {
	*proxy
	t       *testing.T
	orders  io.Writer
	answers *json.Decoder
}

func spawn(t *testing.T) *child {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	c := &child{proxy: newProxy(t), t: t}
	server, err := json.Marshal(c.address)
	must(err)
	self, err := os.Executable()
	must(err)
	command := exec.CommandContext(t.Context(), self)
	var complaints strings.Builder
	command.Env, command.Stderr = append(os.Environ(), childVariable+"="+string(server)), &complaints
	c.orders, err = command.StdinPipe()
	must(err)
	answers, err := command.StdoutPipe()
	must(err)
	c.answers = json.NewDecoder(answers)
	must(command.Start())
	t.Cleanup(func() {
		if _ = command.Wait(); t.Failed() { // the end of the test's context kills it
			t.Log(complaints.String())
		}
	})
	return c
}

func (c *child) order(order string) (answer usage) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.orders, order)
	if err == nil {
		err = c.answers.Decode(&answer)
	}
	if err != nil {
		c.t.Fatalf("%s: %v", order, err)
	}
	return answer
}
