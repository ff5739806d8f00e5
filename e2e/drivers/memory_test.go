//go:build linux && !race

// The race detector reserves more memory than any of these limits allows.

package drivers

import "testing"

func TestPictureTooLargeForTheMemoryLimitIsRefused(t *testing.T) {
	for _, limit := range []string{"-v", "-d"} {
		t.Run(limit, func(t *testing.T) {
			r := newRig(t)
			r.Under("sh", "-c", "ulimit "+limit+` 5242880; exec "$@"`, "sh")
			r.render("count", "--size=40000x40000").Expect(t, 3,
				`count.toml: the scene needs 6.0 GiB of memory, and this process may have 5.0 GiB\n +The largest: picture 6.0 GiB.*\n +The limit is set by .ulimit `+limit)
		})
	}
}

// The picture is just under the limit, which leaves too little for the rest of the process.
func TestRunningOutOfMemoryIsExplained(t *testing.T) {
	r := newRig(t)
	r.Under("sh", "-c", `ulimit -v 6500000; exec "$@"`, "sh")
	r.render("count", "--size=40000x40000").Expect(t, 3, `^Tandem ran out of memory\n +.tandem check. prints`)
}
