//go:build linux

package standin

// Rule names a way to misuse OpenCL or its sharing with OpenGL.
type Rule string

// The rules. Some cases are seen only while Log.WatchedGL holds, and only in a GL context that has
// already been current for a sharing call: MissingGLFinish, drawing before clFinish, and
// reallocating at the same size.
const (
	NotAcquired           Rule = "not-acquired"            // a launch, fill, copy, map, read or write of what belongs to GL
	DoubleAcquire         Rule = "double-acquire"          // also twice in one list
	ReleaseWithoutAcquire Rule = "release-without-acquire" // also twice in one list
	ForeignObject         Rule = "foreign-object"          // an object of another context
	DeadObject            Rule = "dead-object"             // a handle that was released, or never was one
	NotShared             Rule = "not-shared"              // a sharing call on a plain context or plain memory
	WrongHandle           Rule = "wrong-handle"            // a GL context or display that is not the current one
	NoGLContext           Rule = "no-gl-context"           // a hand-over with no context of the share group current
	BadGLObject           Rule = "bad-gl-object"           // wrapping what does not exist or has no storage
	BadTexture            Rule = "bad-texture"             // incomplete, mipmapped, or of three channels
	GLObjectChanged       Rule = "gl-object-changed"       // deleted or reallocated while wrapped
	MissingGLFinish       Rule = "missing-glfinish"        // an acquire after this thread's unfinished draw or upload
	MissingCLFinish       Rule = "missing-clfinish"        // after a release: a draw, an acquire or the object's end
	ArgumentSize          Rule = "argument-size"           // a vector of three that is not padded to four
	Leak                  Rule = "leak"                    // an object or event that is live when its context goes

	// TeardownOrder wants objects released before the queue and that before the context, memory
	// before the GL object that it wraps, and the context while its share group is current.
	TeardownOrder Rule = "teardown-order"
)
