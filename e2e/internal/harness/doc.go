// Package harness runs the tandem binary as a user would, for end-to-end tests on Linux.
//
// Call Main from TestMain, then give each test a Sandbox. Sandboxes share nothing but the drivers'
// compiler caches, so tests may run in parallel. A missing tool fails the test; nothing skips.
//
// No test judges speed. Tests wait for events, and a wait gives up only after minutes in which the
// machine had a core to spare and no compilation finished. Run go test with -timeout 0, as make test
// does, since its own deadline covers a whole package.
//
// TANDEM_TEST_BINARY names a binary to test in place of a fresh build. TANDEM_TEST_DISPLAY names
// an X display to use in place of a private one; tests that type or click must then take turns.
package harness
