# shellcheck shell=sh
# What toon-frame.sh and snow-frame.sh share. They state their stages once, one to a line, and run
# them with this either as a pipe or as fx-chain.

# valid pipe|chain WxH
valid() {
	{ [ "$1" = pipe ] || [ "$1" = chain ]; } &&
		expr "x$2" : 'x[1-9][0-9]*x[1-9][0-9]*$' >/dev/null
}

# enter DIR: the stages name their files from inside it, where a relative PATH would not hold.
enter() {
	unset CDPATH
	PATH=$(cd "$(dirname "$(command -v fx-scene)")" && pwd):$PATH
	mkdir -p -- "$1"
	cd -- "$1" || exit
}

# pipe_from STAGE [OPTION...]: runs it, piped into the stages that are left on descriptor 3.
# shellcheck disable=SC2086
pipe_from() {
	stage=$1
	shift
	if read -r next <&3; then
		fx-$stage "$@" | pipe_from "$next"
	else
		fx-$stage "$@" -o "$output"
	fi
}

# run_stages pipe|chain STAGES OUTPUT [INPUT OPTION...]
run_stages() {
	how=$1 stages=$2 output=$3
	shift 3
	if [ "$how" = chain ]; then
		fx-chain "$stages" "$@" -o "$output"
	else
		{ read -r first <&3 && pipe_from "$first" "$@"; } 3<<-END
			$stages
		END
	fi
}
