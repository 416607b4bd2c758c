#!/bin/sh
# figure.sh LESSON...: remakes each lesson's figure.png from the first six steps of its run.sh.
# Only for whoever edits a lesson; it needs ImageMagick.
set -eu
for lesson; do
	lesson=$(cd "$lesson" && pwd)
	steps=$(mktemp -d)
	(cd "$steps" && "$lesson/run.sh" >/dev/null 2>&1)
	set -- "$steps"/[1-6]-*.png
	montage -label '%t' -font DejaVu-Sans -pointsize 13 -background '#202028' -fill white "$@" \
		-tile "$(($# == 4 ? 2 : 3))x" -filter point -geometry 320x180+3+3 png:- |
		convert - +dither -colors 192 -strip "png8:$lesson/figure.png"
	rm -r "$steps"
done
