package render_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/lateen-dev/lateen/internal/render"
)

func TestTheExamplesInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/definitions.md")
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, block := range regexp.MustCompile("(?s)```cue\n(.*?)```").FindAllSubmatch(manual, -1) {
		files = append(files, string(block[1]))
	}
	app, _ := newApp(t, files...)
	entry := component(t, "{type: cache, traits: [{type: proxy, properties: {image: p}}]}")
	objects := mustRender(t, app, render.Request{Component: entry}).Objects
	expect(t, "the containers", at(objects[0].Object, "spec.template.spec.containers"), `[{name: redis, image: "redis:8"}, {name: proxy, image: p}]`)
	if status := renderer.Health(app, entry, objects, false); status.Healthy || status.Message != "Starting Redis" {
		t.Errorf("got %+v", status)
	}
}
