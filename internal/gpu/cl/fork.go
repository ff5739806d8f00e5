package cl

// tally is what a context and the forks that have joined it have in common.
type tally struct {
	hostBytes int64
}

// Fork is the same context and queue for another thread, which OpenCL allows. It needs no
// Release. Any thread may call Fork.
func (c *Context) Fork(watch Watch) *Context {
	return &Context{Device: c.Device, caller: caller{lib: c.lib, context: c.context, watch: watch}, queue: c.queue, tally: &tally{}}
}

// Join hands a fork, and the objects made through it, over to the thread that uses to.
func (c *Context) Join(to *Context) { c.watch, c.tally = to.watch, to.tally }

// In is the program for use through another fork. Only one of the two is released.
func (p Program) In(c *Context) *Program {
	p.c = c
	return &p
}
