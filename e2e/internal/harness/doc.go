// Package harness runs the tandem binary as a user would, for end-to-end tests on Linux.
//
// Call Main from TestMain, then give each test a Sandbox. Sandboxes share nothing but the drivers'
// compiler caches, so tests may run in parallel. A missing tool fails the test; nothing skips.
//
// TANDEM_TEST_BINARY names a binary to test in place of a fresh build. TANDEM_TEST_DISPLAY names
// an X display to use in place of a private one; tests that type or click must then take turns.
package harness
