#!/bin/sh
# video-out.sh STAGES INPUT VIDEO [RANGE]: a shot through a chain, into an H.264 video.
#
#   video-out.sh 'fog | tone | srgb | temporal' 'shot.####.exr' shot.mp4
#
# FPS is 24 unless set. The video appears only if every frame went well.
set -eu
usage='usage: video-out.sh STAGES INPUT VIDEO [RANGE]'
stages=${1:?$usage} input=${2:?$usage} video=${3:?$usage}
draft=$(dirname -- "$video")/.$(basename -- "$video")
trap 'rm -f -- "$draft"' EXIT
trap 'exit 130' HUP INT TERM

# 4:2:0 needs even sides. Left alone, ffmpeg would use Rec. 601's matrix, and players Rec. 709's.
convert='pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p'

# sh has no pipefail, and PNGs carry no status, so the chain's failure comes out on descriptor 3.
failed=$({
	{ fx-chain ${4:+-f "$4"} --format png -- "$stages" "$input" || echo yes >&3; } |
		ffmpeg -v error -f image2pipe -c:v png -framerate "${FPS:-24}" -i - -vf "$convert" -c:v libx264 -crf 16 \
			-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -y "file:$draft"
} 3>&1)
[ -z "$failed" ]
mv -- "$draft" "$video"
