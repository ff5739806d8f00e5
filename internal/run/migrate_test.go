package run

import "testing"

func TestAMigratedRunGoesBackToItsCheckpointThroughEdits(t *testing.T) {
	const entry = "[[migrate]]\nbuffers.level = { type = 'float', size = 1 }\nbuffers.old_u = { was = 'u', type = 'uint', size = 'u' }\n" +
		"passes = [{ kernel = 'mix_in', over = 4, args = { u = 'old_u', next = 'u' } }, { copy = ['level', 'height'] }]\n"
	l := newLab(t, *interop)
	l.machine.Config.Limits.History = 0 // With no snapshot, each way back leads through the file.
	c := l.open(t, Options{})
	c.do(Step{10})
	options := c.run.options
	options.Resume = c.do(Checkpoint{}).Path
	options.Rewinds = true
	c.close()
	c.replace("mix.toml", "level = {", "height = {")
	c.replace("mix.toml", "over = 1\n", "over = 1\nargs = { level = 'height' }\n")
	c.replace("mix.toml", "[probes]\n", entry+"[probes]\n")
	c = l.openScene(t, options)
	defer c.close()
	migrated := startingState().plain(11) // The entry mixes once more, and leaves the clock alone.
	migrated.step = 10
	c.expect(migrated)
	c.do(Step{5})

	// Each of these edits would give another state, if a replay were to migrate with it.
	for _, edit := range [][3]string{
		{"mix.toml", "rate = 1", "rate = 7"},
		{"mix.toml", "next = 'u' }", "next = 'u', step = 0 }"},
		{"mix.cl", "FACTOR 3", "FACTOR 5"},
		{"mix.toml", "[[migrate]]\n", "[[migrate]]\n[[migrate]]\n"},
	} {
		c.replace(edit[0], edit[1], edit[2])
		c.do(Reload{})
		c.expect(migrated.plain(5))
		c.do(GoTo{12})
		c.expect(migrated.plain(2))
		c.do(GoTo{15})
	}
}
