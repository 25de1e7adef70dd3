package value_test

import (
	"testing"

	"example.com/baton/internal/value"
)

func TestPrinted(t *testing.T) {
	for _, row := range []struct{ name, text, want string }{
		{"JSON", ` {"a": [1, 2.50]}`, `{"a":[1,2.50]}`},
		{"a Python dict", `{'id': 'bk_1', 'paid': True, 'x': None, 'n': -4}`, `{"id":"bk_1","n":-4,"paid":true}`},
		{"a list of dicts", `[{'n': 1}, {'n': 2}]`, `[{"n":1},{"n":2}]`},
		{"a list of numbers", `{'fees': [10, 20]}`, `{"fees":[10,20]}`},
		{"an object", `Fare(total=Decimal('9.50'), seat="it's 4A")`, `{"seat":"it's 4A","total":"9.50"}`},
		{"lines", "status: void\ntotal: 12.\nstatus: open", `[{"status":"void","total":12},{"status":"open"}]`},
		{"within a sentence", `It's here: {"fee": 3}`, `{"here":{"fee":3}}`},
		{"cut short", `{"fee": 3, "tax": {"rate`, `{"fee":3}`},
		{"prose", "Nothing to see.", "null"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := string(value.JSON(value.Printed(row.text))); got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}
