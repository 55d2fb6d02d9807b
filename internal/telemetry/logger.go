// Package telemetry is what the controller says about itself: logs, spans and metrics.
package telemetry

import (
	"fmt"
	"io"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2/textlogger"
)

// NewLogger returns a logger that writes a line per entry, up to the given verbosity. The format
// is "json", or "text" for the `"message" key="value"` lines that `vela workflow logs` reads.
func NewLogger(out io.Writer, format string, verbosity int) (logr.Logger, error) {
	sink := zapcore.Lock(zapcore.AddSync(out))
	switch format {
	case "json":
		fields := zap.NewProductionEncoderConfig()
		fields.EncodeTime = zapcore.RFC3339NanoTimeEncoder
		fields.EncodeDuration = zapcore.StringDurationEncoder
		fields.EncodeLevel = encodeLevel
		level := zapcore.Level(-min(max(verbosity, 0), 127))
		return zapr.NewLogger(zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(fields), sink, level))), nil
	case "text":
		return textlogger.NewLogger(textlogger.NewConfig(textlogger.Output(sink), textlogger.Verbosity(verbosity))), nil
	default:
		return logr.Discard(), fmt.Errorf("unknown log format %q: use json or text", format)
	}
}

// encodeLevel calls every verbosity above 0 "debug", where zap would print "Level(-3)".
func encodeLevel(level zapcore.Level, out zapcore.PrimitiveArrayEncoder) {
	zapcore.LowercaseLevelEncoder(max(level, zapcore.DebugLevel), out)
}
