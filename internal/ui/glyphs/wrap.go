package glyphs

import (
	"math"
	"sort"
	"strings"
	"unicode"
)

// Wrap breaks text into lines that are at most so many times as wide as the text's size. It breaks where
// Unicode allows, and within a word only if that is longer than a line.
func (s *Shaper) Wrap(text string, width float64) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		if s.Width(paragraph) <= width {
			lines = append(lines, paragraph)
			continue
		}
		line, used := "", 0.0
		for _, word := range s.words(paragraph) {
			if strings.TrimSpace(line) != "" && used+s.Width(strings.TrimRight(word, " ")) > width {
				lines = append(lines, strings.TrimRight(line, " "))
				line, used = "", 0
			}
			pieces := []string{word}
			if used+s.Width(strings.TrimRight(word, " ")) > width {
				pieces = s.letters(word)
			}
			for _, piece := range pieces {
				if line != "" && used+s.Width(strings.TrimRight(piece, " ")) > width && piece != " " {
					lines = append(lines, line)
					line, used = "", 0
				}
				line += piece
				used += s.Width(piece)
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// Shorten returns text if it is no wider than width, as Wrap measures. Otherwise it returns as much as
// fits with an ellipsis.
func (s *Shaper) Shorten(text string, width float64) string {
	if s.Width(text) <= width {
		return text
	}
	letters := s.letters(text)
	short := func(n int) string { return strings.Join(letters[:n], "") + "…" }
	tooMany := sort.Search(len(letters), func(n int) bool { return s.Width(short(n)) > width })
	return short(max(0, tooMany-1))
}

// words cuts text after each place where a line may end.
func (s *Shaper) words(text string) []string {
	line := s.Shape(text)
	if line.words == nil {
		s.breaks.Init([]rune(text))
		for all := s.breaks.LineIterator(); all.Next(); {
			line.words = append(line.words, string(all.Line().Text))
		}
	}
	return line.words
}

// letters cuts text into what a reader takes for single characters, such as a letter with its accents.
func (s *Shaper) letters(text string) []string {
	line := s.Shape(text)
	if line.letters == nil {
		s.breaks.Init([]rune(text))
		for all := s.breaks.GraphemeIterator(); all.Next(); {
			line.letters = append(line.letters, string(all.Grapheme().Text))
		}
	}
	return line.letters
}

// Block is text that has been broken into lines.
type Block struct {
	Lines []string
	Size  float64
	Width float64
}

// Leading is the distance between the lines of a block, as a multiple of its size.
const Leading = 1.3

// Height reaches from the last line's baseline to the top of the first one's capitals.
func (b Block) Height() float64 {
	if len(b.Lines) == 0 {
		return 0
	}
	return b.Size * (CapHeight + Leading*float64(len(b.Lines)-1))
}

func (s *Shaper) block(size float64, lines []string) Block {
	b := Block{Lines: lines, Size: size}
	for _, line := range lines {
		b.Width = max(b.Width, size*s.Width(line))
	}
	return b
}

// Whole sets text without wrapping it.
func (s *Shaper) Whole(text string, size float64) Block {
	return s.block(size, strings.Split(text, "\n"))
}

// isNumber reports whether a word has digits, and no letter but that of an exponent.
func isNumber(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) && !strings.ContainsFunc(word, func(r rune) bool { return r != 'e' && unicode.IsLetter(r) })
}

// Fit sets text in a room. It shrinks the text a little where that saves lines, and further only if it must.
// It breaks no number, whose halves would read as two.
// A shrunk size is whole, so that the text is drawn as it was measured.
func (s *Shaper) Fit(text string, size, width, height float64) Block {
	if text == "" {
		return Block{Size: size}
	}
	const (
		slightly = 0.8
		legible  = 9 // Down to this size, smaller text is better than a broken word.
		smallest = 4
	)
	best := s.Whole(text, size)
	if best.Width <= width && best.Height() <= height {
		return best
	}
	var longestWord, longestNumber float64
	for _, word := range s.words(text) {
		longestWord = max(longestWord, s.Width(strings.TrimSpace(word)))
		if isNumber(word) {
			longestNumber = max(longestNumber, s.Width(strings.TrimSpace(word)))
		}
	}
	found := false
	for trial := size; !found || trial >= slightly*size; trial = math.Floor(0.97 * trial) {
		b := s.block(trial, s.Wrap(text, width/trial))
		fits := b.Height() <= height && (trial*longestWord <= width || trial <= legible) && trial*longestNumber <= width
		if !found || fits && len(b.Lines) < len(best.Lines) {
			best, found = b, fits
		}
		if trial <= smallest {
			break
		}
	}
	return best
}
