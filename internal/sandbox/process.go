package sandbox

import (
	"flag"
	"fmt"
	"os"
	"sync"
	"time"
	_ "unsafe" // for go:linkname

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	serveroptions "k8s.io/apiserver/pkg/server/options"
	_ "k8s.io/apiserver/pkg/storage/storagebackend/factory" // declares etcdClientLogger
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/job"
)

// Kubernetes expects a process of its own, and keeps some settings in package
// variables. Everything in the sandbox that is process-wide is in this file.

// etcdClientLogger is the logger of the API server's etcd clients. It warns on
// standard error whenever a caller gives up on a request, and has no setter.
//
//go:linkname etcdClientLogger k8s.io/apiserver/pkg/storage/storagebackend/factory.etcd3ClientLogger
var etcdClientLogger *zap.Logger

// processLog prepares the process on first use, and returns where its
// process-wide loggers write from then on.
var processLog = sync.OnceValue(func() *logSet {
	logs := &logSet{}

	flags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(flags)
	utilruntime.Must(flags.Parse([]string{"-logtostderr=false", "-stderrthreshold=FATAL", "-one_output"}))
	klog.SetOutput(logs)
	etcdClientLogger = newZapLogger(zapcore.AddSync(logs)).Named("etcd-client")

	// The first call registers a global component, and must not race another.
	serveroptions.NewServerRunOptions()

	// The default of one second would be most of a simulated Job's life.
	job.SyncJobBatchPeriod = 20 * time.Millisecond
	return logs
})

// logSet writes to the log of every running sandbox, since a line from a
// process-wide logger does not say which one it is about.
type logSet struct {
	open sync.Map // of *logWriter
}

func (s *logSet) Write(line []byte) (int, error) {
	for log := range s.open.Range {
		_, _ = log.(*logWriter).Write(line) // a failing log has nowhere to be reported
	}
	return len(line), nil
}

// logWriter is the log file of one sandbox.
type logWriter struct {
	*os.File
}

func openLog(path string) (*logWriter, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open log: %w", err)
	}
	log := &logWriter{file}
	processLog().open.Store(log, nil)
	return log, nil
}

func (l *logWriter) close() error {
	processLog().open.Delete(l)
	return l.Close()
}

func newZapLogger(out zapcore.WriteSyncer) *zap.Logger {
	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	return zap.New(zapcore.NewCore(encoder, out, zap.WarnLevel), zap.ErrorOutput(out))
}
