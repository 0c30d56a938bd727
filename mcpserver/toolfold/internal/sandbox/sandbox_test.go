package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var errBroken = errors.New("it broke")

func fakeTool(ctx context.Context, id string, args json.RawMessage) (json.RawMessage, error) {
	switch id {
	case "s/echo", "my-server/odd name":
		return args, nil
	case "s/hang":
		<-ctx.Done()
		return nil, Mark(ctx.Err(), ErrNoAnswer)
	case "s/fail":
		return nil, errBroken
	}
	return nil, Mark(errors.New("no such tool"), ErrNotRun)
}

// run returns a script's logs and value, a line each.
func run(t *testing.T, script string, limits Limits) (string, error) {
	t.Helper()
	var out strings.Builder
	value, err := Run(t.Context(), script, Options{
		Limits: limits,
		Tools:  map[string][]string{"s": {"echo", "fail"}},
		Call:   fakeTool,
		Log:    func(line string) { out.WriteString(line + "\n") },
	})
	return out.String() + string(value), err
}

func TestScriptsAsModelsWriteThem(t *testing.T) {
	const body = `return (await tools.s.echo({n: 7})).n`
	for name, script := range map[string]string{
		"bare":              body,
		"trailing comment":  body + " // done",
		"arrow":             "async () => { " + body + " }",
		"short arrow":       "async () => (await tools.s.echo({n: 7})).n;",
		"nameless":          "async function () {\n" + body + "\n}",
		"declared":          "async function main() {\n" + body + "\n}",
		"declared constant": "const n = 1;\nconst job = async () => {\n" + body + "\n};",
		"with a helper":     "async function main() { return helper('in main.', {main: 1}.main) }\nasync function helper() {" + body + "}",
		"called":            "async function main() {" + body + "}\nmain();",
		"called first":      "await main();\nasync function main() {" + body + "}",
		"called and caught": "async function main() {" + body + "}\nmain().catch(console.error)",
		"called at once":    "const a = 1;\n(async () => {" + body + "})();",
		"exported":          "export default async function main() {" + body + "}",
		"exported by name":  "export async function main() {" + body + "}",
		"typescript":        "interface R { n: number }\nenum E { A = 7 }\nconst r = await tools.s.echo({n: E.A}) as R;\nreturn r!.n satisfies number",
		"fenced":            "Here it is:\n```ts\n" + body + "\n```\nThat's all.",
		"saved on Windows":  "\ufeff```js\r\n" + body + "\r\n```\r\n",
		"fence on the line": "```js\n" + body + "```",
		"executable":        "#!/usr/bin/env -S toolfold run\n" + body,
		"odd names":         `return (await tools["my-server"]["odd name"]({n: 7})).n`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, err := run(t, script, Limits{}); got != "7" || err != nil {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestOutput(t *testing.T) {
	for script, want := range map[string]string{
		``:                              ``,
		`return null`:                   `null`,
		`await tools.s.echo({a: 1})`:    ``,
		`return tools.s.echo()`:         `{}`,
		`return Object.keys(tools.s)`:   `["echo","fail"]`,
		`console.log("<é>", 1, {a:[]})`: "<é> 1 {\"a\":[]}\n",
		"return `a\n  async () => 1\nexport default ${1}`":                                                   `"a\n  async () => 1\nexport default 1"`,
		`return [new Map([["a", new Set([1])]]), "<"]`:                                                       `[{"a":[1]},"<"]`,
		`try { await tools.s.fail() } catch (e) { return e.message }`:                                        `"s/fail: it broke"`,
		`async function unused() { console.log(1) }; await tools.s.echo()`:                                   ``,
		`async function main() { console.log(1) }; main()`:                                                   "1\n",
		`[1].forEach(async n => console.log(await tools.s.echo({n})))`:                                       "{\"n\":1}\n",
		`tools.s.fail(); return 1`:                                                                           "warning: a call that the script did not wait for failed: it broke\n1",
		`return JSON.stringify(await tools.s.echo({id: 9007199254740993n}))`:                                 `"{\"id\":9007199254740993}"`,
		`return tools.s.echo(await tools.s.echo({id: -9007199254740993n}))`:                                  `{"id":-9007199254740993}`,
		`return ["process", "require", "fetch", "std", "os", "print", "$call"].filter(n => n in globalThis)`: `[]`,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			if got, err := run(t, script, Limits{}); got != want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestErrorsNameTheLimitAndTheLine(t *testing.T) {
	brief := Limits{Time: 500 * time.Millisecond}
	for _, c := range []struct {
		script string
		limits Limits
		want   string
		line   int
	}{
		{"for (;;) {}", brief, "time limit", 0},
		{"await tools.s.hang()", brief, "time limit", 0},
		{"for (;;) await null", brief, "time limit", 0},
		{"[].indexOf.call({length: 2**40}, 1)", brief, "time limit", 0},
		{`/(a+)+$/.test("a".repeat(64) + "!")`, brief, "time limit", 0},
		{"const a = []; for (;;) a.push(new ArrayBuffer(1e5))", Limits{Memory: 4 << 20}, "memory limit: a script may hold 4 MiB", -1},
		{"globalThis.a = null; for (;;) a = {a}", Limits{Memory: 1 << 20}, "memory limit", -1},
		{"let a = null; for (;;) a = {a}", Limits{Memory: 1 << 20}, "memory limit", -1},
		{"await tools.s.echo(); let a = null; for (;;) a = [a]", Limits{Memory: 1 << 20}, "memory limit", -1},
		{"const a = new Map(); for (let i = 0; ; i++) a.set(i, {i})", Limits{Memory: 1 << 20}, "memory limit", -1},
		{"const s = 'x'.repeat(1e4); for (;;) tools.s.echo({s})", Limits{Memory: 1 << 20}, "memory limit", 1},
		{"let s = 'x'; for (;;) s += s", Limits{}, "memory limit", 1},
		{"\nconst f = () => f() + 1; return f()", Limits{}, "stack limit", 2},
		{"JSON.parse('['.repeat(1e5))", Limits{}, "stack limit", 1},
		{strings.Repeat("(", 1e5), Limits{}, "stack limit", 0},
		{"await new Promise(() => {})", Limits{}, "never settle", 0},
		{"\nfor (;;) try { console.log('x'.repeat(999)) } catch {}", Limits{}, "output limit: logs and the return value may hold 64 KiB", 2},
		{"return 'x'.repeat(1e5)", Limits{}, "output limit", 0},
		{"\nfor (;;) try { await tools.s.echo() } catch {}", Limits{Calls: 20}, "call limit: a script may make 20", 2},
		{"//" + strings.Repeat("x", MaxScript), Limits{}, "size limit", 0},
		{"```ts\ntype A = {\n  a: 1\n}\n\nconst a = [{}]\n  .map(x => x)\n  .map(x => x.b.c)\n```", Limits{}, "TypeError", 8},
		{"async function main() {\n\n  await tools.s.fail()\n}\nmain()", Limits{}, "s/fail: it broke", 3},
		{"let a = 1\nlet = = 2", Limits{}, "SyntaxError", 2},
		{"if (true) {\nreturn 1", Limits{}, "brackets", 2},
		{"\nimport fs from 'fs'", Limits{}, "cannot import", 2},
		{"await import('os')", Limits{}, "could not load module", -1},
		{"\nawait fetch('x')", Limits{}, "tools and console", 2},
		{"return {a: tools.s.echo()}", Limits{}, "await missing", 0},
		{"throw {code: 4}", Limits{}, `{"code":4}`, 0},
		{"```\n1\n```\n```\n2\n```", Limits{}, "one script", 4},
	} {
		t.Run(clip(c.script, 40), func(t *testing.T) {
			t.Parallel()
			_, err := run(t, c.script, c.limits)
			e, ok := errors.AsType[*Error](err)
			if !ok || !strings.Contains(e.Message, c.want) || c.line >= 0 && e.Line != c.line {
				t.Errorf("got %v; want %q at line %d", err, c.want, c.line)
			}
		})
	}
}

func TestErrorListsTheCallsAlreadyMade(t *testing.T) {
	_, err := run(t, `for (let n = 1; n <= 9; n++) await tools.s.echo({n})
await tools.s.missing().catch(() => {})
await Promise.all([tools.s.hang(), tools.s.fail({why: "x"})])`, Limits{})
	const want = `Error: s/fail: it broke
at line 3: await Promise.all([tools.s.hang(), tools.s.fail({why: "x"})])
Calls already made; do not repeat a write that ran:
  9× s/echo (line 1) ok: {"n":1} {"n":2} … 5 more … {"n":8} {"n":9}
  1× s/missing (line 2) not run: {}
  1× s/hang (line 3) no answer, may have run: {}
  1× s/fail (line 3) failed: {"why":"x"}`
	if !errors.Is(err, errBroken) || err.Error() != want {
		t.Errorf("got:\n%v\nwant:\n%s", err, want)
	}
}

func TestCallsRunInParallelUpToTheLimit(t *testing.T) {
	const limit = 4
	var active atomic.Int32
	full := make(chan struct{})
	open := sync.OnceFunc(func() { close(full) })
	value, err := Run(t.Context(), `return Promise.all([...Array(12).keys()].map(n => tools.s.t([n])))`, Options{
		Limits: Limits{Parallel: limit},
		Call: func(ctx context.Context, _ string, args json.RawMessage) (json.RawMessage, error) {
			defer active.Add(-1)
			if n := active.Add(1); n == limit {
				open()
			} else if n > limit {
				t.Errorf("%d calls at once", n)
			}
			select { // No call ends until four are under way.
			case <-full:
			case <-ctx.Done():
			}
			return args[1 : len(args)-1], ctx.Err()
		},
	})
	if string(value) != "[0,1,2,3,4,5,6,7,8,9,10,11]" || err != nil {
		t.Errorf("got %s, %v", value, err)
	}
}

func TestCancellingEndsTheScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, `console.log("go"); for (;;) {}`, Options{Log: func(string) { cancel() }})
	if err == nil || !strings.Contains(err.Error(), "canceled") {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("```ts\nexport default async function () { return 1 }\n```")
	f.Add("async function a() {}\n}; {\na()")
	f.Fuzz(func(t *testing.T, script string) {
		p, err := compile(script)
		if syntax, ok := errors.AsType[*syntaxError](err); ok && (syntax.line < 1 || syntax.line > strings.Count(script, "\n")+1) {
			t.Errorf("an error at line %d", syntax.line)
		}
		if err == nil && !strings.Contains(p.code, "$script") {
			t.Errorf("the script was lost: %s", p.code)
		}
	})
}
