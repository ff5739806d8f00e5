// Package standin builds a strict OpenCL library, for tests alone, that shares with OpenGL where
// no driver does. It forwards to the system's loader, and shares by copying between each GL object
// and a twin in the real driver. It needs Linux and a core profile with the functions of
// OpenGL 4.5, which is what llvmpipe gives when asked for 4.1.
//
// A call that breaks a Rule fails, and is reported in the file that STANDIN_LOG names.
// STANDIN_FAULT makes the library misbehave as real drivers have; see Fault.
//
// Passing here shows that a program keeps the rules. Only a real driver shows that it shares.
package standin
