package display

import "testing"

func TestEventsWaitOnlyWhileTheGLLockIsHeld(t *testing.T) {
	e := &Events{takeTurns: true}
	lock := e.LockFor(&Info{Renderer: "Apple M1", Version: "4.1 Metal - 88"})
	lock.Lock()
	if e.turn.TryLock() {
		t.Fatal("a resize could be handled while a thread calls OpenGL")
	}
	lock.Unlock()
	if !e.turn.TryLock() {
		t.Error("events stay frozen after the lock has been given up")
	}
}

func TestNVIDIAsDriverNeedsNoLock(t *testing.T) {
	if lock := new(Events).LockFor(&Info{Renderer: "NVIDIA GeForce RTX 4060/PCIe/SSE2", Version: "4.1.0 NVIDIA 580.65"}); lock != nil {
		t.Error("its windows would wait for one another")
	}
}
