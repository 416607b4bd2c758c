#!/usr/bin/env bats
# The examples for GNU parallel and ffmpeg. Slurm's is in tests/slurm.

load ../support/common

STAGES='fog --density 0.02 | tone | srgb'
# Blanks, quotes, and what parallel, ffmpeg or a shell would take for syntax.
AWKWARD="it's {} \$HOME: 2"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export PARALLEL_HOME=$PWD PARALLEL=
	fx-scene --size 65x37 -f 1-12 | fx-pack -e alpha=ignore -o "$AWKWARD/f.#.exr"
}

# probe VIDEO FIELDS
probe() {
	ffprobe -v error -count_frames -show_entries "stream=$2" -of csv=p=0 "file:$1"
}

@test "parallel.sh writes the files of one run, with history too" {
	need parallel
	fx-chain "$STAGES" "$AWKWARD/f.#.exr" -o whole/#.png
	"$ROOT/examples/parallel.sh" "$STAGES" "$AWKWARD/f.#.exr" "$AWKWARD/out/#.png" 1-12
	diff -r whole "$AWKWARD/out"
	fx-chain "$STAGES | temporal" "$AWKWARD/f.#.exr" -o whole/#.png
	HANDLES=all "$ROOT/examples/parallel.sh" "$STAGES | temporal" "$AWKWARD/f.#.exr" out/#.png 1-12 5
	diff -r whole out
}

@test "parallel.sh fails for a missing frame, and does only that one the next time" {
	need parallel
	mv "$AWKWARD/f.0005.exr" late.exr
	refused 1 f.0005.exr "$ROOT/examples/parallel.sh" "$STAGES" "$AWKWARD/f.#.exr" out/#.png 3-8 3
	holds out 000{3,4,6,7,8}.png
	touch -d yesterday out/*
	mv late.exr "$AWKWARD/f.0005.exr"
	"$ROOT/examples/parallel.sh" "$STAGES" "$AWKWARD/f.#.exr" out/#.png 3-8 3
	[ "$(find out -type f -mmin -60)" = out/0005.png ]
}

@test "video-out.sh makes a video of the range, with even sides" {
	need ffmpeg
	FPS=30 "$ROOT/examples/video-out.sh" "$STAGES" "$AWKWARD/f.#.exr" "$AWKWARD/a b.mp4" 3-9
	[ "$(probe "$AWKWARD/a b.mp4" width,height,color_space,r_frame_rate,nb_read_frames)" = 66,38,bt709,30/1,7 ]
}

@test "red is Rec. 709's in the video, and red again when it comes back" {
	need ffmpeg oiiotool pngtopam
	paint red.exr 16x16 R=1 G=0 B=0
	"$ROOT/examples/video-out.sh" srgb red.exr red.mp4
	# Y = 16 + 219 * 0.2126; by Rec. 601 it would be 81.
	close "$(ffmpeg -v error -i red.mp4 -f rawvideo - | od -An -tu1 -N1)" 62.6 1
	"$ROOT/examples/video-in.sh" pack red.mp4 back.png
	read -r red green blue _ < <(codes back.png)
	close "$red" 255 2
	close $((green + blue)) 0 3
}

@test "video-out.sh leaves no video if a frame is bad" {
	need ffmpeg
	mkdir out
	truncate -s 2000 "$AWKWARD/f.0007.exr"
	refused 1 'f.0007.exr: truncated' "$ROOT/examples/video-out.sh" "$STAGES" "$AWKWARD/f.#.exr" out/a.mp4
	[ -z "$(ls -A out)" ]
}

@test "video-in.sh gives what the chain makes of a lossless video's frames" {
	need ffmpeg
	fx-chain "$STAGES" "$AWKWARD/f.#.exr" -o plain/#.png
	ffmpeg -v error -i plain/%04d.png -c:v ffv1 "file:$AWKWARD/a b.mkv"
	fx-chain 'bloom --threshold 0.5 | srgb' plain/#.png -o whole/#.png
	"$ROOT/examples/video-in.sh" 'bloom --threshold 0.5 | srgb' "$AWKWARD/a b.mkv" "$AWKWARD/out/#.png"
	diff -r whole "$AWKWARD/out"
	"$ROOT/examples/video-in.sh" pack "$AWKWARD/a b.mkv" out/#.png 4-8x4
	holds out 0004.png 0008.png
	refused 1 'frame 13 of -f' "$ROOT/examples/video-in.sh" pack "$AWKWARD/a b.mkv" out/#.png 12-13
	run -1 "$ROOT/examples/video-in.sh" pack none.mkv out/#.png
}
