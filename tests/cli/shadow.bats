#!/usr/bin/env bats
# fx-shadowmap and fx-shadow's files.

load ../support/common

make_map() {
	fx-scene -f 1 --texture sun --size 200x150 -o light.exr
	fx-shadowmap --pack light.exr -o baked.fxs
}

@test "a packed map and its unpacked EXR give the same shadows, through files or pipes" {
	make_map
	fx-shadowmap --unpack baked.fxs -o back.exr
	fx-shadowmap --pack - -j 1 <light.exr | tee piped.fxs | fx-shadowmap --unpack - >piped.exr
	cmp baked.fxs piped.fxs
	fx-scene -f 1 --size 96x54 -o frame.exr
	for map in baked.fxs back.exr piped.exr; do
		fx-shadow frame.exr --map "$map" --show mask -o "$map.png"
		cmp baked.fxs.png "$map.png"
	done
	fx-shadow frame.exr --show facing -o facing.png
	run ! cmp -s facing.png back.exr.png
}

@test "OpenImageIO finds every depth within the error" {
	need idiff
	make_map
	fx-shadowmap --unpack baked.fxs -o back.exr
	idiff -fail 0.001 -warn 0.001 light.exr back.exr
}

@test "a pattern gives each frame its own map, in a pipe as in a chain" {
	fx-scene -f 1,60 --texture sun --size 128x128 -o sun.####.exr
	fx-scene -f 1,60 --size 96x54 | fx-shadow --map sun.####.exr --show mask -o pipe.####.png
	fx-chain 'scene --size 96x54 | shadow --map sun.0060.exr --show mask' -f 1,60 -o one.####.png
	cmp pipe.0060.png one.0060.png
	run ! cmp -s pipe.0001.png one.0001.png
}

@test "fx-shadowmap refuses bad input and leaves no file" {
	make_map
	head -c 1000 baked.fxs >cut.fxs
	: >empty.fxs
	fx-scene -f 1 --size 8x8 -o colour.png
	refused 1 "cut.fxs: truncated" fx-shadowmap --unpack cut.fxs -o out.exr
	refused 1 "empty.fxs: empty" fx-shadowmap --unpack empty.fxs -o out.exr
	refused 1 "light.exr: not a packed" fx-shadowmap --unpack light.exr -o out.exr
	refused 1 "baked.fxs: it is packed already" fx-shadowmap --pack baked.fxs -o out.fxs
	refused 1 "colour.png: no depth channel" fx-shadowmap --pack colour.png -o out.fxs
	refused 1 "No space" fx-shadowmap --pack light.exr -o /dev/full
	refused 2 "one of --pack" fx-shadowmap -o out.fxs
	refused 2 "one of --pack" fx-shadowmap --pack light.exr --unpack baked.fxs -o out.fxs
	refused 2 "writes an .fxs" fx-shadowmap --pack light.exr -o light.exr
	refused 2 "--error" fx-shadowmap --pack light.exr --error -1 -o out.fxs
	[ -z "$(find . -name '*out.*')" ]
}

@test "fx-shadow refuses a map that it cannot place, and options that clash" {
	fx-scene -f 1 --size 8x8 -o frame.exr
	refused 1 "frame.exr: no worldToCamera" fx-shadow frame.exr --map frame.exr -o out.exr
	refused 1 "none.fxs: No such file" fx-shadow frame.exr --map none.fxs -o out.exr
	refused 2 "leave out --sun" fx-shadow frame.exr --map frame.exr --sun 0,1,0 -o out.exr
	refused 2 "no direction" fx-shadow frame.exr --sun 0,0,0 -o out.exr
	refused 2 "adds to --map" fx-shadow frame.exr --dynamic frame.exr -o out.exr
}
