// Package hambatranscoder reads and rewrites messages of the user's schema with hamba/avro.
package hambatranscoder

import (
	"os"

	"github.com/hamba/avro/v2"

	"worker/harness"
	"worker/model/plain"
)

var reader, resolved avro.Schema

var Adapter = harness.Codec[plain.RootRecord]{
	SetUp: func() error {
		writer, err := schemaIn("SERDEMARK_WRITER_FILE")
		if err != nil {
			return err
		}
		if reader, err = schemaIn("SERDEMARK_READER_FILE"); err != nil {
			return err
		}
		resolved, err = avro.NewSchemaCompatibility().Resolve(reader, writer)
		return err
	},
	Encode: func(v *plain.RootRecord) ([]byte, error) { return v.Data, nil },
	Decode: func(data []byte) (*plain.RootRecord, error) {
		var value any
		if err := avro.Unmarshal(resolved, data, &value); err != nil {
			return nil, err
		}
		output, err := avro.Marshal(reader, value)
		return &plain.RootRecord{Data: output}, err
	},
}

func schemaIn(variable string) (avro.Schema, error) {
	data, err := os.ReadFile(os.Getenv(variable))
	if err != nil {
		return nil, err
	}
	return avro.ParseBytesWithCache(data, "", &avro.SchemaCache{})
}
