package value_test

import (
	"testing"

	"example.com/baton/internal/value"
)

func TestAShortIDIsNotFoundInADateOrAnAmount(t *testing.T) {
	for text, isID := range map[string]bool{
		"customer 7": true, "customer #7.": true, "7 may call": true, "on March 7, customer " +
			"7": true, "/users/7/plan": true,
		"March 7": false, "7 March": false, "Mar. 7": false, "3/7/2031": false, "at 7:30": false, "7 days": false,
		"$7": false, "7 €": false, "EUR 7": false, "7.50": false, "7%": false, "7 dollars": false,
	} {
		t.Run(text, func(t *testing.T) {
			if _, from := value.RemoveIDs(map[string]any{"note": text}, []string{"7"}); (len(from) > 0) != isID {
				t.Errorf("found is %t", !isID)
			}
		})
	}
}
