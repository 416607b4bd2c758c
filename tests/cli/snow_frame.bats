#!/usr/bin/env bats

load ../support/common

frame() {
	SIZE=160x90 FRAMES=1-3 "$ROOT/examples/snow-frame.sh" "$@"
}

town() {
	TREES=6 MOVERS=8 LAMPS='-3.6,8,3.3 3.7,13,3.3' frame "$@" 'town/snowtown.####.exr' -f 7-9 \
		--camera town/camera.txt --jitter town/jitter.txt
}

# pixel FILE X Y: its red, green and blue codes.
pixel() {
	pngtopnm "$1" | pamcut "$2" "$3" 1 1 | pnmtoplainpnm | tail -n 1
}

@test "the snow frame has the same bits as a pipe and as a chain" {
	frame "a pipe's" pipe
	frame chain chain
	for number in 0001 0002 0003; do
		fx-diff "a pipe's/snow.$number.png" "chain/snow.$number.png" --tolerance 0
	done
	run -1 fx-diff chain/snow.0001.png chain/snow.0003.png --tolerance 0
}

@test "it shows pale snow and a burning lamp under a night sky" {
	need pngtopnm pamcut pnmtoplainpnm
	frame out chain
	read -r red _ blue < <(pixel out/snow.0003.png 60 3)
	[ "$red" -lt 60 ]
	[ "$blue" -gt $((red + 40)) ]
	read -r red _ blue < <(pixel out/snow.0003.png 120 74)
	[ "$red" -gt 100 ]
	[ "$blue" -gt 130 ]
	read -r red _ blue < <(pixel out/snow.0003.png 13 33)
	[ "$red" -gt 240 ]
}

@test "it runs on a render, with the same bits both ways" {
	need_data
	ln -s "$DATA/blender/snowtown" town
	town pipe pipe
	town chain chain
	for number in 0007 0008 0009; do
		fx-diff "pipe/snow.$number.png" "chain/snow.$number.png" --tolerance 0
	done
	frame plain chain town/snowtown.0008.exr --camera town/camera.txt
	run -1 fx-diff plain/snow.0008.png chain/snow.0008.png --tolerance 0
}

@test "it fails if its input does" {
	run ! frame out pipe missing.exr
	run ! frame out chain missing.exr
	[ ! -e out/snow.0001.png ]
}

@test "it refuses a wrong mode, size or class" {
	refused 2 usage frame out tube
	SIZE='9x9 | tone' refused 2 usage "$ROOT/examples/snow-frame.sh" out
	TREES='1 | tone' refused 2 usage frame out
	[ ! -e out ]
}
