//go:build interop

package bill

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

func TestInteropPage(t *testing.T) {
	b := hostile(t)
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "bill.html")
	if err := WriteHTML(&page, []*Bill{b, b}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	// Chromium's sandbox does not start as root, which CI is.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	do := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, action); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(expression, want string) {
		t.Helper()
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")")); got != want {
			t.Errorf("%s = %q, %v; want %q", expression, got, err, want)
		}
	}
	slide := func(name string, value float64) {
		do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{ const s = document.forms[0].%s; s.value = %g; s.dispatchEvent(new Event("input", {bubbles: true})) }`, name, value)))
	}
	const perTurn = "document.forms[0].perTurn.value"

	do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	expect(perTurn, phrase.Number(b.Tokens))
	expect("document.forms[0].cost.value", money(b.Cost))
	expect("document.forms[0].cached.value", money(b.CachedCost))
	expect(`[document.title, document.images.length, performance.getEntriesByType("resource").length]`, "Tool bill · toolfold,0,0")
	expect(`document.querySelector(".costliest small").textContent.startsWith("</script><img")`, "true")

	slide("servers", 23)
	slide("tools", 8.7)
	slide("tokens", 200)
	expect(perTurn, "40,020")
	slide("windows", 3)
	expect("[document.forms[0].total.value, document.forms[0].processes.value]", "1,200,600,69")
	expect("document.forms[1].perTurn.value", phrase.Number(b.Tokens))

	// A typed value may lie past the slider's end.
	do(chromedp.Evaluate[chromedp.Void](`document.querySelector("input[type=number]").select()`))
	do(chromedp.SendKeys(chromedp.CSS("input[type=number]"), "230"))
	expect(perTurn, "400,200")

	do(chromedp.Click(chromedp.CSS("button[type=reset]")))
	do(chromedp.Poll[chromedp.Void](fmt.Sprintf("%s === %q", perTurn, phrase.Number(b.Tokens))))

	for _, width := range []int64{320, 700, 1400} {
		do(chromedp.EmulateViewport(width, 800))
		expect("document.documentElement.scrollWidth <= document.documentElement.clientWidth", "true")
	}
}

func TestInteropPageScriptIsWellTyped(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "tsc", "--noEmit", "--allowJs", "--strict", "--target", "es2022", "page.js").CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
