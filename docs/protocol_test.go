package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ccscheck/linda"
)

func TestThePythonClient(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not on the PATH")
	}
	page, err := os.ReadFile("linda-protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	_, client, _ := strings.Cut(string(page), "```python\n")
	client, _, _ = strings.Cut(client, "```")
	listener, err := linda.Listen(filepath.Join(t.TempDir(), "s"))
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	result, err := linda.Serve(t.Context(), listener, linda.ServeOptions{
		Main: "master", Command: []string{"python3", "-c", client}, Stdout: &output, Stderr: &output,
	})
	if err != nil || !result.OK() || output.String() != "49\n" {
		t.Errorf("got %q, %s, %v", &output, result, err)
	}
}
