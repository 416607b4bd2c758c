# shellcheck shell=bash disable=SC2154
# What the command tests share. Each test starts in an empty folder, with the build on its PATH.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=$(cd "$ROOT" && cd "${FX_BUILD:-build}" && pwd)
DATA=$ROOT/../shared/data
PATH=$BUILD/bin:$PATH

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# Skips the test unless the sample files are there, as $DATA.
need_data() {
	[ -d "$DATA" ] || skip "no ../shared/data"
}

# Skips the test unless these programs are installed.
need() {
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# refused STATUS WORDS COMMAND...: it exits so, with one line on standard error that has the words.
refused() {
	local wanted=$1 words=$2 got=0 said
	shift 2
	said=$("$@" 2>&1 >/dev/null) || got=$?
	echo "status $got: $said"
	[ "$got" -eq "$wanted" ] && [[ $said == *"$words"* && $said != *$'\n'* ]]
}

# close GOT WANT TOLERANCE
close() {
	echo "got $1, want $2 within $3"
	awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a != "" && a - b <= t && b - a <= t) }'
}

# paint FILE WxH NAME=VALUE... [-- OIIOTOOL OPTIONS...]: a flat float EXR, made by another program.
paint() {
	local file=$1 size=$2 names='' values='' count=0
	shift 2
	while [ $# -gt 0 ] && [ "$1" != -- ]; do
		names+=,${1%%=*} values+=,${1#*=} count=$((count + 1))
		shift
	done
	shift || true
	oiiotool --pattern "constant:color=${values#,}" "$size" "$count" --chnames "${names#,}" -d float "$@" -o "$file"
}

# codes PNG: every sample, alpha included, as Netpbm reads it.
codes() {
	pngtopam -alphapam "$1" | pamtable | tr '|' ' ' | xargs
}

# value CHANNEL X,Y [OPTION...] FILE: one decoded sample.
value() {
	local name=$1 pixel=$2
	shift 2
	fx-info --json --pixel "$pixel" "$@" | jq -r --arg name "$name" '.channels[] | select(.name == $name) | .value'
}

# holds FOLDER NAME...: it has these files, in the order of their bytes, and no other, hidden or not.
holds() {
	local folder=$1
	shift
	diff <(LC_ALL=C ls -A "$folder") <(printf '%s\n' "$@")
}

# eventually COMMAND...: waits until it succeeds, for 30 seconds or more.
eventually() {
	for _ in $(seq 3000); do
		"$@" && return
		sleep 0.01
	done
	return 1
}
