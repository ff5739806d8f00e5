package cl

// tally is what a context and the forks that have joined it have in common.
type tally struct {
	hostBytes int64
	while     func(done <-chan struct{})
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

// While has Wait call work, which must return when done is closed and may not call OpenCL.
// Nil turns that off.
func (c *Context) While(work func(done <-chan struct{})) { c.while = work }

// Busy reports whether While has given the thread something to do.
func (c *Context) Busy() bool { return c.while != nil }

// Wait is Finish, except that the thread is free meanwhile for what While was given.
func (c *Context) Wait() (err error) {
	if c.while == nil {
		return c.Finish()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = c.Finish()
	}()
	c.while(done)
	<-done
	return err
}
