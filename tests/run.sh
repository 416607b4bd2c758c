#!/bin/sh
# run.sh BUILD TEST...: runs unit programs and bats files, and ends with the count of their tests.
set -u
FX_BUILD=$1
export FX_BUILD
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

for test; do
	case $test in
	*.bats) bats --tap --print-output-on-failure "$test" ;;
	*) CMOCKA_MESSAGE_OUTPUT=TAP "$test" ;;
	esac </dev/null 2>&1 || echo "not ok - $test exited with status $?"
done | tee "$log"

awk '/^(not )?ok.* # *(skip|SKIP)/ { skipped++; next }
	/^ok/ { passed++ }
	/^not ok/ { failed++; print "FAILED: " $0 }
	END {
		printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
		exit failed || !passed
	}' "$log"
