#!/usr/bin/env bash
# Chooses the base, and fetches what a shallow checkout lacks of it and of the commits since.
set -euo pipefail

fail() {
	echo "::error::$1"
	printf '## optbench could not run\n\n%s.\n' "$1" >>"$GITHUB_STEP_SUMMARY"
	echo "verdict=error" >>"$GITHUB_OUTPUT"
	exit 2
}
resolve() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# fetch DEPTH REF... leaves a whole clone whole, and keeps the token out of files and arguments.
fetch() {
	local command=(git fetch --quiet --no-tags --no-recurse-submodules) secret
	[ "$(git rev-parse --is-shallow-repository)" = false ] || command+=(--depth="$1")
	command+=(--end-of-options origin "${@:2}")
	export GIT_TERMINAL_PROMPT=0
	"${command[@]}" 2>/dev/null && return
	[ -n "$TOKEN" ] || return
	secret=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
	GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_VALUE_0="Authorization: basic $secret" "${command[@]}"
}

resolve HEAD >/dev/null || fail "There is no git checkout here; add actions/checkout before optbench"
# The commit's own text names its parents, even where a shallow clone hides them.
read -r first second _ <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
if [ -n "$BASE" ]; then
	base=$BASE
elif [ -n "$PULL_HEAD" ] && [ "$second" = "$PULL_HEAD" ]; then
	base=$first # A pull request's merge commit, whose base may be newer than the event's.
elif [[ $EVENT_BASE =~ [^0] ]]; then
	base=$EVENT_BASE
else
	base=$first
fi
[ -n "$base" ] || fail "This commit has no parent; give optbench a base"

if ! commit=$(resolve "$base"); then
	# A revision such as origin/main~2 is a name to fetch, and steps back from it.
	name=${base%%[~^]*} depth=1
	steps=${base#"$name"}
	[ -z "$steps" ] || depth=1000
	[ "$name" != HEAD ] || name=$(resolve HEAD)
	name=${name#origin/}
	if [[ $name == *:* ]] || ! fetch "$depth" "$name" || ! commit=$(resolve "FETCH_HEAD$steps"); then
		fail "The base is not in the checkout, and cannot be fetched from origin; give a branch, a tag or a whole hash"
	fi
fi
head=$(resolve HEAD)

# whole says whether the checkout has the merge base and every commit since, whose messages may accept a change.
whole() {
	local shallow since
	shallow=$(git rev-parse --git-path shallow)
	[ -s "$shallow" ] || return 0
	git merge-base "$commit" HEAD >/dev/null && since=$(git rev-list "$commit..HEAD") && ! grep -qFxf "$shallow" <<<"$since"
}
# The last depth is git's own for the whole history.
for depth in 2 32 512 2147483647; do
	whole || fetch "$depth" "$head" "$commit" || fetch "$depth" "$commit" || break
done

# Under pull_request_target, actions/checkout takes the base branch, which holds nothing of the change.
if [ -n "$PULL_HEAD" ] && [[ -z $BASE || $EVENT == pull_request_target ]] && [ "$second" != "$PULL_HEAD" ] &&
	! git merge-base --is-ancestor "$PULL_HEAD" HEAD 2>/dev/null; then
	fail "The checkout does not hold the pull request, so there is no change to judge; run optbench on pull_request"
fi
[ "$EXACT" = true ] || compared=$(git merge-base "$commit" HEAD) || true
compared=${compared:-$commit}
if [ "$compared" = "$head" ] && [ -z "$(git --no-optional-locks status --porcelain --untracked-files=no)" ]; then
	fail "The base is the commit that is checked out, so there is no change to judge; give optbench an earlier base"
fi

# fetch_submodules COMMIT fetches that commit's version of each submodule that is checked out. The gate names any that fails.
fetch_submodules() {
	local entry hash
	while IFS= read -r -d '' entry; do
		hash=${entry%%$'\t'*}
		hash=${hash##* }
		[ ! -e "${entry#*$'\t'}/.git" ] || (
			cd "${entry#*$'\t'}"
			resolve "$hash" >/dev/null || fetch 1 "$hash" || exit 0
			fetch_submodules "$hash"
		)
	done < <(git ls-tree -r -z "$1" | grep -z '^160000 ')
}
(cd "$(git rev-parse --show-toplevel)" && fetch_submodules "$compared")
echo "commit=$(git rev-parse --short=12 "$commit")" >>"$GITHUB_OUTPUT"
