// The detector and the descriptor as kernels and a sort. The formula in algorithm.h is
//
//   detect     pyramid, then FAST corners, then each cell's best by Harris's response, then the
//              ranking, then position, size and angle
//   describe   bit = distance(a, b) < distance(c, b), for three patches of the keypoint's window
//
// The fast form gives the same bits, from the arithmetic in rules.h:
//
//   pyramid.h    Resampling is separable, so it goes down the columns and then along the rows. The
//                levels lie in one buffer, the atlas, so that one launch can read them all.
//   detect.h     The tiles of all levels are numbered in one sequence. Each cell's strength and
//                position become one key, so the ranking is the library's stable sort, and only
//                the corners that are kept get an angle. FAST tests brighter and darker at once, in
//                the two halves of a word.
//   selection.h  A mask and the spread only change which corners come first, so they rewrite keys.
//   describe.h   Only the sign of distance(a, b) - distance(c, b) matters. For squared differences
//                that is (a - c)·(a + c - 2b), or a·a - c·c + 2 (c·b - a·b). The second is four dot
//                products of bytes, so the window is stored as words of vertical neighbours.
#pragma once

#include "generators/latch/describe.h"
#include "generators/latch/detect.h"
#include "generators/latch/pyramid.h"
#include "generators/latch/selection.h"
