package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// clicks sorts a table, points at a legend and tries each goal. It leaves what it saw in the title.
const clicks = `<script>
const table = document.querySelector('[aria-label^="Time to accuracy"] table'), seen = [];
for (const column of [1, 1, 0]) {
  table.tHead.rows[0].cells[column].querySelector("button").click();
  seen.push(Array.from(table.tBodies[0].rows, row => row.cells[0].textContent).join(" "));
}
const name = Array.from(document.querySelectorAll("svg text")).find(text => text.textContent === "a|b");
name.dispatchEvent(new PointerEvent("pointerover", {bubbles: true}));
seen.push("dimmed " + document.querySelectorAll(".dim").length);
for (const radio of document.querySelectorAll("[name=goal]")) {
  radio.click();
  seen.push(document.querySelector("figure").checkVisibility());
}
document.title = seen.join(", ") + ", loaded " + performance.getEntriesByType("resource").length;
</script>`

func TestBrowserSorts(t *testing.T) {
	chromium, dir := program(t, "chromium"), t.TempDir()
	table := Table{Caption: "Time to accuracy 1e-6", Columns: append(Names("Solver"), Numbers("Time")...)}
	table.Rows = [][]Cell{
		{{Text: "m10"}, Number(2, Seconds)},
		{{Text: "failed"}, {Text: "failed", Value: fail}},
		{{Text: "m9"}, Number(900e-6, Seconds)},
		{{Text: "a"}, Number(10e-3, Seconds)},
	}
	r := sample(t, hostile, 1, 2, fail, 3, 4)
	r.Sections[0].Tables[0], r.Goals = table, []string{"1e-3", "1e-6"}
	page := filepath.Join(dir, "report.html")
	if err := os.WriteFile(page, []byte(render(t, r, "html")+clicks), 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(args, "--user-data-dir="+dir, "file://"+page)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	// Four other solvers have a line in the legend, and three of them in the plot.
	const want = "<title>m9 a m10 failed, m10 a m9 failed, a failed m9 m10, dimmed 7, false, true, true, loaded 0</title>"
	if got := regexp.MustCompile("<title>.*</title>").Find(dom); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPageLoadsNothing(t *testing.T) {
	page := render(t, sample(t, hostile, 1, 2, fail, 3, 4), "html")
	if link := regexp.MustCompile(`src=|url\(|@import|href="[^#d]`).FindString(page); link != "" || !strings.Contains(page, "default-src 'none'") {
		t.Errorf("the page holds %q, or lacks its policy", link)
	}
}
