#!/usr/bin/env bats

load ../support/common

frame() {
	SIZE=160x90 FRAMES=1-3 "$ROOT/examples/toon-frame.sh" "$@"
}

@test "the toon frame has the same bits as a pipe and as a chain" {
	frame "a pipe's" pipe
	frame chain chain
	for number in 0001 0002 0003; do
		fx-diff "a pipe's/toon.$number.png" "chain/toon.$number.png" --tolerance 0
	done
	run -1 fx-diff chain/toon.0001.png chain/toon.0003.png --tolerance 0
}

@test "it shows an orange figure on a blue wall" {
	need pngtopnm
	frame out chain
	pngtopnm -plain out/toon.0003.png | tr -s ' \n' '\n' | tail -n +5 | paste - - - >pixels
	[ "$(wc -l <pixels)" -eq $((160 * 90)) ]
	read -r red _ blue < <(sed -n "$((22 * 160 + 68))p" pixels)
	[ "$red" -gt $((blue + 80)) ]
	read -r red _ blue <pixels
	[ "$blue" -gt $((red + 50)) ]
}

@test "it refuses a wrong mode or size" {
	refused 2 usage frame out tube
	SIZE='9x9 | tone' refused 2 usage "$ROOT/examples/toon-frame.sh" out
	[ ! -e out ]
}
