#!/usr/bin/env bats

load ../support/common

scene() {
	fx-scene --size 48x27 "$@"
}

# cell FRAME ROLE COLUMN: of the table in $output.
cell() {
	awk -v f="$1" -v r="$2" -v c="$3" '$1 == f && $2 == r { print $c }' <<<"$output"
}

@test "equal inputs give 0, and different ones 1" {
	scene -f 1-2 -o a.####.exr
	run -0 fx-diff a.0001.exr a.0001.exr
	[ "$(cell 1 color 3) $(cell 1 color 4)" = "0 inf" ]
	[ "${#lines[@]}" -eq 2 ]
	run -1 fx-diff a.0001.exr a.0002.exr
	[ -n "$(cell 1 depth 3)" ]
	run -1 fx-diff -q a.0001.exr a.0002.exr
	[ -z "$output" ]
}

@test "the largest error, its place and the PSNR are those of the formula" {
	need oiiotool
	for n in 1 2; do
		oiiotool --pattern constant:color=0.25,0.25,0.25 10x10 3 -d float -o "a.$n.exr" \
			--fill:color=0.25,0.25,"$n.25" 1x1+7+3 -o "b.$n.exr"
	done
	run -1 fx-diff a.#.exr b.#.exr
	[[ ${lines[3]} == "all "*" 2  7,3 B in frame 2" ]]
	[ "$(cell 1 color 3) $(cell all color 3)" = "1 2" ]
	close "$(cell 1 color 4)" 24.771 0.006   # 10 log10(300 / 1)
	close "$(cell all color 4)" 20.792 0.006 # 10 log10(600 / 5)
	run -0 fx-diff a.#.exr b.#.exr --tolerance 2
	run -1 fx-diff a.#.exr b.#.exr --tolerance 1.999
}

@test "the PSNR of two PNGs is ffmpeg's" {
	need ffmpeg
	scene -f 1-2 -o a.#.png
	want=$(ffmpeg -nostdin -i a.0001.png -i a.0002.png -lavfi psnr -f null - 2>&1 | sed -n 's/.*average:\([0-9.]*\).*/\1/p')
	run -1 fx-diff a.0001.png a.0002.png
	close "$(cell 1 color 4)" "$want" 0.006
}

@test "an EXR is within half a code of its PNG, and data is compared as stored" {
	scene -f 1 -o a.exr
	fx-pack a.exr -o a.png
	run -0 fx-diff a.exr a.png --tolerance 0.5/255
	run -1 fx-diff a.png a.exr --tolerance 0.4/255
	fx-view a.exr --role normal -o n.exr
	fx-pack n.exr -o n.png
	run -0 fx-diff n.exr n.png --tolerance 0.5/255
}

@test "1/255 admits any two neighbouring codes" {
	need oiiotool
	oiiotool --pattern fill:left=0,0,0:right=1,1,1 256x1 3 -d uint8 -o a.png --addc 0.0039216 -o b.png
	run -1 fx-diff a.png b.png
	run -0 fx-diff a.png b.png --tolerance 1/255
}

@test "missing alpha is opaque, and straight alpha equals premultiplied" {
	need oiiotool
	oiiotool --pattern constant:color=0.1,0.2,0.3,1 4x4 4 -d float -o opaque.exr --ch R,G,B -o none.exr
	oiiotool --pattern constant:color=0.1,0.2,0.3,0.4 4x4 4 -d float -o thin.exr
	run -0 fx-diff opaque.exr none.exr
	run -1 fx-diff thin.exr none.exr
	close "$(cell 1 alpha 3)" 0.6 1e-6
	run -0 fx-diff thin.exr none.exr --role color
	fx-pack thin.exr -o thin.png
	run -0 fx-diff thin.exr thin.png --tolerance 0.5/255
}

@test "every shared channel counts, and the others are named" {
	need oiiotool
	oiiotool --pattern constant:color=0,0,0,1,5 4x4 5 --chnames R,G,B,mask,extra -o a.exr
	oiiotool --pattern constant:color=0,0,0,3 4x4 4 --chnames R,G,B,mask -o b.exr
	run -1 fx-diff a.exr b.exr
	[ "$(cell 1 other 3) $(cell 1 other 7)" = "2 mask" ]
	[[ $output == *"a.exr: not compared, since b.exr lacks them: extra"* ]]
	refused 2 "a.exr: " fx-diff a.exr b.exr --role depth
	oiiotool a.exr --ch extra -o c.exr
	refused 2 "no channel in common" fx-diff c.exr b.exr
}

@test "frames are matched by number, from files and streams" {
	scene -f 3-5 -o a.####.exr
	scene -f 3-5 | fx-diff - a.####.exr
	scene -f 4 --handles 1 | fx-diff -j 1 a.####.exr - -f 4
	fx-diff <(scene -f 3-5) <(scene -f 3-5)
	scene -f 3-5 >stream.exr
	run -0 fx-diff stream.exr a.####.exr -f 4-5
	[ "${#lines[@]}" -eq 4 ]
	run -1 fx-diff a.0004.exr a.####.exr --role color
	[ "$(cell 4 color 3)" = 0 ]
	[ "$(cell 5 color 3)" != 0 ]
}

@test "a frame that only one has is trouble" {
	scene -f 1-3 -o a.####.exr
	scene -f 1,3 -o b.####.exr
	refused 2 "b.####.exr: no frame 2 to compare with a.0002.exr" fx-diff a.####.exr b.####.exr
	run -2 fx-diff -k b.####.exr a.####.exr
	[ "$(cell 3 color 3)" = 0 ]
	refused 2 "no frame 3" fx-diff a.####.exr <(scene -f 1-2)
}

@test "other trouble is 2 as well" {
	scene -f 1 -o a.exr
	fx-scene --size 8x4 -f 1 -o small.exr
	head -c 900 a.exr >cut.exr
	refused 2 "a.exr: it is 48 x 27, but small.exr is 8 x 4" fx-diff a.exr small.exr
	refused 2 "none.exr: No such file" fx-diff a.exr none.exr
	refused 2 "cut.exr: " fx-diff cut.exr a.exr
	refused 2 "two inputs" fx-diff a.exr
	refused 2 "only one" fx-diff - -
	refused 2 "--tolerance" fx-diff a.exr a.exr --tolerance 1/0
	refused 2 "add -o" fx-diff a.exr a.exr --gain 2
	run -2 sh -c 'fx-pack a.exr none.exr | fx-diff - a.exr'
	run -2 sh -c 'fx-diff a.exr a.exr >/dev/full'
}

@test "the picture with --gain is the absolute difference" {
	need oiiotool
	scene -f 1-2 | fx-pack --keep color -o a.#.exr
	run -1 fx-diff a.0001.exr a.0002.exr --gain 4 -o errors.exr
	oiiotool a.0001.exr a.0002.exr --absdiff --mulc 4 -d float -o want.exr
	oiiotool errors.exr want.exr --diff
	fx-diff a.#.exr a.0001.exr -o - 2>table | fx-pack -o e.#.png
	[ -s e.0002.png ]
	grep -q '^all' table
}
