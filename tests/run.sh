#!/bin/sh
# run.sh BUILD TEST...: runs unit programs and bats files side by side, and ends with the count of their tests.
set -u
if [ "$1" = --one ]; then
	began=$(date +%s) log=$2/$(basename "$3")
	case $3 in
	*.bats) bats --tap --print-output-on-failure "$3" ;;
	*) CMOCKA_MESSAGE_OUTPUT=TAP "$3" ;;
	esac </dev/null >"$log" 2>&1 || echo "not ok - $3 exited with status $?" >>"$log"
	# shellcheck disable=SC2016
	flock "$2" sh -c 'echo "$1" && cat "$2"' sh "# $3: $(($(date +%s) - began)) s" "$log"
	exit
fi

FX_BUILD=$1
export FX_BUILD
shift
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" "$0" --one "$logs"

awk '/^(not )?ok.* # *(skip|SKIP)/ { skipped++; next }
	/^ok/ { passed++ }
	/^not ok/ { failed++; print "FAILED: " $0 }
	END {
		printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
		exit failed || !passed
	}' "$logs"/*
