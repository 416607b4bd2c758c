#!/usr/bin/env bats
# The list of quads that fx-spots reads.

load ../support/common

@test "a list from a spreadsheet gives the same picture" {
	fx-scene -f 1 --size 64x36 -o in.exr
	echo '0.5 0.5 1  0.4 1 20  2 1 -0.5  4 1 1 2' >plain.txt
	printf '\357\273\277x,y,z,width,height,angle,R,G,B,strength,a,b,range\r\n\r\n# beam\r\n%s\r\n' \
		0.5,0.5,1,0.4,1,20,2,1,-0.5,4,1,1,2 >sheet.csv
	fx-spots in.exr --quads plain.txt -o plain.png
	fx-spots in.exr --quads sheet.csv -o sheet.png
	cmp plain.png sheet.png
	run -1 fx-diff plain.png in.exr --tolerance 0.2
}

@test "a missing or bad list is refused" {
	fx-scene -f 1 --size 8x8 -o in.exr
	refused 2 "needs --quads FILE" fx-spots in.exr -o out.exr
	echo '0.5 0.5 1' >bad.txt
	refused 1 "bad.txt: line 1: it has 3 fields, but every line must be 'x y z width" \
		fx-spots in.exr --quads bad.txt -o out.exr
	printf '# one\n0.5 0.5 1  0 1 0  1 1 1  4 1 1 1\n' >bad.txt
	refused 1 "bad.txt: line 2: width is 0" fx-spots in.exr --quads bad.txt -o out.exr
	[ ! -e out.exr ]
}
