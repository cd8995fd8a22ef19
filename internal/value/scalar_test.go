package value

import "testing"

func FuzzADecimalThatIsLeftAsItIsNeedsNoRespelling(f *testing.F) {
	for _, s := range []string{"10.50", "0", "-0", "-0.00", "0.05", "-0.05", "1e2", "01.50", "1.5", "999.99", "1000.00"} {
		f.Add(s)
	}
	types := []*Type{TypeOfKind(Decimal), {Kind: Decimal, Precision: 5, Scale: 2}, {Kind: Decimal, Precision: 2}}
	f.Fuzz(func(t *testing.T, s string) {
		for _, typ := range types {
			if !isSpeltAs(s, typ) {
				continue
			}
			if v, err := respellDecimal(s, typ); err != nil || v.Text() != s {
				t.Errorf("as a %s, %s is %s, %v", typ, s, v, err)
			}
		}
	})
}
