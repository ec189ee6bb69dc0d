package arrowrecord

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

// A finder looks up the columns of a batch, and remembers one that is wrong.
type finder struct {
	batch arrow.RecordBatch
	err   error
}

// find returns the column for a field, or nil for an optional one that the batch lacks.
func find[A arrow.Array](f *finder, field arrow.Field) (column A) {
	switch indices := f.batch.Schema().FieldIndices(field.Name); {
	case len(indices) == 1 && arrow.TypeEqual(f.batch.Column(indices[0]).DataType(), field.Type):
		return f.batch.Column(indices[0]).(A)
	case len(indices) > 0 || !field.Nullable:
		f.err = fmt.Errorf("expected one column %q of type %s", field.Name, field.Type)
	}
	return column
}

// appendDecimal takes text with as many places as the column's scale. Arrow's own conversions of
// text go through floating point.
func appendDecimal(column *array.Decimal128Builder, text string) error {
	digits, ok := new(big.Int).SetString(strings.Replace(text, ".", "", 1), 10)
	if !ok {
		return fmt.Errorf("%q is not a decimal", text)
	}
	column.Append(decimal128.FromBigInt(digits))
	return nil
}

func decimalText(digits decimal128.Num, scale int) string {
	return new(big.Rat).SetFrac(digits.BigInt(), decimal128.GetScaleMultiplier(scale).BigInt()).FloatString(scale)
}
