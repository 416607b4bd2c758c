#!/bin/sh
# video-in.sh STAGES VIDEO OUTPUT [RANGE]: a video's frames through a chain, numbered from 1.
#
#   video-in.sh 'bloom --threshold 0.7 | srgb | fxaa' clip.mp4 'out/clip.####.png'
#
# A video has colour alone, which is taken as sRGB. Bind other buffers in STAGES, with -b.
set -eu
usage='usage: video-in.sh STAGES VIDEO OUTPUT [RANGE]'
stages=${1:?$usage} video=${2:?$usage} output=${3:?$usage}

# sh has no pipefail, so ffmpeg's failure comes out on descriptor 3.
failed=$({
	{
		ffmpeg -nostdin -v error -xerror -i "file:$video" -map 0:v:0 -fps_mode passthrough \
			-sws_flags accurate_rnd+full_chroma_int -c:v png -compression_level 0 -f image2pipe - || echo yes >&3
	} | fx-chain ${4:+-f "$4"} -o "$output" -- "$stages" >&2
} 3>&1)
[ -z "$failed" ]
