package v1beta1

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	kjson "sigs.k8s.io/json"
)

// CompressionType names a compression format.
type CompressionType string

// The formats that revisions and trackers can be stored in.
const (
	Uncompressed CompressionType = ""
	Gzip         CompressionType = "gzip"
	Zstd         CompressionType = "zstd"
)

// maxExpandedSize bounds what stored data may expand to.
const maxExpandedSize = 256 << 20

// Compression is how a revision or tracker is stored. In Go their content is always expanded,
// and Data is empty: marshalling compresses by Type, and unmarshalling expands.
type Compression struct {
	Type CompressionType `json:"type,omitempty"`
	Data []byte          `json:"data,omitempty"`
}

// Both are safe for concurrent use and costly to make. Their options are constants, so neither can fail.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxExpandedSize))
		return decoder
	})
)

func pack[T any](format CompressionType, content T) (Compression, error) {
	plain, err := json.Marshal(content)
	if err != nil {
		return Compression{}, err
	}
	switch format {
	case Zstd:
		return Compression{Type: format, Data: zstdEncoder().EncodeAll(plain, nil)}, nil
	case Gzip:
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		if _, err := writer.Write(plain); err != nil {
			return Compression{}, err
		}
		err := writer.Close()
		return Compression{Type: format, Data: packed.Bytes()}, err
	default:
		return Compression{}, fmt.Errorf("unknown compression %q", format)
	}
}

// unpack expands stored's data, if it has any, into content.
func unpack[T any](stored *Compression, content *T) error {
	if len(stored.Data) == 0 {
		return nil
	}
	plain, err := stored.expand()
	if err != nil {
		return fmt.Errorf("expand %s data: %w", stored.Type, err)
	}
	stored.Data = nil
	return kjson.UnmarshalCaseSensitivePreserveInts(plain, content)
}

func (c Compression) expand() ([]byte, error) {
	switch c.Type {
	case Zstd:
		return zstdDecoder().DecodeAll(c.Data, nil)
	case Gzip:
		reader, err := gzip.NewReader(bytes.NewReader(c.Data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(reader, maxExpandedSize))
	default:
		return nil, fmt.Errorf("unknown compression %q", c.Type)
	}
}

// MarshalJSON compresses the snapshot if Compression.Type is set.
func (s ApplicationRevisionSpec) MarshalJSON() ([]byte, error) {
	type plain ApplicationRevisionSpec
	if s.Compression.Type == Uncompressed {
		return json.Marshal(plain(s))
	}
	packed, err := pack(s.Compression.Type, s.Snapshot)
	if err != nil {
		return nil, err
	}
	stub := Application{Spec: ApplicationSpec{Components: []Component{}}}
	return json.Marshal(plain{Snapshot: Snapshot{Application: stub}, Compression: packed})
}

// UnmarshalJSON expands a compressed snapshot.
func (s *ApplicationRevisionSpec) UnmarshalJSON(data []byte) error {
	type plain ApplicationRevisionSpec
	*s = ApplicationRevisionSpec{}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, (*plain)(s)); err != nil {
		return err
	}
	return unpack(&s.Compression, &s.Snapshot)
}

// MarshalJSON compresses the managed resources if Compression.Type is set.
func (s ResourceTrackerSpec) MarshalJSON() ([]byte, error) {
	type plain ResourceTrackerSpec
	if s.Compression.Type != Uncompressed {
		packed, err := pack(s.Compression.Type, s.ManagedResources)
		if err != nil {
			return nil, err
		}
		s.ManagedResources, s.Compression = nil, packed
	}
	return json.Marshal(plain(s))
}

// UnmarshalJSON expands compressed managed resources.
func (s *ResourceTrackerSpec) UnmarshalJSON(data []byte) error {
	type plain ResourceTrackerSpec
	*s = ResourceTrackerSpec{}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, (*plain)(s)); err != nil {
		return err
	}
	return unpack(&s.Compression, &s.ManagedResources)
}
