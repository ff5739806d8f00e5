package fault

import "errors"

// Split turns an error into plain data. Joined again, the parts have its text and its exit code.
func Split(err error) []Error {
	switch e := err.(type) { //nolint:errorlint // What a wrapper adds to the text must be kept.
	case nil:
		return nil
	case *Error:
		return []Error{*e}
	case interface{ Unwrap() []error }:
		var parts []Error
		for _, inner := range e.Unwrap() {
			parts = append(parts, Split(inner)...)
		}
		joined := Join(parts)
		if joined != nil && joined.Error() == err.Error() && ExitCode(joined) == ExitCode(err) {
			return parts
		}
	}
	return []Error{{Kind: Kind(ExitCode(err)), What: err.Error()}}
}

// Join undoes Split.
func Join(parts []Error) error {
	errs := make([]error, len(parts))
	for i := range parts {
		errs[i] = &parts[i]
	}
	return errors.Join(errs...)
}
