package jxa

import (
	"testing"

	"github.com/dop251/goja"
)

func TestStringifyGivesWhatGojaWould(t *testing.T) {
	const long = `const long = "x".repeat(300); `
	for name, source := range map[string]string{
		"every escape":          `JSON.stringify([long + String.fromCharCode(...Array(300).keys()) + "\u2028😀"])`,
		"half a surrogate pair": `JSON.stringify({ texts: [long + "\ud83d"] })`,
		"a text alone":          `JSON.stringify(long + "é")`,
		"other values":          `JSON.stringify({ a: undefined, b: new Date(0), c: [NaN, null, () => 1], d: { toJSON: () => long } })`,
		"plain columns":         `JSON.stringify([[], [1, -7, 0, 2 ** 53, true, null, undefined, "é"]])`,
		"other columns":         `JSON.stringify([[1, 0.5], [-0], [1e21], [1, , 2], [Symbol("a")], [new String("a")]])`,
		"nothing":               `typeof JSON.stringify(undefined)`,
		"a replacer and a gap":  `JSON.stringify({ a: long, b: 1 }, ["a"], 2)`,
		"an error":              `const loop = []; loop.push(loop); try { JSON.stringify(loop) } catch (error) { error.name }`,
	} {
		t.Run(name, func(t *testing.T) {
			quick := &Script{vm: goja.New()}
			quick.quickenStringify()
			got, err := quick.vm.RunString(long + source)
			want, _ := goja.New().RunString(long + source)
			if err != nil || got.String() != want.String() {
				t.Errorf("got %v (%v), want %v", got, err, want)
			}
		})
	}
}
