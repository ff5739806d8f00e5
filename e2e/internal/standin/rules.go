//go:build linux

package standin

// Rule names a way to misuse OpenCL or its sharing with OpenGL.
type Rule string

// These are the rules that the stand-in checks. Some cases are seen only while Log.WatchedGL holds, and only in a GL context that has
// already been current for a sharing call: MissingGLFinish, drawing before clFinish, and
// reallocating at the same size.
const (
	// NotAcquired is a launch, fill, copy, map, read or write of memory that GL owns.
	NotAcquired Rule = "not-acquired"
	// DoubleAcquire is an acquire of an object that is acquired already, or is in the list twice.
	DoubleAcquire Rule = "double-acquire"
	// ReleaseWithoutAcquire is a release of an object that is not acquired, or is in the list twice.
	ReleaseWithoutAcquire Rule = "release-without-acquire"
	// ForeignObject is the use of an object of another context.
	ForeignObject Rule = "foreign-object"
	// DeadObject is the use of a handle that was released, or never existed.
	DeadObject Rule = "dead-object"
	// NotShared is a sharing call on a context or a memory object that does not share.
	NotShared Rule = "not-shared"
	// WrongHandle is a GL context or display in the properties that is not the current one.
	WrongHandle Rule = "wrong-handle"
	// NoGLContext is an acquire or a release while no context of the share group is current.
	NoGLContext Rule = "no-gl-context"
	// BadGLObject is the wrapping of a GL object that does not exist or has no storage.
	BadGLObject Rule = "bad-gl-object"
	// BadTexture is the wrapping of a texture that is incomplete, is mipmapped, or has three channels.
	BadTexture Rule = "bad-texture"
	// GLObjectChanged is the deletion or reallocation of a GL object while it is wrapped.
	GLObjectChanged Rule = "gl-object-changed"
	// MissingGLFinish is an acquire while a draw or an upload of the same thread is unfinished.
	MissingGLFinish Rule = "missing-glfinish"
	// MissingCLFinish is a draw, an acquire or the object's destruction between a release and clFinish.
	MissingCLFinish Rule = "missing-clfinish"
	// ArgumentSize is a vector argument of three elements that is not padded to four.
	ArgumentSize Rule = "argument-size"
	// GroupSize is a launch in larger groups than the device or the kernel has said that it takes.
	GroupSize Rule = "group-size"
	// ContextInUse is a GL call in the first context while AcquireFlushes has another thread in it.
	ContextInUse Rule = "context-in-use"
	// Leak is an object or an event that is still live when its context is released.
	Leak Rule = "leak"
	// TeardownOrder is a release out of order. Objects go before the queue, and the queue before the context.
	// Memory goes before the GL object that it wraps. The context goes while its share group is current.
	TeardownOrder Rule = "teardown-order"
)
