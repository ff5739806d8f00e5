// Package portability tests what can be known, on Linux, of the systems and drivers that the tests cannot run on.
package portability
