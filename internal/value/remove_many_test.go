package value_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/baton/internal/value"
)

func TestRemovingManyTokensAtOnceIsRemovingEachInTurn(t *testing.T) {
	var tokens []string
	for i := range 120 {
		tokens = append(tokens, fmt.Sprint("inv_", i))
	}
	forms := rapid.SampledFrom([]string{"See %s.", "See (%s) and", "See #%s,", "See `%s`", "See x%s", "See %s-2"})
	rapid.Check(t, func(t *rapid.T) {
		var sentences []string
		for _, n := range rapid.SliceOf(rapid.IntRange(0, 150)).Draw(t, "ids") {
			sentences = append(sentences, fmt.Sprintf(forms.Draw(t, "form"), fmt.Sprint("inv_", n)))
		}
		text := strings.Join(sentences, " ")
		want := text
		for _, token := range tokens {
			want = value.RemoveTokens(want, []string{token})
		}
		if got := value.RemoveTokens(text, tokens); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
