package cl

// counts are shared by a context and the forks that have joined it.
type counts struct {
	hostBytes int64
}

// Fork gives the same context and queue for use by another thread, which OpenCL allows. A fork
// must not be released. Any thread may call Fork.
func (c *Context) Fork(watch Watch) *Context {
	return &Context{Device: c.Device, caller: caller{lib: c.lib, context: c.context, watch: watch}, queue: c.queue, counts: &counts{}}
}

// Join hands a fork, and the objects made through it, over to the thread that uses to.
func (c *Context) Join(to *Context) {
	c.watch = to.watch
	c.counts = to.counts
}

// In gives the same program for use through another fork. Only one of the two may be released.
func (p Program) In(c *Context) *Program {
	p.c = c
	return &p
}
