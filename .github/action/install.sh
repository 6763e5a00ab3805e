#!/usr/bin/env bash
# Builds optbench from the Action's own sources. The job's Go settings are meant
# for the project under test, and its Go may be older than optbench needs.
set -euo pipefail

if ! command -v go >/dev/null; then
	echo "::error::optbench needs Go 1.21 or later on the PATH; add actions/setup-go before it"
	exit 2
fi
program=$RUNNER_TEMP/optbench-action/optbench$(go env GOEXE)
cd "$GITHUB_ACTION_PATH"
GOTOOLCHAIN=auto GOFLAGS=-mod=readonly GOWORK=off GOOS='' GOARCH='' go build -buildvcs=false -o "$program" ./cmd/optbench
echo "program=$program" >>"$GITHUB_OUTPUT"
