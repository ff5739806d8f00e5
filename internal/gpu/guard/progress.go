package guard

// Progress notes how many of a run's steps are done, for the supervisor to show.
func (b *Board) Progress(done, total int) {
	b.page.steps.Store(int64(done))
	b.page.total.Store(int64(total))
}

// Saving says that the worker is writing what would otherwise be lost, until the result is
// called. That time does not count against a worker that has been asked to stop. Any thread may call it.
func (b *Board) Saving() (done func()) {
	b.page.saving.Add(1)
	return func() { b.page.saving.Add(-1) }
}
