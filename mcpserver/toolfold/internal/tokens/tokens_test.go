package tokens

import "testing"

// The counts are those of OpenAI's tiktoken, as its cookbook gives them.
func TestText(t *testing.T) {
	for encoding, counts := range map[string]map[string]int{
		"o200k_base":  {"": 0, "2 + 2 = 4": 7, "antidisestablishmentarianism": 6, "お誕生日おめでとう": 8},
		"cl100k_base": {"": 0, "2 + 2 = 4": 7, "antidisestablishmentarianism": 6, "お誕生日おめでとう": 9},
	} {
		c, err := New(encoding)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range counts {
			if got := c.Text(text); got != want {
				t.Errorf("%s: %q is %d tokens, want %d", encoding, text, got, want)
			}
		}
		if got := c.Tools(nil); got != 0 {
			t.Errorf("no tools cost %d", got)
		}
	}
}
