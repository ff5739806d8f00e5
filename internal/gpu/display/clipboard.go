package display

// Clipboard is the text that has been copied, or "" if there is none.
func (w *Window) Clipboard() (text string) {
	if connected() {
		_ = catchGLFW(func() error { // It fails where the clipboard holds something else.
			text = w.GetClipboardString()
			return nil
		})
	}
	return text
}

// SetClipboard offers text to other programs.
func (w *Window) SetClipboard(text string) {
	if connected() {
		w.SetClipboardString(text)
	}
}
