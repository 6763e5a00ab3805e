#!/usr/bin/env bash
# Runs the gate, and writes its verdict to the job summary.
set -euo pipefail

folder=$(mktemp -d "$RUNNER_TEMP/optbench-verdict-XXXXXX")
arguments=(gate)
[ -z "$GATE_SUITE" ] || arguments=(run "--suite=$GATE_SUITE")
arguments+=("--base=$GATE_BASE" --format=md "--junit=$folder/junit.xml")

# each PREFIX TEXT adds an argument for each line that is not blank.
each() {
	local line
	while IFS=$' \t\r' read -r line; do
		[ -z "$line" ] || arguments+=("$1$line")
	done <<<"$2"
}
# joined SEPARATOR TEXT makes one line of those that are not blank, for a flag that is taken only once.
joined() {
	local line all=
	while IFS=$' \t\r' read -r line; do
		[ -z "$line" ] || all+=${all:+$1}$line
	done <<<"$2"
	printf '%s\n' "$all"
}
each --bench= "$(joined '|' "$GATE_BENCH")"
each --tags= "$(joined , "$GATE_TAGS")"
each --accept= "$GATE_ACCEPT"
each --share= "$GATE_SHARE"
[ -z "$GATE_BUILD" ] || arguments+=("--build=set -e"$'\n'"$GATE_BUILD")
[ "$GATE_EXACT_BASE" != true ] || arguments+=(--exact-base)
each --shard= "$(joined ' ' "$GATE_SHARD")"
each --threshold= "$GATE_THRESHOLDS"
each '' "$GATE_ARGUMENTS"
arguments+=(--)
each '' "$(tr -s ' \t' '\n' <<<"$GATE_PACKAGES")"

status=0
"$GATE_PROGRAM" "${arguments[@]}" >"$folder/verdict.md" 2>"$folder/errors" || status=$?
case $status in
0) verdict=pass ;;
1) verdict=regressed ;;
3) verdict=undecided ;;
*) verdict=error ;;
esac

# Messages are indented, which Markdown shows as they are.
{
	[ -s "$folder/verdict.md" ] || echo "## optbench could not run"
	cat "$folder/verdict.md"
	echo
	head -c 20000 "$folder/errors" | tr '\r' '\n' | sed 's/^/    /'
} >"$folder/summary.md"
cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
# Nor may the runner take a line of the log for a command.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
printf '::stop-commands::%s\n%s\n::%s::\n' "$pause" "$(cat "$folder/summary.md")" "$pause"

echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
[ ! -f "$folder/junit.xml" ] || echo "junit=$folder/junit.xml" >>"$GITHUB_OUTPUT"
if [ "$verdict" = undecided ] && [ "$GATE_FAIL_ON_UNDECIDED" = false ] && [ -s "$folder/verdict.md" ]; then
	echo "::warning::optbench is undecided; the job summary says what it could not examine"
	status=0
fi
exit "$status"
