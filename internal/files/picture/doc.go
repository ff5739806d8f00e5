// Package picture reads PNG and JPEG files, writes PNG files, and compares a rendered picture with its reference.
//
// Drivers differ in rounding, in multisample patterns, in which pixel a point lands on, and in
// single pixels of anything chaotic. No one tolerance admits those and still notices a faint layer,
// so [Compare] looks for each kind of real change on its own, channel by channel (alpha too, and
// colours multiplied by it). A pixel differs when it is more than 2 levels off. Pictures are
// the same when their sizes are equal and none of these is found:
//
//   - Blank: one picture is a single colour and the other is not, however faintly.
//   - Move: an offset of 2 or 3 pixels fits best of all those up to 3, and leaves under 80% of
//     the variance of the difference. This finds the move of a field too smooth for any pixel to differ.
//   - Haze: in a 16x16 block the mean difference is over 2.5 levels plus 4 standard errors,
//     and two thirds of the pixels differ in that direction.
//   - Strays: pixels of either picture that are over 3 levels outside the range of the other's 3x3
//     neighbourhood, widened by its roughness (nothing on a plain slope). There may be one for every
//     50 pixels of detail (a step of over 4 levels to a neighbour), up to one in 250 pixels of the
//     picture. Those that touch each other, as a line's do, may be one in 2000. The two pictures
//     must have about as many, by the rule for specks.
//   - Specks: of the n lone pixels over 3 levels off, those of one sign outnumber the rest by
//     over n/3 and over 5 sqrt(n). Chaos has no sign; missing points do, even within a noisy cloud.
//   - Gain: the signed sum of the differences, less 4 levels a pixel, is over 5 standard errors and
//     over 15% of the sum of the steps between neighbours. This finds lines drawn dimmer or wider.
//   - Grain: the squared difference, less 2 levels a pixel, is over half of what moving the
//     picture by one pixel would give. This tells a noisy cloud from another as bright.
//   - Growth: differing pixels within 2 of each other form a patch. It is heavy if its differences, less
//     4 levels each, add up to over 400. It has a sign if it is 3 pixels wide and high, and its signed sum
//     is 80% of that. Those of one sign outnumber those of the other by 6 and by 75% of all heavy patches,
//     or by the rule for specks. This finds points that have all changed their size or colour. What moves
//     gains on one side what it loses on the other, and samples err either way.
//   - Spot: the differences in a square of 7x7 pixels, less 4 levels each and less the two largest,
//     add up to over 250 levels, or to over 30 where the other picture is a plain slope. This finds a
//     digit, a decimal point or one particle, in a picture of any size. It takes each pixel's worst
//     channel. Both limits grow by a third for each 16x16 block that differs elsewhere, up to seven.
//     They also grow by four times the weight of the spots that are common in the picture or near this
//     one, so chaos is allowed for where there is chaos. An edge that slips by a pixel does not count.
package picture
